#include "controllers/rehearsal.h"

#include "controllers/step/guard.h"
#include "core/math/gaussian.h"
#include <string.h>

static constexpr double WHOLE_SAMPLE_SLACK = 1e-9;

enum { LONGEST_DELAY = 1 << 20 }; /* samples */

typedef struct {
    double *ring; /* nullptr where there is no delay */
    size_t mask, whole;
    double fraction;
} delay_line;

typedef struct {
    size_t signal;
    delay_line line;
} channel;

struct nnl_backstage {
    delay_line *input_lines;
    channel *channels; /* the signals that a sensor changes */
    size_t n_channels;
    double *felt;
    double *models; /* the state of each output's reference model */
    nnl_rng noise;
};

static delay_line delay_line_new(double samples, nnl_arena *arena) {
    if (samples <= WHOLE_SAMPLE_SLACK) {
        return (delay_line){0};
    }
    samples = fmin(samples, LONGEST_DELAY);
    const double whole = floor(samples + WHOLE_SAMPLE_SLACK);
    size_t size = 2;
    while ((double)size < whole + 2) {
        size *= 2;
    }
    return (delay_line){NNL_NEW(arena, double, size), size - 1, (size_t)whole,
                        samples - whole > WHOLE_SAMPLE_SLACK ? samples - whole : 0};
}

static void fill(const delay_line *line, double value) {
    for (size_t i = 0; line->ring && i <= line->mask; i++) {
        line->ring[i] = value;
    }
}

static inline double delayed(const delay_line *line, size_t k, double value) {
    if (!line->ring) {
        return value;
    }
    line->ring[k & line->mask] = value;
    const double newer = line->ring[(k - line->whole) & line->mask];
    const double older = line->ring[(k - line->whole - 1) & line->mask];
    return newer + line->fraction * (older - newer);
}

nnl_rehearsal *nnl_rehearsal_new(const nnl_rig *rig, nnl_arena *arena) {
    const nnl_layout *layout = rig->plant->layout;
    const size_t m = layout->n_inputs;
    struct nnl_backstage *back = NNL_NEW(arena, struct nnl_backstage, 1);
    back->input_lines = NNL_NEW(arena, delay_line, m);
    back->felt = NNL_NEW(arena, double, m);
    back->models = NNL_NEW(arena, double, NNL_FILTER_MOST_ORDER * layout->n_outputs);
    for (size_t i = 0; i < m; i++) {
        back->input_lines[i] = delay_line_new(rig->actuators[i].delay / rig->sample_time, arena);
    }
    for (size_t i = 0; i < layout->n_signals; i++) {
        const nnl_sensor *sensor = &rig->sensors[i];
        if (sensor->measured &&
            (sensor->noise > 0 || sensor->resolution > 0 || sensor->delay > 0)) {
            *NNL_PUSH(arena, channel, back->channels, back->n_channels) =
                (channel){i, delay_line_new(sensor->delay / rig->sample_time, arena)};
        }
    }
    const nnl_rehearsal self = {
        .rig = rig,
        .signals = NNL_NEW(arena, double, layout->n_signals),
        .measured = NNL_NEW(arena, double, layout->n_signals),
        .references = NNL_NEW(arena, double, layout->n_outputs),
        .targets = NNL_NEW(arena, double, layout->n_outputs),
        .applied = NNL_NEW(arena, double, m),
        .gains = NNL_NEW(arena, double, m),
        .loads = NNL_NEW(arena, double, m),
        .backstage = back,
    };
    return NNL_COPY(arena, nnl_rehearsal, &self, 1);
}

nnl_point nnl_rehearsal_home(const nnl_rig *rig) {
    const nnl_point point = rig->plant->operating_point;
    return rig->plant->at_rest ? point : (nnl_point){(double *)rig->initial, point.inputs};
}

static void sense(nnl_rehearsal *self) {
    struct nnl_backstage *back = self->backstage;
    for (size_t i = 0; i < self->rig->plant->layout->n_signals; i++) {
        self->measured[i] = self->signals[i];
    }
    for (size_t i = 0; i < back->n_channels; i++) {
        const size_t signal = back->channels[i].signal;
        const nnl_sensor *sensor = &self->rig->sensors[signal];
        double value = delayed(&back->channels[i].line, self->k, self->signals[signal]);
        if (sensor->noise > 0 && !self->is_quiet) {
            value += nnl_rng_gaussian(&back->noise, sensor->noise);
        }
        if (sensor->resolution > 0 && !self->is_quiet) {
            value = sensor->resolution * rint(value / sensor->resolution);
        }
        self->measured[signal] = value;
    }
}

static double past_dead_zone(const nnl_actuator *actuator, double input) {
    return input - nnl_clamp(input, -actuator->dead_zone, actuator->dead_zone);
}

static double *model_state(const nnl_rehearsal *self, size_t output) {
    return self->backstage->models + output * NNL_FILTER_MOST_ORDER;
}

void nnl_rehearsal_start(nnl_rehearsal *self, nnl_point from, nnl_rng noise) {
    const nnl_rig *rig = self->rig;
    const nnl_nominal *plant = rig->plant;
    const nnl_layout *layout = plant->layout;
    struct nnl_backstage *back = self->backstage;
    self->k = 0;
    back->noise = noise;
    for (size_t i = 0; i < layout->n_inputs; i++) {
        self->applied[i] = from.inputs[i];
        self->gains[i] = 1;
        self->loads[i] = 0;
        back->felt[i] = past_dead_zone(&rig->actuators[i], from.inputs[i]);
        fill(&back->input_lines[i], back->felt[i]);
    }
    memcpy(self->measured, from.signals, layout->n_states * sizeof *from.signals);
    plant->evaluate(plant->self, self->measured, back->felt, self->signals);
    memcpy(self->signals, self->measured, layout->n_states * sizeof *from.signals);
    plant->reset(plant->self, self->signals);
    for (size_t i = 0; i < back->n_channels; i++) {
        fill(&back->channels[i].line, self->signals[back->channels[i].signal]);
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        self->references[i] = self->targets[i] = self->signals[layout->outputs[i]];
        if (rig->references[i].model) {
            nnl_filter_rest(&rig->references[i].model->filter, self->targets[i],
                            model_state(self, i));
        }
    }
    sense(self);
}

void nnl_rehearsal_aim(nnl_rehearsal *self, const double *references) {
    for (size_t i = 0; i < self->rig->plant->layout->n_outputs; i++) {
        const nnl_reference_model *model = self->rig->references[i].model;
        self->references[i] = references[i];
        if (model && nnl_layout_output(self->rig->plant->layout, i)->is_angle) {
            self->references[i] = self->targets[i] + nnl_wrap(references[i] - self->targets[i]);
        }
        self->targets[i] =
            model ? nnl_filter_output(&model->filter, model_state(self, i), self->references[i])
                  : references[i];
    }
}

void nnl_rehearsal_apply(nnl_rehearsal *self, const double *wanted) {
    const nnl_rig *rig = self->rig;
    for (size_t i = 0; i < rig->plant->layout->n_inputs; i++) {
        const nnl_actuator *actuator = &rig->actuators[i];
        self->applied[i] = nnl_limit_input(wanted[i], self->applied[i], actuator->min,
                                           actuator->max, actuator->rate * rig->sample_time);
    }
}

bool nnl_rehearsal_advance(nnl_rehearsal *self) {
    const nnl_rig *rig = self->rig;
    const nnl_nominal *plant = rig->plant;
    const struct nnl_backstage *back = self->backstage;
    for (size_t i = 0; i < plant->layout->n_inputs; i++) {
        const nnl_actuator *actuator = &rig->actuators[i];
        const double late =
            delayed(&back->input_lines[i], self->k, past_dead_zone(actuator, self->applied[i]));
        const double felt = late + self->loads[i] +
                            (self->gains[i] - 1) * (late - plant->operating_point.inputs[i]);
        back->felt[i] = self->is_confined ? nnl_clamp(felt, actuator->min, actuator->max) : felt;
    }
    const bool arrives = plant->step(plant->self, back->felt, self->signals);
    self->k++;
    for (size_t i = 0; i < plant->layout->n_outputs; i++) {
        const nnl_reference_model *model = rig->references[i].model;
        if (model) {
            nnl_filter_advance(&model->filter, model_state(self, i), self->references[i]);
            self->targets[i] =
                nnl_filter_output(&model->filter, model_state(self, i), self->references[i]);
        }
    }
    sense(self);
    return arrives;
}

bool nnl_rehearsal_is_within_limits(const nnl_rehearsal *self) {
    const nnl_range *limits = self->rig->limits;
    for (size_t i = 0; i < self->rig->plant->layout->n_signals; i++) {
        if (self->signals[i] < limits[i].low || self->signals[i] > limits[i].high) {
            return false;
        }
    }
    return true;
}

nnl_actor *nnl_actor_new(nnl_rehearsal *stage, const nnl_controller *controller, nnl_arena *arena) {
    const nnl_actor self = {
        .stage = stage,
        .controller = controller,
        .memory = nnl_alloc(arena, 1, controller->memory_size),
        .wanted = NNL_NEW(arena, double, stage->rig->plant->layout->n_inputs),
        .seen = NNL_NEW(arena, double, controller->n_reads),
        .references =
            NNL_NEW(arena, double, controller->n_references * stage->rig->plant->layout->n_outputs),
    };
    return NNL_COPY(arena, nnl_actor, &self, 1);
}

void nnl_actor_start(nnl_actor *self, nnl_rng rng) {
    memset(self->memory, 0, self->controller->memory_size);
    self->rng = rng;
    self->started = false;
}

const double *nnl_actor_command(nnl_actor *self) {
    const nnl_rehearsal *stage = self->stage;
    const nnl_layout *layout = stage->rig->plant->layout;
    const nnl_controller *controller = self->controller;
    const nnl_guarded guarded = {controller->law, controller->constants, controller->n_reads,
                                 layout->n_outputs, layout->n_inputs};
    for (size_t i = 0; i < controller->n_reads; i++) {
        self->seen[i] = stage->measured[controller->reads[i]];
    }
    for (size_t i = 0; i < controller->n_references * layout->n_outputs; i++) {
        self->references[i] = stage->references[i % layout->n_outputs];
    }
    self->sample = (nnl_sample){
        .t = (double)stage->k * stage->rig->sample_time,
        .measured = self->seen,
        .setpoint = controller->takes_reference ? stage->references : stage->targets,
        .frozen = self->frozen,
        .flags = &self->flags,
        .references = self->references,
    };
    self->flags = 0;
    self->is_held = !nnl_guarded_step(&guarded, self->memory, &self->started, &self->sample,
                                      stage->applied, &self->rng, self->wanted);
    if (self->is_held) {
        memcpy(self->wanted, stage->applied, layout->n_inputs * sizeof *self->wanted);
    }
    return self->wanted;
}

void nnl_actor_update(nnl_actor *self) {
    const nnl_controller *controller = self->controller;
    if (controller->law->update && !self->is_held) {
        controller->law->update(controller->constants, self->memory, &self->sample,
                                self->stage->applied);
    }
}

bool nnl_actor_play(nnl_actor *self, const double *references) {
    nnl_rehearsal_aim(self->stage, references);
    nnl_rehearsal_apply(self->stage, nnl_actor_command(self));
    nnl_actor_update(self);
    return nnl_rehearsal_advance(self->stage);
}
