#include "sim/loop/control.h"

#include "controllers/step/guard.h"
#include "sim/loop/preview.h"

struct nnl_lane_control {
    nnl_guarded guarded;
    void *memory;
    nnl_sample sample;
    nnl_preview preview;
    nnl_rng rng;
    unsigned flags;
    bool started, is_held;
};

static void add_source(nnl_control *self, const double *rows, size_t row, size_t lane) {
    *NNL_PUSH(self->block->arena, const double *, self->sources, self->n_given) =
        rows + row * self->block->width + lane;
}

static void set_up_lane(nnl_control *self, size_t lane) {
    const nnl_block *block = self->block;
    const nnl_layout *layout = block->layout;
    const nnl_controller *controller = block->runs[lane].controller;
    self->lanes[lane] = (struct nnl_lane_control){
        .guarded = {controller->law, controller->constants, controller->n_reads, layout->n_outputs,
                    layout->n_inputs},
        .memory = nnl_alloc(block->arena, 1, controller->memory_size),
        .rng = nnl_block_stream(block, lane, NNL_STREAM_CONTROLLER, 0),
    };
    block->outcomes[lane].memory = self->lanes[lane].memory;
    if (controller->n_references > 0) {
        self->lanes[lane].preview = nnl_preview_new(block, lane);
        self->any_previews = true;
    }
    self->any_updates |= controller->law->update != nullptr;
    for (size_t i = 0; i < controller->n_reads; i++) {
        add_source(self, block->measured, controller->reads[i], lane);
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        add_source(self, controller->takes_reference ? block->references : block->targets, i, lane);
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        const nnl_actuator *actuator = &block->runs[lane].scenario->actuators[i];
        const size_t index = lane * layout->n_inputs + i;
        self->applied[index] = block->applied[i * block->width + lane];
        self->lows[index] = actuator->min;
        self->highs[index] = actuator->max;
        self->most_moves[index] = actuator->rate * block->clock.period;
    }
}

/* The law must read the block's first rows as they lie. */
static bool steps_at_once(const nnl_block *block) {
    const nnl_controller *controller = block->runs[0].controller;
    bool fits = block->width == NNL_RUNS_AT_ONCE && controller->law->step_many;
    for (size_t i = 0; i < controller->n_reads; i++) {
        fits &= controller->reads[i] == i;
    }
    for (size_t lane = 0; lane < block->count; lane++) {
        fits &= block->runs[lane].controller == controller;
    }
    return fits;
}

nnl_control *nnl_control_new(const nnl_block *block) {
    const size_t m = block->layout->n_inputs;
    nnl_control *self = NNL_NEW(block->arena, nnl_control, 1);
    *self = (nnl_control){
        .block = block,
        .next_weighing = block->clock.last / 2,
        .lanes = NNL_NEW(block->arena, struct nnl_lane_control, block->count),
        .commands = steps_at_once(block) ? nnl_block_rows(block, m) : nullptr,
        .wanted = nnl_block_rows(block, m),
        .applied = nnl_block_rows(block, m),
        .lows = nnl_block_rows(block, m),
        .highs = nnl_block_rows(block, m),
        .most_moves = nnl_block_rows(block, m),
    };
    for (size_t lane = 0; lane < block->count; lane++) {
        set_up_lane(self, lane);
    }
    const double *given = self->given = nnl_block_rows(block, self->n_given / block->width + 1);
    for (size_t lane = 0; lane < block->count; lane++) {
        struct nnl_lane_control *control = &self->lanes[lane];
        control->sample = (nnl_sample){.measured = given,
                                       .setpoint = given + control->guarded.n_measured,
                                       .flags = &control->flags,
                                       .references = control->preview.rows};
        given = control->sample.setpoint + control->guarded.n_outputs;
    }
    if (block->observer) {
        self->own_signals =
            NNL_NEW(block->arena, double, block->runs[block->observer->lane].controller->n_signals);
    }
    return self;
}

/* x * 0 is NaN unless x is finite. The array is padded to whole rows. */
NNL_INLINE bool all_finite(size_t width, size_t count, const double *values) {
    double flags[NNL_LANES];
    nnl_lanes_fill(width, 0, flags);
    for (size_t row = 0; row < count; row += width) {
        NNL_EACH_LANE (lane, width) {
            flags[lane] += values[row + lane] * 0;
        }
    }
    return !nnl_lanes_any(width, flags);
}

static void hold(nnl_control *self, size_t lane) {
    const size_t m = self->block->layout->n_inputs;
    for (size_t i = lane * m; i < (lane + 1) * m; i++) {
        self->wanted[i] = self->applied[i];
    }
    self->lanes[lane].is_held = true;
    self->block->outcomes[lane].held_samples++;
    self->is_routine = false;
}

static void command_with_care(nnl_control *self) {
    const nnl_block *block = self->block;
    const size_t m = block->layout->n_inputs;
    self->is_routine = true;
    for (size_t lane = 0; lane < block->count; lane++) {
        struct nnl_lane_control *control = &self->lanes[lane];
        control->sample.t = block->t;
        control->is_held = false;
        if (block->running[lane] != 0 &&
            !nnl_guarded_step(&control->guarded, control->memory, &control->started,
                              &control->sample, self->applied + lane * m, &control->rng,
                              self->wanted + lane * m)) {
            hold(self, lane);
        }
    }
}

/* False if some command is not finite, which then needs a lane's own care. Such a law has no
 * `update` or `report`, so `is_held` may go stale. */
NNL_INLINE bool command_at_once(const nnl_control *self) {
    const nnl_block *block = self->block;
    const nnl_controller *controller = block->runs[0].controller;
    const size_t m = block->layout->n_inputs;
    const nnl_sample sample = {.t = block->t,
                               .measured = block->measured,
                               .setpoint = controller->takes_reference ? block->references
                                                                       : block->targets};
    double *commands = m == 1 ? self->wanted : self->commands;
    controller->law->step_many(controller->constants, &sample, commands);
    for (size_t lane = 0; m > 1 && lane < NNL_LANES; lane++) {
        nnl_lane_get(NNL_LANES, lane, m, commands, self->wanted + lane * m);
    }
    return all_finite(NNL_LANES, NNL_LANES * m, commands);
}

/* What the guard would check lane by lane, checked for all at once. */
NNL_INLINE void command(size_t width, nnl_control *self) {
    const nnl_block *block = self->block;
    const size_t m = block->layout->n_inputs;
    if (self->commands && command_at_once(self)) {
        return;
    }
    const double **sources = self->sources;
    double *given = self->given;
    for (size_t i = 0, count = self->n_given; i < count; i++) {
        given[i] = *sources[i];
    }
    if (!self->is_routine || self->commands || !all_finite(width, self->n_given, given)) {
        command_with_care(self);
        return;
    }
    for (size_t lane = 0; lane < width; lane++) {
        if (block->running[lane] != 0) {
            struct nnl_lane_control *control = &self->lanes[lane];
            control->sample.t = block->t;
            control->guarded.law->step(control->guarded.constants, control->memory,
                                       &control->sample, self->wanted + lane * m);
        }
    }
    const bool is_sound = all_finite(width, width * m, self->wanted);
    for (size_t lane = 0; !is_sound && lane < width; lane++) {
        if (!nnl_all_finite(m, self->wanted + lane * m)) {
            hold(self, lane);
        }
    }
}

NNL_INLINE void limit(size_t width, const nnl_control *shared, size_t m) {
    const nnl_control self = *shared;
    double *applied = self.block->applied;
    double *saturated = self.block->saturated;
    for (size_t input = 0; input < m; input++) {
        NNL_EACH_LANE (lane, width) {
            const size_t i = lane * m + input;
            const double limited = nnl_limit_input(self.wanted[i], self.applied[i], self.lows[i],
                                                   self.highs[i], self.most_moves[i]);
            saturated[input * width + lane] = limited != self.wanted[i] ? 1.0 : 0.0;
            applied[input * width + lane] = self.applied[i] = limited;
        }
    }
}

static void report(const nnl_control *self, size_t lane) {
    const struct nnl_lane_control *control = &self->lanes[lane];
    if (self->block->running[lane] != 0 && !control->is_held &&
        self->block->runs[lane].controller->n_signals > 0) {
        control->guarded.law->report(control->guarded.constants, control->memory,
                                     self->own_signals);
    }
}

static void count_flags(const nnl_control *self, size_t lane) {
    for (unsigned i = 0; i < NNL_N_FLAGS; i++) {
        self->block->outcomes[lane].flagged[i] += self->lanes[lane].flags >> i & 1U;
    }
    self->lanes[lane].flags = 0;
}

static void weigh(nnl_control *self) {
    const nnl_block *block = self->block;
    for (size_t lane = 0; lane < block->count; lane++) {
        block->outcomes[lane].norms[self->weighings] =
            nnl_learning_norm(&block->runs[lane].controller->learning, self->lanes[lane].memory);
    }
    const size_t steps = NNL_WEIGHINGS - 1;
    self->weighings++;
    self->next_weighing = block->clock.last * (steps + self->weighings) / (2 * steps);
}

static void advance_previews(const nnl_control *self) {
    for (size_t lane = 0; lane < self->block->count; lane++) {
        if (self->lanes[lane].preview.n_rows > 0) {
            nnl_preview_advance(&self->lanes[lane].preview);
        }
    }
}

NNL_INLINE void step(size_t width, nnl_control *self) {
    const nnl_block *block = self->block;
    const size_t m = block->layout->n_inputs;
    if (self->any_previews) {
        advance_previews(self);
    }
    command(width, self);
    if (m == 1) {
        limit(width, self, 1);
    } else {
        limit(width, self, m);
    }
    if (block->observer) {
        report(self, block->observer->lane);
    }
    for (size_t lane = 0; self->any_updates && lane < width; lane++) {
        if (block->running[lane] == 0) {
            continue;
        }
        const struct nnl_lane_control *control = &self->lanes[lane];
        if (control->guarded.law->update && !control->is_held) {
            control->guarded.law->update(control->guarded.constants, control->memory,
                                         &control->sample, self->applied + lane * m);
        }
        if (control->flags != 0) {
            count_flags(self, lane);
        }
    }
    if (block->row >= self->next_weighing && self->weighings < NNL_WEIGHINGS) {
        weigh(self);
    }
}

NNL_CLONED void nnl_control_step(nnl_control *self) {
    NNL_AT_WIDTH(self->block->width, step, self);
}
