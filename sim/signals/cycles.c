/* Signals that cycle through levels: steps and square. */
#include "sim/signals/signal.h"

typedef struct {
    nnl_vector levels;
    const double *ends; /* of each level, from the start of its cycle */
} cycle;

static void enter(const void *settings, nnl_cursor *cursor, double t) {
    const cycle *self = settings;
    const size_t count = self->levels.count;
    const size_t cycles = cursor->piece / count;
    (void)t;
    cursor->level = self->levels.values[cursor->piece % count];
    cursor->until = (double)cycles * self->ends[count - 1] + self->ends[cursor->piece % count];
}

/* `holds` has one length for all levels, or one for each. */
static nnl_status add_cycle(const nnl_signal_task *task, nnl_vector levels, nnl_vector holds,
                            const char *key, nnl_error *err) {
    double *ends = NNL_NEW(task->arena, double, levels.count);
    for (size_t i = 0; i < levels.count; i++) {
        const double hold = holds.values[holds.count > 1 ? i : 0];
        NNL_TRY(nnl_signal_check_length(task, key, hold, err));
        ends[i] = holds.count > 1 && i > 0 ? ends[i - 1] + hold : (double)(i + 1) * hold;
    }
    const cycle self = {{levels.count, NNL_COPY(task->arena, double, levels.values, levels.count)},
                        ends};
    const nnl_signal_part part = {
        .enter = enter,
        .settings = NNL_COPY(task->arena, cycle, &self, 1),
        .range = nnl_range_of(levels.values, levels.count),
    };
    nnl_signal_add(task->signal, part, task->arena);
    return NNL_OK;
}

typedef struct {
    nnl_vector levels, hold;
} steps;

static const nnl_param steps_params[] = {
    NNL_VECTOR(steps, levels, NNL_REQUIRED, NNL_ANY, "The values, in turn and then again"),
    NNL_VECTOR(steps, hold, NNL_AUTO, NNL_POSITIVE,
               "How long each lasts: one time, or one for each; default: equal shares of the run"),
    {0},
};

static nnl_status build_steps(void *settings, const nnl_signal_task *task, nnl_error *err) {
    const steps *self = settings;
    if (self->hold.count > 1 && self->hold.count != self->levels.count) {
        return NNL_FAIL(err, nnl_node_where(task->node, "hold"),
                        "hold takes one time, or one for each of the %zu levels",
                        self->levels.count);
    }
    double share = nnl_clock_end(task->use.clock) / (double)self->levels.count;
    return add_cycle(task, self->levels,
                     self->hold.count > 0 ? self->hold : (nnl_vector){1, &share}, "hold", err);
}

const nnl_signal_type nnl_signal_steps = {
    {"steps", "A repeating staircase of levels", steps_params, sizeof(steps)},
    build_steps,
};

typedef struct {
    double amplitude, period, frequency, duty, offset;
} square;

static const nnl_param square_params[] = {
    NNL_REAL(square, amplitude, 1, NNL_ANY, "", "Above the offset at first, then below it"),
    NNL_REAL(square, period, NNL_AUTO, NNL_POSITIVE, "time", "Give this or the frequency"),
    NNL_REAL(square, frequency, NNL_AUTO, NNL_POSITIVE, "1/time", "Cycles in a unit of time"),
    NNL_REAL(square, duty, 0.5, NNL_BETWEEN(0, 1), "", "The share of a period spent above"),
    NNL_REAL(square, offset, NNL_AUTO, NNL_ANY, "", "Its centre" NNL_CENTRE_HELP),
    {0},
};

static nnl_status build_square(void *settings, const nnl_signal_task *task, nnl_error *err) {
    square *self = settings;
    NNL_TRY(nnl_signal_period(task, &self->period, self->frequency, err));
    const double offset = nnl_signal_or_centre(task, self->offset);
    double levels[] = {offset + self->amplitude, offset - self->amplitude};
    double holds[] = {self->duty * self->period, (1 - self->duty) * self->period};
    if (self->duty == 0 || self->duty == 1) {
        nnl_signal_add_constant(task->signal, levels[self->duty == 0], task->arena);
        return NNL_OK;
    }
    return add_cycle(task, (nnl_vector){2, levels}, (nnl_vector){2, holds}, "period", err);
}

const nnl_signal_type nnl_signal_square = {
    {"square", "A square wave", square_params, sizeof(square)},
    build_square,
};
