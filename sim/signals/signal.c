#include "sim/signals/signal.h"

#include "sim/signals/expression.h"

enum { MOST_PIECES_IN_A_SAMPLE = 10000, MOST_PARTS = 10000 };

/* clang-format off */
#define SIGNAL_TYPES(X) \
    X(step) X(steps) X(pulse) X(square) X(ramp) X(sine) X(chirp) X(multisine) \
    X(prbs) X(aprbs) X(noise) X(file) X(sum)
/* clang-format on */

#define DECLARE(name) extern const nnl_signal_type nnl_signal_##name;
#define LIST(name) &nnl_signal_##name.info,

SIGNAL_TYPES(DECLARE)
static const nnl_type_info *const types[] = {SIGNAL_TYPES(LIST)};

const nnl_registry nnl_signal_registry = {"signal", types, NNL_COUNT(types), nnl_only_type};

nnl_status nnl_signal_read(const nnl_node *node, nnl_signal_use use, nnl_signal *signal,
                           nnl_arena *arena, nnl_error *err) {
    const nnl_signal_task task = {node, use, signal, arena};
    if (signal->n_parts >= MOST_PARTS) {
        return NNL_FAIL(err, node->at, "a signal may have at most %d terms", MOST_PARTS);
    }
    if (node->kind == NNL_SCALAR &&
        nnl_find_word(nnl_registry_names(&nnl_signal_registry, arena), node->text) == NNL_NONE) {
        return nnl_signal_read_expression(&task, err);
    }
    const char *name = nullptr;
    nnl_typed typed;
    NNL_TRY(nnl_typed_read(node, &nnl_signal_registry, (void *)&name, &typed, arena, err));
    return ((const nnl_signal_type *)typed.type)->build(typed.settings, &task, err);
}

void nnl_signal_add(nnl_signal *signal, nnl_signal_part part, nnl_arena *arena) {
    *NNL_PUSH(arena, nnl_signal_part, signal->parts, signal->n_parts) = part;
    signal->range.low += part.range.low;
    signal->range.high += part.range.high;
    signal->is_random |= part.is_random;
    signal->is_curved |= part.value != nullptr;
}

static void enter_constant(const void *value, nnl_cursor *cursor, double t) {
    (void)t;
    cursor->level = *(const double *)value;
    cursor->until = INFINITY;
}

void nnl_signal_add_constant(nnl_signal *signal, double value, nnl_arena *arena) {
    const nnl_signal_part part = {
        .enter = enter_constant,
        .settings = NNL_COPY(arena, double, &value, 1),
        .range = {value, value},
    };
    nnl_signal_add(signal, part, arena);
}

nnl_status nnl_signal_check_length(const nnl_signal_task *task, const char *key, double length,
                                   nnl_error *err) {
    const double least = task->use.clock->period / MOST_PIECES_IN_A_SAMPLE;
    if (length < least) {
        return NNL_FAIL(err, nnl_node_where(task->node, key),
                        "the signal would change after %.3g, and the limit is %.3g (1/%d of the "
                        "sample time); lengthen %s",
                        length, least, MOST_PIECES_IN_A_SAMPLE, key);
    }
    return NNL_OK;
}

nnl_status nnl_signal_period(const nnl_signal_task *task, double *period, double frequency,
                             nnl_error *err) {
    if (isnan(*period) == isnan(frequency)) {
        return NNL_FAIL(err, task->node->at, "this signal needs either 'period' or 'frequency'");
    }
    *period = isnan(frequency) ? *period : 1 / frequency;
    return NNL_OK;
}
