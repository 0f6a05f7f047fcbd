#include "sim/loop/world.h"

enum { MOST_EDGES_IN_A_SAMPLE = 100000 };

static bool uses_computed_signals(const nnl_block *block) {
    const size_t n = block->layout->n_states;
    bool uses = false;
    for (size_t i = 0; i < block->scenario->n_scored; i++) {
        uses |= block->scenario->scored[i] >= n;
    }
    for (size_t lane = 0; lane < block->count; lane++) {
        for (size_t i = n; i < block->layout->n_signals; i++) {
            const nnl_range limit = block->runs[lane].scenario->limits[i];
            uses |= isfinite(limit.low) || isfinite(limit.high);
        }
    }
    return uses;
}

/* Lets happen what is due at each lane's present time. */
NNL_INLINE void settle(size_t width, nnl_world *self, bool at_sample) {
    const nnl_block *block = self->block;
    nnl_drive *drive = self->drive;
    const double slack = block->clock.slack;
    NNL_EACH_LANE (lane, width) {
        self->flags[lane] = drive->next_edge[lane] <= self->now[lane] + slack ? 1.0 : 0.0;
    }
    if (drive->has_curves || nnl_lanes_any(width, self->flags)) {
        nnl_drive_catch_up(drive, self->now);
    }
    if (self->observes && (at_sample || self->sensors->has_delay)) {
        drive->lanes.plant->ops->observe(&drive->lanes, self->now, block->values,
                                         block->values + block->layout->n_states * width);
    }
    if (self->sensors->has_delay) {
        nnl_sensors_capture(self->sensors, self->now);
    }
}

nnl_world *nnl_world_new(nnl_block *block, nnl_sensors *sensors) {
    nnl_world *self = NNL_NEW(block->arena, nnl_world, 1);
    self->block = block;
    self->sensors = sensors;
    self->drive = nnl_drive_new(block);
    self->solver =
        nnl_solver_new(block->scenario->solver, nnl_drive_dynamics(self->drive), block->arena);
    self->observes = uses_computed_signals(block);
    NNL_AT_WIDTH(block->width, settle, self, true);
    nnl_solver_reset(self->solver, block->values);
    return self;
}

static void report_faults(const nnl_world *self, const nnl_fault *faults) {
    static const char *const causes[] = {
        [NNL_FAULT_ESCAPES] = "escapes to infinity",
        [NNL_FAULT_UNDEFINED] =
            "has a rate that is no number; guard roots, logarithms and divisions with max",
        [NNL_FAULT_CHATTERS] = "chatters without end; smooth any jump, as with tanh(v/0.001) for "
                               "sign(v), or choose another solver",
        [NNL_FAULT_TOO_FAST] = "needs millions of steps in one sample; shorten sample_time",
    };
    nnl_block *block = self->block;
    for (size_t lane = 0; lane < block->count; lane++) {
        const nnl_fault *fault = &faults[lane];
        if (block->running[lane] != 0 && fault->kind != NNL_FAULT_NONE) {
            nnl_block_fail(block, lane, NNL_RUN_DIVERGED, block->row + 1,
                           block->layout->signals[fault->state].name, causes[fault->kind],
                           fault->t);
        }
    }
}

/* Sets each lane's next stretch. True if some lane's ends before the next sample. */
NNL_INLINE bool plan_stretch(size_t width, nnl_world *self, double end) {
    const nnl_block *block = self->block;
    const nnl_drive *drive = self->drive;
    const nnl_sensors *sensors = self->sensors;
    const double last_stop = block->layout->discrete ? -INFINITY : end - block->clock.slack;
    const double start = block->t;
    const double period = block->clock.period;
    NNL_EACH_LANE (lane, width) {
        const double edge = nnl_min(drive->next_edge[lane], sensors->next_capture[lane]);
        const double running = block->running[lane];
        const double stops = edge < last_stop ? running : 0;
        const double now = self->now[lane];
        const double until = stops != 0 ? edge : end;
        /* Late in a run, the difference of two sample times has lost digits of the period. */
        const double span = fabs(now - start) + stops == 0 ? period : until - now;
        self->flags[lane] = stops;
        self->until[lane] = until;
        self->span[lane] = running * span;
        drive->lanes.t_switch[lane] = (now + until) / 2;
    }
    return nnl_lanes_any(width, self->flags);
}

static void stop_restless_lanes(const nnl_world *self) {
    nnl_block *block = self->block;
    for (size_t lane = 0; lane < block->count; lane++) {
        if (self->flags[lane] != 0 && block->running[lane] != 0) {
            nnl_block_fail(block, lane, NNL_RUN_DIVERGED, block->row + 1, "t",
                           "switches something over 100000 times in one sample; slow that down",
                           self->now[lane]);
        }
    }
}

NNL_INLINE void advance(size_t width, nnl_world *self) {
    const nnl_block *block = self->block;
    const double end = nnl_clock_time(&block->clock, block->row + 1);
    nnl_drive_send(self->drive);
    for (size_t stretches = 1;; stretches++) {
        const bool stops_early = plan_stretch(width, self, end);
        if (self->drive->lanes.plant->has_edges) {
            nnl_plant_prepare(&self->drive->lanes);
        }
        const nnl_fault *faults =
            nnl_solver_advance(self->solver, self->now, self->span, block->values);
        if (faults) {
            report_faults(self, faults);
        }
        if (stretches == MOST_EDGES_IN_A_SAMPLE) {
            stop_restless_lanes(self);
        }
        nnl_lanes_copy(width, 1, self->until, self->now);
        settle(width, self, !stops_early);
        if (!stops_early) {
            return;
        }
    }
}

NNL_CLONED void nnl_world_advance(nnl_world *self) {
    NNL_AT_WIDTH(self->block->width, advance, self);
}
