/* The `actuator` and `sensor` sections. */
#include "sim/scenario/sections.h"

static constexpr double MOST_DELAY_SAMPLES = 1e6;

typedef struct {
    const nnl_node *min, *max, *rate, *dead_zone, *delay;
} actuator_keys;

const nnl_param nnl_actuator_params[] = {
    NNL_NODE(actuator_keys, min, 0, "The lowest input; each key takes one value or a map by input"),
    NNL_NODE(actuator_keys, max, 0, "The highest input"),
    NNL_NODE(actuator_keys, rate, 0, "The most that an input moves in a unit of time"),
    NNL_NODE(actuator_keys, dead_zone, 0, "Inputs lose this much of their size, down to 0"),
    NNL_NODE(actuator_keys, delay, 0, "Dead time, which need not be whole samples"),
    {0},
};

typedef struct {
    const nnl_node *noise, *measured, *resolution, *delay;
} sensor_keys;

const nnl_param nnl_sensor_params[] = {
    NNL_NODE(sensor_keys, noise, 0,
             "A standard deviation, or a signal to add; one for all, or a map by name"),
    NNL_NODE(sensor_keys, measured, 0,
             "What controllers may read; default: all states and outputs"),
    NNL_NODE(sensor_keys, resolution, 0, "Readings round to multiples of this"),
    NNL_NODE(sensor_keys, delay, 0, "Dead time, which need not be whole samples"),
    {0},
};

/* A setting for each of `names`, with `fallback` where it is left out. */
typedef struct {
    nnl_names names;
    nnl_arena *arena;
    nnl_error *err;
} spreader;

static nnl_status spread(const spreader *self, const nnl_node *node, const char *what,
                         nnl_range range, double fallback, double **values) {
    *values = NNL_NEW(self->arena, double, self->names.count);
    for (size_t i = 0; i < self->names.count; i++) {
        (*values)[i] = fallback;
    }
    return nnl_read_each_real(node, what, self->names, range, *values, self->arena, self->err);
}

static nnl_status check_delay(const nnl_scenario *self, double delay, nnl_where at,
                              nnl_error *err) {
    const double period = self->clock.period;
    const double samples = delay / period;
    if (samples > MOST_DELAY_SAMPLES) {
        return NNL_FAIL(err, at, "a delay may be at most %.0e samples, not %.3g",
                        MOST_DELAY_SAMPLES, samples);
    }
    if (self->plant.layout.discrete &&
        fabs(samples - round(samples)) * period > self->clock.slack) {
        return NNL_FAIL(err, at,
                        "a discrete plant has no time between samples, so a delay of %g will not "
                        "do; try %g",
                        delay, ceil(samples) * period);
    }
    return NNL_OK;
}

nnl_status nnl_read_actuators(nnl_scenario *self, nnl_arena *arena, nnl_error *err) {
    const nnl_layout *layout = &self->plant.layout;
    const spreader each = {nnl_layout_input_names(layout), arena, err};
    actuator_keys keys;
    double *min = nullptr;
    double *max = nullptr;
    double *rate = nullptr;
    double *dead_zone = nullptr;
    double *delay = nullptr;
    NNL_TRY(
        nnl_params_read(self->keys.actuator, "actuator", nnl_actuator_params, &keys, arena, err));
    NNL_TRY(spread(&each, keys.min, "min", (nnl_range){-INFINITY, DBL_MAX}, -INFINITY, &min));
    NNL_TRY(spread(&each, keys.max, "max", (nnl_range){-DBL_MAX, INFINITY}, INFINITY, &max));
    NNL_TRY(spread(&each, keys.rate, "rate", (nnl_range)NNL_POSITIVE_OR_INFINITE, INFINITY, &rate));
    NNL_TRY(spread(&each, keys.dead_zone, "dead_zone", (nnl_range)NNL_NONNEGATIVE, 0, &dead_zone));
    NNL_TRY(spread(&each, keys.delay, "delay", (nnl_range)NNL_NONNEGATIVE, 0, &delay));
    const nnl_where delay_at =
        keys.delay ? keys.delay->at : nnl_node_where(self->keys.plant, "delay");
    self->actuators = NNL_NEW(arena, nnl_actuator, layout->n_inputs);
    for (size_t i = 0; i < layout->n_inputs; i++) {
        if (min[i] > max[i]) {
            return NNL_FAIL(err, nnl_node_where(self->keys.actuator, "min"),
                            "min (%g) is above max (%g) for %s; swap them", min[i], max[i],
                            layout->inputs[i].name);
        }
        self->actuators[i] =
            (nnl_actuator){min[i], max[i], rate[i], dead_zone[i], delay[i] + self->plant.delay};
        NNL_TRY(check_delay(self, self->actuators[i].delay, delay_at, err));
    }
    return NNL_OK;
}

/* A constant is a standard deviation. Any other signal is the error itself. */
static nnl_status read_noise(nnl_scenario *self, const nnl_node *node, size_t signal,
                             nnl_arena *arena, nnl_error *err) {
    const nnl_signal_use use = {&self->clock, self->plant.layout.signals[signal].name, 0, true};
    nnl_signal *error = &self->sensor_errors[signal];
    NNL_TRY(nnl_signal_read(node, use, error, arena, err));
    if (node->kind == NNL_SCALAR && !error->is_curved && error->range.low == error->range.high) {
        *error = (nnl_signal){0};
        return nnl_read_real(node, "noise", (nnl_range)NNL_NONNEGATIVE,
                             &self->sensors[signal].noise, arena, err);
    }
    self->sensors[signal].noise = (error->range.high - error->range.low) / 6;
    return NNL_OK;
}

nnl_status nnl_read_sensors(nnl_scenario *self, nnl_arena *arena, nnl_error *err) {
    const nnl_layout *layout = &self->plant.layout;
    const spreader each = {nnl_layout_exposed_names(layout, arena), arena, err};
    sensor_keys keys;
    const nnl_node **noise = nullptr;
    double *resolution = nullptr;
    double *delay = nullptr;
    size_t *measured = nullptr;
    size_t n_measured = 0;
    NNL_TRY(nnl_params_read(self->keys.sensor, "sensor", nnl_sensor_params, &keys, arena, err));
    NNL_TRY(nnl_read_each(keys.noise, "noise", each.names, &noise, arena, err));
    NNL_TRY(
        spread(&each, keys.resolution, "resolution", (nnl_range)NNL_NONNEGATIVE, 0, &resolution));
    NNL_TRY(spread(&each, keys.delay, "delay", (nnl_range)NNL_NONNEGATIVE, 0, &delay));
    NNL_TRY(nnl_read_selection(keys.measured, "measured", each.names, &measured, &n_measured, arena,
                               err));
    self->sensors = NNL_NEW(arena, nnl_sensor, layout->n_signals);
    self->sensor_errors = NNL_NEW(arena, nnl_signal, layout->n_signals);
    for (size_t i = 0; i < n_measured; i++) {
        self->sensors[measured[i]].measured = true;
    }
    for (size_t i = 0; i < layout->n_signals; i++) {
        nnl_sensor *sensor = &self->sensors[i];
        sensor->measured |= !keys.measured && nnl_name_at(each.names, i);
        sensor->resolution = resolution[i];
        sensor->delay = delay[i];
        NNL_TRY(check_delay(self, delay[i], nnl_node_where(self->keys.sensor, "delay"), err));
        if (noise[i]) {
            NNL_TRY(read_noise(self, noise[i], i, arena, err));
        }
    }
    return NNL_OK;
}
