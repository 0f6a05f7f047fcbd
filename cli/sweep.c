#include "cli/study.h"

static nnl_status run(invocation *call, nnl_error *err) {
    loaded_study loaded;
    NNL_TRY(load_study(call, true, &loaded, err));
    NNL_TRY(nnl_sweep_study(&loaded.study, &loaded.plan, err));
    present(call, &loaded.findings, loaded.options.folder);
    return NNL_OK;
}

const command sweep_command = {
    .name = "sweep",
    .operand = "SCENARIO",
    .summary = "Runs the scenario's sweep over a grid and seeds, on all cores",
    .options = {output_options, scenario_options},
    .options_size = sizeof(study_flags),
    .run = run,
};
