#include "sim/loop/watch.h"

/* No size means divergence in all units. So a signal diverges when, already a million times its
 * start and its references, it grows a thousandfold twice more without slowing down: exponential
 * growth does that, while a ramp or the rise to a large value slows. */
static constexpr double FIRST_ALARM = 1e6;
static constexpr double ALARM_GROWTH = 1e3;
static constexpr double LAST_ALARM = 1e150; /* squares overflow beyond this */

struct nnl_growth {
    size_t alarms, row; /* how many there have been, and the last one's row */
    size_t interval;    /* between the last two */
};

static double problem_size(const nnl_block *block, size_t lane, size_t row) {
    double size = nnl_max(1, fabs(block->values[row * block->width + lane]));
    for (size_t i = 0; i < block->layout->n_outputs; i++) {
        const nnl_range range = block->runs[lane].scenario->references[i].range;
        size = nnl_max(size, nnl_max(-range.low, range.high));
    }
    return size;
}

static void set_up_alarms(nnl_watch *self) {
    const nnl_block *block = self->block;
    const nnl_scenario *scenario = block->scenario;
    const size_t n = block->layout->n_states;
    for (size_t i = 0; i < n + scenario->n_scored; i++) {
        const size_t row = i < n ? i : scenario->scored[i - n];
        if (i < n || row >= n) {
            *NNL_PUSH(block->arena, size_t, self->watched, self->n_watched) = row;
        }
    }
    self->alarms = nnl_block_rows(block, self->n_watched);
    self->growth = NNL_NEW(block->arena, struct nnl_growth, self->n_watched * block->width);
    for (size_t i = 0; i < self->n_watched * block->width; i++) {
        const double size = problem_size(block, i % block->width, self->watched[i / block->width]);
        self->alarms[i] = nnl_min(FIRST_ALARM * size, LAST_ALARM);
    }
}

static void set_up_limits(nnl_watch *self) {
    const nnl_block *block = self->block;
    const size_t rows = block->layout->n_signals + block->layout->n_inputs;
    self->lows = nnl_block_rows(block, rows);
    self->highs = nnl_block_rows(block, rows);
    for (size_t row = 0; row < rows; row++) {
        bool is_limited = false;
        for (size_t lane = 0; lane < block->width; lane++) {
            const nnl_range limit = block->runs[lane].scenario->limits[row];
            self->lows[self->n_limited * block->width + lane] = limit.low;
            self->highs[self->n_limited * block->width + lane] = limit.high;
            is_limited |= isfinite(limit.low) || isfinite(limit.high);
        }
        if (is_limited) {
            *NNL_PUSH(block->arena, size_t, self->limited, self->n_limited) = row;
        }
    }
}

nnl_watch *nnl_watch_new(nnl_block *block) {
    nnl_watch *self = NNL_NEW(block->arena, nnl_watch, 1);
    self->block = block;
    set_up_alarms(self);
    set_up_limits(self);
    return self;
}

static const char *name_of(const nnl_layout *layout, size_t row) {
    return row < layout->n_signals ? layout->signals[row].name
                                   : layout->inputs[row - layout->n_signals].name;
}

static void answer_alarm(const nnl_watch *self, size_t watched, size_t lane) {
    nnl_block *block = self->block;
    const size_t index = watched * block->width + lane;
    const size_t row = self->watched[watched];
    const double size = fabs(block->values[row * block->width + lane]);
    if (block->running[lane] == 0 || size < self->alarms[index]) {
        return;
    }
    struct nnl_growth *growth = &self->growth[index];
    const size_t interval = block->row - growth->row;
    const bool keeps_pace = growth->alarms >= 2 && 2 * interval <= 3 * growth->interval + 2;
    *growth = (struct nnl_growth){growth->alarms + 1, block->row, interval};
    self->alarms[index] = nnl_min(ALARM_GROWTH * size, LAST_ALARM);
    if (keeps_pace || !(size < LAST_ALARM)) {
        nnl_block_fail(block, lane, NNL_RUN_DIVERGED, block->row, name_of(block->layout, row),
                       isnan(size) ? "is no longer a number" : "grows without bound", block->t);
    }
}

NNL_INLINE bool any_alarm(size_t width, nnl_watch *self) {
    const nnl_block *block = self->block;
    nnl_lanes_fill(width, 0, self->flags);
    for (size_t i = 0; i < self->n_watched; i++) {
        const double *values = block->values + self->watched[i] * width;
        const double *alarms = self->alarms + i * width;
        NNL_EACH_LANE (lane, width) {
            const double running = block->running[lane];
            self->flags[lane] += fabs(values[lane]) < alarms[lane] ? 0 : running;
        }
    }
    return nnl_lanes_any(width, self->flags);
}

NNL_CLONED void nnl_watch_divergence(nnl_watch *self) {
    if (!NNL_AT_WIDTH(self->block->width, any_alarm, self)) {
        return;
    }
    for (size_t i = 0; i < self->n_watched; i++) {
        for (size_t lane = 0; lane < self->block->count; lane++) {
            answer_alarm(self, i, lane);
        }
    }
}

NNL_INLINE bool is_outside(size_t width, nnl_watch *self, size_t limited) {
    const nnl_block *block = self->block;
    const double *values = block->values + self->limited[limited] * width;
    const double *lows = self->lows + limited * width;
    const double *highs = self->highs + limited * width;
    NNL_EACH_LANE (lane, width) {
        const double running = block->running[lane];
        const double beyond = nnl_max(lows[lane] - values[lane], values[lane] - highs[lane]);
        self->flags[lane] = beyond > 0 ? running : 0;
    }
    return nnl_lanes_any(width, self->flags);
}

NNL_CLONED void nnl_watch_limits(nnl_watch *self) {
    nnl_block *block = self->block;
    for (size_t i = 0; i < self->n_limited; i++) {
        const bool any = NNL_AT_WIDTH(block->width, is_outside, self, i);
        for (size_t lane = 0; any && lane < block->count; lane++) {
            if (self->flags[lane] != 0) {
                nnl_block_fail(block, lane, NNL_RUN_LIMIT, block->row + 1,
                               name_of(block->layout, self->limited[i]), "leaves its limits",
                               block->t);
            }
        }
    }
}
