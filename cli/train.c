#include "cli/progress.h"
#include "cli/study.h"
#include "core/libraries.h"

static const nnl_param own_options[] = {
    OPTION(NNL_PARAM_NODE, study_flags, set, "PATH=VALUE",
           "Changes a setting, as in network.basis=cubic; may be repeated"),
    {0},
};

static nnl_status run(invocation *call, nnl_error *err) {
    const nnl_study_options options = study_options_of(call);
    const nnl_node *root = nullptr;
    nnl_train_study study;
    nnl_set_default_threads(options.threads);
    NNL_TRY(load_data_study(call, &root, err));
    NNL_TRY(nnl_train_prepare(root, &study, call->arena, err));
    progress_line line;
    const nnl_status status = nnl_train_study_run(&study, &options, progress_begin(&line), err);
    progress_end(&line);
    NNL_TRY(status);
    present(call, &study.findings, options.folder);
    return NNL_OK;
}

const command train_command = {
    .name = "train",
    .operand = "DATA|STUDY",
    .summary = "Fits a network to a data file, or runs a study (.yaml), and writes model.json",
    .options = {output_options, own_options},
    .options_size = sizeof(study_flags),
    .settings = {nnl_train_column_params, nnl_fit_params, nnl_train_comparison_params},
    .run = run,
};
