#include "sim/signals/signal.h"

typedef struct {
    const nnl_node *terms;
} sum;

static const nnl_param params[] = {
    NNL_NODE(sum, terms, NNL_REQUIRED, "A list of signals, whose offsets default to 0"),
    {0},
};

static nnl_status build(void *settings, const nnl_signal_task *task, nnl_error *err) {
    const sum *self = settings;
    nnl_signal_use use = task->use;
    use.centre = 0;
    for (size_t i = 0; i < nnl_node_length(self->terms); i++) {
        NNL_TRY(
            nnl_signal_read(nnl_node_item(self->terms, i), use, task->signal, task->arena, err));
    }
    return NNL_OK;
}

const nnl_signal_type nnl_signal_sum = {
    {"sum", "Several signals added together", params, sizeof(sum)},
    build,
};
