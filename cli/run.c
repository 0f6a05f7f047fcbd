#include "cli/study.h"
#include "core/text.h"

static const nnl_param own_options[] = {
    NNL_REAL(study_flags, replay, NNL_AUTO, NNL_BETWEEN(0, 1e15), "K",
             "Repeats run K of the sweep in full; default folder out/<scenario>-run-K/"),
    {0},
};

static nnl_status prepare_replay(const invocation *call, loaded_study *loaded, nnl_trial **trials,
                                 nnl_error *err) {
    const study_flags *flags = call->options;
    const size_t run = (size_t)flags->replay;
    if ((double)run != flags->replay) {
        return NNL_FAIL(err, NNL_IN_FILE("--replay"), "a run's number is whole");
    }
    NNL_TRY(nnl_sweep_replay(&loaded->study, &loaded->plan, run, trials, err));
    loaded->options.replay = nnl_format(call->arena, "%zu", run);
    if (!flags->output) {
        loaded->options.folder = nnl_format(call->arena, "%s-run-%zu", loaded->options.folder, run);
    }
    return NNL_OK;
}

static nnl_status run(invocation *call, nnl_error *err) {
    const bool replays = !isnan(((const study_flags *)call->options)->replay);
    loaded_study loaded;
    NNL_TRY(load_study(call, replays, &loaded, err));
    nnl_trial *trials = nnl_trials_of(loaded.study.scenario, call->arena);
    if (replays) {
        NNL_TRY(prepare_replay(call, &loaded, &trials, err));
    }
    NNL_TRY(nnl_run_study(&loaded.study, trials, err));
    present(call, &loaded.findings, loaded.options.folder);
    return NNL_OK;
}

const command run_command = {
    .name = "run",
    .operand = "SCENARIO",
    .summary = "Runs every controller on the plant, and writes traces, figures and a report",
    .options = {output_options, scenario_options, own_options},
    .options_size = sizeof(study_flags),
    .run = run,
};
