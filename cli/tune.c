#include "sim/tune/tune.h"
#include "cli/cluster.h"

static nnl_status study(loaded_study *loaded, nnl_error *err) {
    return nnl_tune_study(&loaded->study, &loaded->plan, err);
}

static nnl_status run(invocation *call, nnl_error *err) {
    return run_shared_study(call, false, study, err);
}

const command tune_command = {
    .name = "tune",
    .operand = "SCENARIO",
    .summary = "Searches the controllers' settings, and writes tuned.yaml",
    .options = {output_options, scenario_options},
    .options_size = sizeof(study_flags),
    .run = run,
};
