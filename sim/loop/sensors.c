#include "sim/loop/sensors.h"

#include "core/math/gaussian.h"
#include "sim/loop/delay_line.h"
#include "sim/signals/player.h"

struct nnl_channel {
    size_t lane, index; /* signal * width + lane */
    nnl_sensor sensor;
    nnl_rng rng;
    nnl_player error; /* used if its signal has parts */
    nnl_delay_line line;
};

bool nnl_sensor_is_imperfect(const nnl_scenario *scenario, size_t signal) {
    const nnl_sensor *sensor = &scenario->sensors[signal];
    return sensor->measured && (sensor->noise > 0 || sensor->resolution > 0 || sensor->delay > 0 ||
                                scenario->sensor_errors[signal].n_parts > 0);
}

static bool is_wanted(const nnl_block *block, size_t lane, size_t signal) {
    const nnl_controller *controller = block->runs[lane].controller;
    bool is_read = block->observer && block->observer->lane == lane;
    for (size_t i = 0; i < controller->n_reads; i++) {
        is_read |= controller->reads[i] == signal;
    }
    return is_read;
}

static void add_channel(nnl_sensors *self, size_t lane, size_t signal) {
    const nnl_block *block = self->block;
    const nnl_scenario *scenario = block->runs[lane].scenario;
    struct nnl_channel *channel =
        NNL_PUSH(block->arena, struct nnl_channel, self->channels, self->n_channels);
    *channel = (struct nnl_channel){
        .lane = lane,
        .index = signal * block->width + lane,
        .sensor = scenario->sensors[signal],
        .rng = nnl_block_stream(block, lane, NNL_STREAM_SENSOR, signal),
    };
    if (scenario->sensor_errors[signal].n_parts > 0) {
        channel->error =
            nnl_player_new(&scenario->sensor_errors[signal], channel->rng, block->arena);
    }
    if (channel->sensor.delay > 0) {
        channel->line = nnl_delay_line_new(channel->sensor.delay, &block->clock, block->arena);
        self->has_delay = true;
    }
}

nnl_sensors *nnl_sensors_new(nnl_block *block) {
    nnl_sensors *self = NNL_NEW(block->arena, nnl_sensors, 1);
    self->block = block;
    nnl_lanes_fill(NNL_LANES, INFINITY, self->next_capture);
    for (size_t signal = 0; signal < block->layout->n_signals; signal++) {
        for (size_t lane = 0; lane < block->count; lane++) {
            if (nnl_sensor_is_imperfect(block->runs[lane].scenario, signal) &&
                is_wanted(block, lane, signal)) {
                add_channel(self, lane, signal);
            }
        }
    }
    block->measured =
        self->n_channels > 0 ? nnl_block_rows(block, block->layout->n_signals) : block->values;
    return self;
}

/* Row k reads what was captured at its time less the delay; before t = 0, the first value. */
void nnl_sensors_capture(nnl_sensors *self, const double *now) {
    const nnl_block *block = self->block;
    nnl_lanes_fill(block->width, INFINITY, self->next_capture);
    for (size_t i = 0; i < self->n_channels; i++) {
        struct nnl_channel *channel = &self->channels[i];
        nnl_delay_line *line = &channel->line;
        while (line->ring && block->running[channel->lane] != 0 &&
               line->n_in <= block->clock.last) {
            const double due = nnl_clock_time(&block->clock, line->n_in) - line->delay;
            if (due > now[channel->lane] + block->clock.slack) {
                self->next_capture[channel->lane] = nnl_min(self->next_capture[channel->lane], due);
                break;
            }
            nnl_delay_line_push(line, block->values[channel->index]);
        }
    }
}

NNL_CLONED void nnl_sensors_read(const nnl_sensors *self) {
    const nnl_block *block = self->block;
    NNL_AT_WIDTH(block->width, nnl_lanes_copy, block->layout->n_signals, block->values,
                 block->measured);
    for (size_t i = 0; i < self->n_channels; i++) {
        struct nnl_channel *channel = &self->channels[i];
        const nnl_sensor *sensor = &channel->sensor;
        double value =
            channel->line.ring ? nnl_delay_line_pop(&channel->line) : block->values[channel->index];
        if (channel->error.signal) {
            value += nnl_player_sample(&channel->error, block->t, block->clock.slack);
        } else if (sensor->noise > 0) {
            value += nnl_rng_gaussian(&channel->rng, sensor->noise);
        }
        if (sensor->resolution > 0) {
            value = sensor->resolution * rint(value / sensor->resolution);
        }
        block->measured[channel->index] = value;
    }
}
