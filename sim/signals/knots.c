#include "sim/signals/knots.h"

/* Piece i ends at knot i. */
static void enter(const void *settings, nnl_cursor *cursor, double t) {
    const nnl_knots *self = settings;
    (void)t;
    cursor->level = self->values[cursor->piece > 0 ? cursor->piece - 1 : 0];
    cursor->until = cursor->piece < self->count ? self->times[cursor->piece] : INFINITY;
}

static double joined(const void *settings, const nnl_cursor *cursor, double t, double t_switch) {
    const nnl_knots *self = settings;
    const size_t end = cursor->piece - 1;
    (void)t_switch;
    if (end == 0 || end == self->count) {
        return cursor->level;
    }
    const double share = (t - self->times[end - 1]) / (self->times[end] - self->times[end - 1]);
    return cursor->level + share * (self->values[end] - cursor->level);
}

void nnl_signal_add_knots(const nnl_signal_task *task, nnl_knots knots) {
    knots.times = NNL_COPY(task->arena, double, knots.times, knots.count);
    knots.values = NNL_COPY(task->arena, double, knots.values, knots.count);
    const nnl_signal_part part = {
        .enter = enter,
        .value = knots.is_joined ? joined : nullptr,
        .settings = NNL_COPY(task->arena, nnl_knots, &knots, 1),
        .range = nnl_range_of(knots.values, knots.count),
    };
    nnl_signal_add(task->signal, part, task->arena);
}
