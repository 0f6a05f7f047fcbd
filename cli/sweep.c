#include "cli/cluster.h"

static nnl_status study(loaded_study *loaded, nnl_error *err) {
    return nnl_sweep_study(&loaded->study, &loaded->plan, err);
}

static nnl_status run(invocation *call, nnl_error *err) {
    return run_shared_study(call, true, study, err);
}

const command sweep_command = {
    .name = "sweep",
    .operand = "SCENARIO",
    .summary = "Repeats the scenario over grids, random draws and seeds, on all cores",
    .options = {output_options, scenario_options},
    .options_size = sizeof(study_flags),
    .run = run,
};
