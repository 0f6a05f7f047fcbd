#include "sim/loop/control.h"

#include "controllers/step/guard.h"

struct nnl_lane_control {
    nnl_guarded guarded;
    void *memory;
    const size_t *reads;
    const double *setpoints; /* in the block, at this lane */
    const nnl_actuator *actuators;
    double *measured, *setpoint, *wanted, *applied;
    nnl_rng rng;
    bool started, is_observed;
};

nnl_control nnl_control_new(const nnl_block *block) {
    const nnl_layout *layout = block->layout;
    nnl_arena *arena = block->arena;
    nnl_control self = {block, NNL_NEW(arena, struct nnl_lane_control, block->count), NULL};
    for (size_t lane = 0; lane < block->count; lane++) {
        const nnl_controller *controller = block->runs[lane].controller;
        double *room =
            NNL_NEW(arena, double, controller->n_reads + layout->n_outputs + 2 * layout->n_inputs);
        struct nnl_lane_control *control = &self.lanes[lane];
        *control = (struct nnl_lane_control){
            .guarded = {controller->law, controller->constants, controller->n_reads,
                        layout->n_outputs, layout->n_inputs},
            .memory = nnl_alloc(arena, 1, controller->memory_size),
            .reads = controller->reads,
            .setpoints = (controller->takes_reference ? block->references : block->targets) + lane,
            .actuators = block->runs[lane].scenario->actuators,
            .wanted = room,
            .applied = room + layout->n_inputs,
            .setpoint = room + 2 * layout->n_inputs,
            .measured = room + 2 * layout->n_inputs + layout->n_outputs,
            .rng = nnl_block_stream(block, lane, NNL_STREAM_CONTROLLER, 0),
        };
        nnl_lane_get(block->width, lane, layout->n_inputs, block->applied, control->applied);
        if (block->observer && block->observer->lane == lane) {
            control->is_observed = controller->n_signals > 0;
            self.own_signals = NNL_NEW(arena, double, controller->n_signals);
        }
    }
    return self;
}

NNL_INLINE void step_lane(size_t width, const nnl_control *self, size_t lane) {
    const nnl_block *block = self->block;
    struct nnl_lane_control *control = &self->lanes[lane];
    const nnl_guarded *guarded = &control->guarded;
    for (size_t i = 0; i < guarded->n_measured; i++) {
        control->measured[i] = block->measured[control->reads[i] * width + lane];
    }
    nnl_lane_get(width, 0, guarded->n_outputs, control->setpoints, control->setpoint);
    const nnl_sample sample = {block->t, control->measured, control->setpoint};
    const bool is_sound = nnl_guarded_step(guarded, control->memory, &control->started, &sample,
                                           control->applied, &control->rng, control->wanted);
    const double *wanted = is_sound ? control->wanted : control->applied;
    for (size_t i = 0; i < guarded->n_inputs; i++) {
        const nnl_actuator *actuator = &control->actuators[i];
        const double applied = nnl_limit_input(wanted[i], control->applied[i], actuator->min,
                                               actuator->max, actuator->rate * block->clock.period);
        block->saturated[i * width + lane] = applied != wanted[i];
        block->applied[i * width + lane] = control->applied[i] = applied;
    }
    if (!is_sound) {
        block->outcomes[lane].held_samples++;
        return;
    }
    if (control->is_observed) {
        guarded->law->report(guarded->constants, control->memory, self->own_signals);
    }
    if (guarded->law->update) {
        guarded->law->update(guarded->constants, control->memory, &sample, control->applied);
    }
}

NNL_INLINE void step(size_t width, const nnl_control *self) {
    for (size_t lane = 0; lane < width; lane++) {
        if (self->block->running[lane] != 0) {
            step_lane(width, self, lane);
        }
    }
}

NNL_CLONED void nnl_control_step(const nnl_control *self) {
    NNL_AT_WIDTH(self->block->width, step, self);
}
