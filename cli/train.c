#include "cli/progress.h"
#include "cli/study.h"
#include "core/config/load.h"
#include "core/libraries.h"
#include "core/text.h"
#include <string.h>

static const nnl_param own_options[] = {
    OPTION(NNL_PARAM_NODE, study_flags, set, "PATH=VALUE",
           "Changes a setting, as in network.basis=cubic; may be repeated"),
    {0},
};

static bool is_study(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (nnl_same_word(dot, ".yaml") || nnl_same_word(dot, ".yml"));
}

/* A data file is a study with only `data`. Options replace its keys, and then --set applies. */
static nnl_status load_settings(const invocation *call, const nnl_node **root, nnl_error *err) {
    nnl_arena *arena = call->arena;
    *root = NULL;
    NNL_TRY(is_study(call->operand)
                ? nnl_config_load(call->operand, root, arena, err)
                : nnl_node_set(root, "data",
                               nnl_node_scalar(call->operand, NNL_IN_FILE(call->operand), arena),
                               arena, err));
    for (size_t i = 0; i < call->settings->count; i++) {
        const nnl_entry *option = &call->settings->entries[i];
        const char *text = option->value->text;
        NNL_TRY(text && (text[0] == '{' || text[0] == '[')
                    ? nnl_config_override(root, nnl_format(arena, "%s=%s", option->key, text),
                                          arena, err)
                    : nnl_node_set(root, option->key, option->value, arena, err));
    }
    return apply_overrides(call, root, err);
}

static nnl_status run(invocation *call, nnl_error *err) {
    const nnl_study_options options = study_options_of(call);
    const nnl_node *root = NULL;
    nnl_train_study study;
    nnl_set_default_threads(options.threads);
    NNL_TRY(load_settings(call, &root, err));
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
