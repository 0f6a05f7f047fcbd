#include "cli/cluster.h"

static nnl_status study(loaded_study *loaded, nnl_error *err) {
    const nnl_scenario *scenario = loaded->study.scenario;
    const nnl_status status =
        scenario->keys.tune
            ? NNL_OK
            : nnl_tune_check(scenario, &loaded->plan, &loaded->brief, loaded->study.arena, err);
    NNL_TRY(nnl_ranks_agree(loaded->options.ranks, status, err));
    return nnl_tune_study(&loaded->study, &loaded->brief, err);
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
