#include "sim/loop/drive.h"

static size_t n_inputs(const nnl_drive *self) {
    return self->block->layout->n_inputs;
}

NNL_INLINE double past_dead_zone(double input, double half_width) {
    return input - nnl_clamp(input, -half_width, half_width);
}

/* Where an input, or the parameter that follows the inputs, is for the plant to read. */
static double *slot_of(const nnl_drive *self, const nnl_plant_lanes *lanes, size_t row,
                       size_t lane) {
    const size_t m = n_inputs(self);
    return row < m ? &lanes->inputs[row * lanes->width + lane]
                   : &lanes->params[(row - m) * lanes->width + lane];
}

static double undisturbed(const nnl_drive *self, size_t row, size_t lane) {
    const size_t index = row * self->block->width + lane;
    return row < n_inputs(self) ? self->gains[index] * self->held[index] + self->shifts[index]
                                : self->held[index];
}

static void pass_on(const nnl_drive *self, size_t input, size_t lane) {
    const size_t index = input * self->block->width + lane;
    self->lanes.inputs[index] = undisturbed(self, input, lane) + self->added[index];
}

static void set_up_inputs(nnl_drive *self, size_t lane) {
    const nnl_block *block = self->block;
    for (size_t i = 0; i < n_inputs(self); i++) {
        const nnl_actuator *actuator = &block->runs[lane].scenario->actuators[i];
        const size_t index = i * block->width + lane;
        self->dead_zones[index] = actuator->dead_zone;
        self->gains[index] = 1;
        self->held[index] = past_dead_zone(block->applied[index], actuator->dead_zone);
        if (actuator->delay > block->clock.slack && lane < block->count) {
            if (!self->delayed) {
                self->delayed =
                    NNL_NEW(block->arena, nnl_delay_line, n_inputs(self) * block->width);
            }
            self->delayed[index] = nnl_delay_line_new(actuator->delay, &block->clock, block->arena);
        }
    }
}

static void set_up_disturbances(nnl_drive *self, size_t rows) {
    const nnl_block *block = self->block;
    for (size_t row = 0; row < rows; row++) {
        bool is_disturbed = false;
        for (size_t lane = 0; lane < block->count; lane++) {
            const nnl_signal *signal = &block->runs[lane].scenario->disturbances[row];
            is_disturbed |= signal->n_parts > 0;
            self->has_curves |= signal->is_curved;
            self->curves_params |= signal->is_curved && row >= n_inputs(self);
        }
        if (is_disturbed) {
            *NNL_PUSH(block->arena, size_t, self->disturbed, self->n_disturbed) = row;
        }
    }
    self->upsets = NNL_NEW(block->arena, nnl_player, block->count * self->n_disturbed);
    for (size_t lane = 0; lane < block->count; lane++) {
        for (size_t i = 0; i < self->n_disturbed; i++) {
            const size_t row = self->disturbed[i];
            self->upsets[lane * self->n_disturbed + i] = nnl_player_new(
                &block->runs[lane].scenario->disturbances[row],
                nnl_block_stream(block, lane, NNL_STREAM_DISTURBANCE, row), block->arena);
        }
    }
}

nnl_drive *nnl_drive_new(nnl_block *block) {
    const nnl_plant *plant = &block->scenario->plant;
    const size_t m = plant->layout.n_inputs;
    nnl_drive *self = NNL_NEW(block->arena, nnl_drive, 1);
    self->block = block;
    self->lanes = nnl_plant_lanes_new(plant, block->width, block->arena);
    self->dead_zones = nnl_block_rows(block, m);
    self->held = nnl_block_rows(block, m + plant->n_params);
    self->gains = nnl_block_rows(block, m);
    self->shifts = nnl_block_rows(block, m);
    self->added = nnl_block_rows(block, m);
    for (size_t lane = 0; lane < block->width; lane++) {
        set_up_inputs(self, lane);
        nnl_lane_set(block->width, lane, plant->n_params, block->runs[lane].params,
                     self->held + m * block->width);
    }
    nnl_lanes_copy(block->width, m, self->held, self->lanes.inputs);
    nnl_lanes_copy(block->width, plant->n_params, self->held + m * block->width,
                   self->lanes.params);
    set_up_disturbances(self, m + plant->n_params);
    return self;
}

static void disturb(const nnl_drive *self, size_t lane, double t, double t_switch,
                    const nnl_plant_lanes *into, size_t slot) {
    const size_t width = self->block->width;
    for (size_t i = 0; i < self->n_disturbed; i++) {
        const size_t row = self->disturbed[i];
        const double value =
            nnl_player_value(&self->upsets[lane * self->n_disturbed + i], t, t_switch);
        *slot_of(self, into, row, slot) = undisturbed(self, row, lane) + value;
        if (row < n_inputs(self)) {
            self->added[row * width + lane] = value;
        }
    }
}

static void vary(void *context, size_t lane, double t, const nnl_plant_lanes *into, size_t slot) {
    const nnl_drive *self = context;
    disturb(self, lane, t, self->lanes.t_switch[lane], into, slot);
}

nnl_dynamics nnl_drive_dynamics(nnl_drive *self) {
    return (nnl_dynamics){&self->lanes, self->has_curves ? vary : nullptr, self,
                          self->curves_params};
}

/* Returns the time of the next event. */
static double apply_events(nnl_drive *self, size_t lane, double horizon) {
    const nnl_block *block = self->block;
    const nnl_scenario *scenario = block->runs[lane].scenario;
    for (size_t *next = &self->next_event[lane]; *next < scenario->n_events; ++*next) {
        const nnl_event *event = &scenario->events[*next];
        if (event->at > horizon) {
            return event->at;
        }
        const size_t index = event->index * block->width + lane;
        if (event->kind == NNL_SETS_STATE) {
            block->values[index] = event->value;
        } else if (event->kind == NNL_SETS_GAIN) {
            self->gains[index] = event->value;
            self->shifts[index] = (1 - event->value) * block->runs[lane].input[event->index];
            pass_on(self, event->index, lane);
        } else {
            self->held[n_inputs(self) * block->width + index] = event->value;
            self->lanes.params[index] = event->value;
        }
    }
    return INFINITY;
}

static void apply_upsets(nnl_drive *self, size_t lane, double now) {
    const double horizon = now + self->block->clock.slack;
    double next = apply_events(self, lane, horizon);
    for (size_t i = 0; i < self->n_disturbed; i++) {
        nnl_player *player = &self->upsets[lane * self->n_disturbed + i];
        nnl_player_seek(player, horizon);
        next = nnl_min(next, player->until);
    }
    disturb(self, lane, now, now, &self->lanes, lane);
    if (self->lanes.plant->has_edges) {
        next = nnl_min(next, self->lanes.plant->ops->next_edge(&self->lanes, lane, horizon));
    }
    self->next_upset[lane] = next;
}

/* Delivers the delayed inputs that are due, and finds the lane's next edge. */
static void deliver(nnl_drive *self, size_t lane, double now) {
    const nnl_block *block = self->block;
    self->next_edge[lane] = self->next_upset[lane];
    for (size_t i = 0; self->delayed && i < n_inputs(self); i++) {
        const size_t index = i * block->width + lane;
        nnl_delay_line *line = &self->delayed[index];
        while (line->ring && line->n_out < line->n_in) {
            const double due = nnl_clock_time(&block->clock, line->n_out) + line->delay;
            if (due > now + block->clock.slack) {
                self->next_edge[lane] = nnl_min(self->next_edge[lane], due);
                break;
            }
            self->held[index] = nnl_delay_line_pop(line);
            pass_on(self, i, lane);
        }
    }
}

void nnl_drive_catch_up(nnl_drive *self, const double *now) {
    const nnl_block *block = self->block;
    bool params_change = self->curves_params;
    for (size_t lane = 0; lane < block->width; lane++) {
        if (block->running[lane] == 0) {
            self->next_edge[lane] = INFINITY;
            continue;
        }
        if (self->next_upset[lane] <= now[lane] + block->clock.slack) {
            apply_upsets(self, lane, now[lane]);
            params_change = true;
        } else if (self->has_curves) {
            disturb(self, lane, now[lane], now[lane], &self->lanes, lane);
        }
        deliver(self, lane, now[lane]);
    }
    if (params_change) {
        nnl_plant_prepare(&self->lanes);
    }
}

NNL_INLINE void send_directly(size_t width, const nnl_drive *self) {
    const double *applied = self->block->applied;
    const double *dead_zones = self->dead_zones;
    const double *gains = self->gains;
    const double *shifts = self->shifts;
    const double *added = self->added;
    double *held = self->held;
    double *inputs = self->lanes.inputs;
    for (size_t row = 0; row < n_inputs(self) * width; row += width) {
        NNL_EACH_LANE (lane, width) {
            held[row + lane] = past_dead_zone(applied[row + lane], dead_zones[row + lane]);
            inputs[row + lane] =
                gains[row + lane] * held[row + lane] + (shifts[row + lane] + added[row + lane]);
        }
    }
}

NNL_CLONED void nnl_drive_send(nnl_drive *self) {
    const nnl_block *block = self->block;
    if (!self->delayed) {
        NNL_AT_WIDTH(block->width, send_directly, self);
        return;
    }
    for (size_t lane = 0; lane < block->count; lane++) {
        if (block->running[lane] == 0) {
            continue;
        }
        for (size_t index = lane; index < n_inputs(self) * block->width; index += block->width) {
            const double input = past_dead_zone(block->applied[index], self->dead_zones[index]);
            if (self->delayed[index].ring) {
                nnl_delay_line_push(&self->delayed[index], input);
            } else {
                self->held[index] = input;
                pass_on(self, index / block->width, lane);
            }
        }
        deliver(self, lane, block->t);
    }
}
