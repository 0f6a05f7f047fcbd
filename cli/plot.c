#include "cli/study.h"
#include "core/config/load.h"
#include "core/text.h"
#include <unistd.h>

typedef struct {
    study_flags study;
    const char *from;
} flags;

static const nnl_param options[] = {
    FIGURE_OPTIONS,
    OPTION(NNL_PARAM_TEXT, flags, from, "FILE",
           "Takes `plots` from this scenario, in place of the one that ran"),
    OPTION(NNL_PARAM_NODE, study_flags, set, "PATH=VALUE",
           "As in 'plots.figures.zoom={signals: y, time: [0, 5]}'; may be repeated"),
    {0},
};

static nnl_status run(invocation *call, nnl_error *err) {
    const flags *given = call->options;
    const char *resolved = nnl_join(call->arena, call->operand, "/", NNL_RESOLVED_NAME);
    const nnl_node *root = nullptr;
    size_t count = 0;
    if (access(resolved, F_OK) != 0) {
        return NNL_FAIL(err, NNL_IN_FILE(call->operand),
                        "it holds no figures to draw again; name the output folder of a "
                        "study that ran without --no-plots, or run that again");
    }
    NNL_TRY(nnl_config_load(given->from ? given->from : resolved, &root, call->arena, err));
    NNL_TRY(apply_overrides(call, &root, err));
    NNL_TRY(nnl_redraw(call->operand, root, &count, call->arena, err));
    nnl_write(stdout, "Drew %zu figures in %s\n", count, call->operand);
    return NNL_OK;
}

const command plot_command = {
    .name = "plot",
    .operand = "DIR",
    .summary = "Draws a study's figures again, or new ones, without running it",
    .options = {options},
    .options_size = sizeof(flags),
    .run = run,
};
