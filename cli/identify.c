#include "cli/progress.h"
#include "cli/study.h"
#include "core/libraries.h"
#include "sim/identify/study.h"

static const nnl_param own_options[] = {
    OPTION(NNL_PARAM_NODE, study_flags, set, "PATH=VALUE",
           "Changes a setting, as in model.na=2; may be repeated"),
    {0},
};

static nnl_status search(nnl_identify_study *study, const nnl_study_options *options,
                         nnl_error *err) {
    progress_line line;
    const nnl_progress progress = progress_begin(&line).progress;
    line.is_scaled = true;
    if (!isnan(study->plan.keys.time_limit)) {
        progress_limit(study->plan.keys.time_limit);
    }
    const nnl_status status = nnl_identify_search(study, options, progress, err);
    progress_end(&line);
    return status;
}

static nnl_status run(invocation *call, nnl_error *err) {
    const nnl_study_options options = study_options_of(call);
    const nnl_node *root = nullptr;
    nnl_identify_study study;
    nnl_set_default_threads(options.threads);
    NNL_TRY(load_data_study(call, &root, err));
    NNL_TRY(nnl_identify_prepare(root, &study, call->arena, err));
    NNL_TRY(search(&study, &options, err));
    NNL_TRY(nnl_identify_publish(&study, &options, err));
    present(call, &study.findings, options.folder);
    return NNL_OK;
}

const command identify_command = {
    .name = "identify",
    .operand = "DATA...|STUDY",
    .summary = "Fits a dynamic model to logs, or runs a study (.yaml), and writes model.json",
    .options = {output_options, own_options},
    .options_size = sizeof(study_flags),
    .settings = {nnl_identify_record_params, nnl_identify_params, nnl_identify_short_params},
    .run = run,
};
