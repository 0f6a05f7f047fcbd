#include "controllers/nn_mrac/plant.h"

#include "controllers/nn_mrac/algebra.h"
#include "core/system/equilibrium.h"

enum { MOST_STATES = 30, MOST_DELAY_SECTIONS = 4, LONGEST_HORIZON = 20000, USUAL_HORIZON = 20 };

double nnl_mrac_plant_noise(const nnl_mrac_plant *plant, size_t signal) {
    const nnl_sensor *sensor = &plant->task->rig->sensors[signal];
    return hypot(sensor->noise, sensor->resolution / sqrt(12));
}

double nnl_mrac_plant_headroom(const nnl_mrac_plant *plant, size_t input) {
    const nnl_actuator *actuator = &plant->task->rig->actuators[input];
    const double centre = plant->centre.inputs[input];
    const double span = actuator->max - actuator->min;
    const double nearest = fmin(actuator->max - centre, centre - actuator->min);
    const double room = isfinite(span) ? fmax(nearest, span / 4) : nearest;
    return room > 0 ? room / plant->u_unit[input] : INFINITY;
}

double nnl_mrac_plant_input_gain(const nnl_mrac_plant *plant) {
    nnl_arena *arena = plant->task->arena;
    nnl_matrix row = plant->physical.c;
    for (size_t i = 1; i < plant->degree; i++) {
        row = TIMES(row, plant->physical.a);
    }
    return TIMES(row, plant->physical.b).values[0];
}

static nnl_mrac_reach reach_of(const nnl_linear *system, double horizon, nnl_arena *arena) {
    const size_t n = system->a.rows;
    const size_t m = system->b.columns;
    const nnl_mrac_reach reach = {NNL_NEW(arena, double, m), NNL_NEW(arena, double, n)};
    const size_t samples = (size_t)ceil(horizon - 1e-6);
    for (size_t input = 0; input < m; input++) {
        double *x = NNL_NEW(arena, double, 3 * n);
        double *next = x + n;
        double *peaks = next + n;
        double peak = 0;
        for (size_t k = 0; k < samples && peak < 1e30; k++) {
            for (size_t i = 0; i < n; i++) {
                next[i] = nnl_dot(n, nnl_row(system->a, i), x) + nnl_row(system->b, i)[input];
            }
            for (size_t i = 0; i < n; i++) {
                x[i] = next[i];
                peaks[i] = fmax(peaks[i], fabs(x[i]));
            }
            for (size_t i = 0; i < system->c.rows; i++) {
                peak = fmax(peak, fabs(nnl_dot(n, nnl_row(system->c, i), x)));
            }
        }
        reach.inputs[input] = 1 / peak;
        for (size_t i = 0; i < n; i++) {
            reach.states[i] = fmax(reach.states[i], peaks[i] / peak);
        }
    }
    for (size_t i = 0; i < n; i++) {
        reach.states[i] = reach.states[i] > 0 ? reach.states[i] : 1;
    }
    return reach;
}

nnl_mrac_reach nnl_mrac_plant_reach(const nnl_mrac_plant *plant, double horizon) {
    const double least = plant->physical.discrete ? (double)plant->degree : 1;
    return reach_of(&plant->undelayed, fmax(horizon, least), plant->task->arena);
}

/* Sections of d samples each: (a z + 1) / (z + a) with a = (1 - d) / (1 + d), which is exact for
 * d = 1, or a straight line between two samples for d below 1. */
nnl_linear nnl_mrac_plant_delayed(const nnl_mrac_plant *plant, nnl_linear system) {
    nnl_arena *arena = plant->task->arena;
    const size_t m = plant->task->layout->n_inputs;
    const size_t sections = (size_t)fmin(ceil(plant->delay - 1e-6), MOST_DELAY_SECTIONS);
    for (size_t section = 0; section < sections * m; section++) {
        const double d = plant->delay / (double)sections;
        const double pole = d > 1 ? (d - 1) / (d + 1) : 0;
        const double through = d > 1 ? -pole : 1 - d;
        const size_t input = section % m;
        const size_t n = system.a.rows;
        system.a = BLOCKS(system.a, SCALED(pole, IDENTITY(1)));
        system.b = ABOVE(system.b, ZEROS(1, system.b.columns));
        system.c = BESIDE(system.c, ZEROS(system.c.rows, 1));
        for (size_t i = 0; i < n; i++) {
            nnl_row(system.a, i)[n] = (1 - through) * nnl_row(system.b, i)[input];
            nnl_row(system.b, i)[input] *= through;
        }
        nnl_row(system.b, n)[input] = 1 - pole;
    }
    return system;
}

static bool has_slopes(const nnl_linear *system) {
    return nnl_matrix_is_finite(system->a) && nnl_matrix_is_finite(system->b) &&
           nnl_matrix_is_finite(system->c) && nnl_matrix_size(system->b) > 0;
}

/* The equilibrium in the middle of the references, or failing that the operating point. */
static void linearise(nnl_mrac_plant *self, bool at_operating_point) {
    const nnl_rig *rig = self->task->rig;
    const nnl_layout *layout = self->task->layout;
    nnl_arena *arena = self->task->arena;
    double *fixed = NNL_NEW(arena, double, layout->n_signals + layout->n_inputs);
    nnl_range *ranges = NNL_NEW(arena, nnl_range, layout->n_inputs);
    self->centre = nnl_point_copy(layout, rig->plant->operating_point, arena);
    for (size_t i = 0; i < layout->n_signals + layout->n_inputs; i++) {
        fixed[i] = NAN;
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        ranges[i] = (nnl_range){rig->actuators[i].min, rig->actuators[i].max};
    }
    bool is_there = rig->plant->at_rest;
    for (size_t i = 0; i < layout->n_outputs; i++) {
        const nnl_reference_info *reference = &rig->references[i];
        const double gain = reference->model ? reference->model->filter.gain : 1;
        const double y0 = self->centre.signals[layout->outputs[i]];
        fixed[layout->outputs[i]] = gain * (reference->range.low + reference->range.high) / 2;
        is_there &= fabs(y0 - fixed[layout->outputs[i]]) <= self->y_unit[i] / 4;
    }
    for (size_t i = 0; !rig->plant->at_rest && i < layout->n_signals; i++) {
        /* NOLINTNEXTLINE(*NullDereference): the caller has made the centre */
        self->centre.signals[i] = rig->initial[i];
    }
    if (!at_operating_point && !is_there &&
        nnl_equilibrium_find(rig->plant, fixed, ranges, self->centre, arena)) {
        self->physical = nnl_nominal_linearise(rig->plant, self->centre, arena);
        if (has_slopes(&self->physical)) {
            return;
        }
    }
    self->centre = rig->plant->operating_point;
    self->physical = nnl_nominal_linearise(rig->plant, self->centre, arena);
}

/* Where an output is only to be held, its limits, noise or level suggest how far it will stray. */
static void measure_outputs(nnl_mrac_plant *self) {
    const nnl_rig *rig = self->task->rig;
    for (size_t i = 0; i < self->task->layout->n_outputs; i++) {
        const size_t signal = self->task->layout->outputs[i];
        const nnl_reference_info *reference = &rig->references[i];
        const double gain = reference->model ? reference->model->filter.gain : 1;
        const double ends[] = {gain * reference->range.low, gain * reference->range.high};
        const double low = fmin(rig->initial[signal], fmin(ends[0], ends[1]));
        const double high = fmax(rig->initial[signal], fmax(ends[0], ends[1]));
        const double noise = nnl_mrac_plant_noise(self, signal);
        const double guesses[] = {high - low > 1e-9 * fabs(high) ? fmax(high - low, 20 * noise) : 0,
                                  (rig->limits[signal].high - rig->limits[signal].low) / 4,
                                  200 * noise, fabs(high) / 10, 1};
        size_t first = 0;
        while (!(guesses[first] > 0 && isfinite(guesses[first]))) {
            first++;
        }
        self->y_unit[i] = guesses[first];
        self->middle[i] = (low + high) / 2;
    }
}

/* The samples that a step takes to come 63% of the way. */
static double horizon_of(const nnl_filter *model) {
    double state[NNL_FILTER_MOST_ORDER] = {0};
    size_t k = 0;
    for (; k < LONGEST_HORIZON && nnl_filter_output(model, state, 1) / model->gain < 0.63; k++) {
        nnl_filter_advance(model, state, 1);
    }
    return fmax((double)k, 1);
}

static void measure_times(nnl_mrac_plant *self) {
    const nnl_rig *rig = self->task->rig;
    double sensing = 0;
    double acting = 0;
    for (size_t i = 0; i < self->task->layout->n_outputs; i++) {
        if (rig->references[i].model) {
            const double horizon = horizon_of(&rig->references[i].model->filter);
            self->model_horizon =
                self->model_horizon > 0 ? fmin(horizon, self->model_horizon) : horizon;
        }
        sensing = fmax(sensing, rig->sensors[self->task->layout->outputs[i]].delay);
    }
    for (size_t i = 0; i < self->task->layout->n_inputs; i++) {
        acting = fmax(acting, rig->actuators[i].delay);
    }
    self->delay = (sensing + acting) / rig->sample_time;
    self->longest = nnl_clamp(rig->duration / rig->sample_time, 1000, LONGEST_HORIZON);
}

static nnl_status find_chains(nnl_mrac_plant *self, nnl_error *err) {
    const nnl_design *task = self->task;
    nnl_arena *arena = task->arena;
    const nnl_linear *system = &self->physical;
    const size_t n = system->a.rows;
    for (size_t i = 0; i < system->c.rows; i++) {
        const char *name = nnl_layout_output(task->layout, i)->name;
        if (nnl_matrix_size(ROWS(system->d, i, 1)) != 0) {
            return NNL_FAIL(err, task->node->at,
                            "nn_mrac needs a lag between input and output, but %s follows the "
                            "input at once; add the sensor's or actuator's lag, or use nn_pid",
                            name);
        }
        nnl_matrix row = ROWS(system->c, i, 1);
        size_t degree = 0;
        for (bool is_reached = false; !is_reached; row = TIMES(row, system->a)) {
            if (++degree > n) {
                return NNL_FAIL(err, task->node->at,
                                "no input moves %s at the operating point, so nn_mrac cannot tell "
                                "which way to push; give another plant.operating_point",
                                name);
            }
            for (size_t j = 0; j < n; j++) {
                self->in_chain[j] |= row.values[j] != 0;
            }
            is_reached = nnl_matrix_size(TIMES(row, system->b)) != 0;
        }
        self->degree = degree > self->degree ? degree : self->degree;
    }
    return NNL_OK;
}

static nnl_status scale(nnl_mrac_plant *self, nnl_error *err) {
    const nnl_design *task = self->task;
    nnl_arena *arena = task->arena;
    const size_t n = task->layout->n_states;
    const size_t m = task->layout->n_inputs;
    nnl_linear system = self->physical;
    system.c = TIMES(DIAGONAL(system.c.rows, self->y_unit, -1), system.c);
    const nnl_linear sampled = nnl_linear_sampled(&system, task->rig->sample_time, arena);
    const double horizon = self->model_horizon > 0 ? self->model_horizon : USUAL_HORIZON;
    const nnl_mrac_reach reach = reach_of(&sampled, fmax(horizon, (double)self->degree), arena);
    for (size_t i = 0; i < m; i++) {
        if (!isnormal(reach.inputs[i])) {
            return NNL_FAIL(err, task->node->at,
                            "%s moves no output at the operating point, so nn_mrac cannot use it; "
                            "make it a parameter, or give another plant.operating_point",
                            task->layout->inputs[i].name);
        }
    }
    self->x_unit = reach.states;
    self->u_unit = reach.inputs;
    system.a = TIMES(DIAGONAL(n, self->x_unit, -1), TIMES(system.a, DIAGONAL(n, self->x_unit, 1)));
    system.b = TIMES(DIAGONAL(n, self->x_unit, -1), TIMES(system.b, DIAGONAL(m, self->u_unit, 1)));
    system.c = TIMES(system.c, DIAGONAL(n, self->x_unit, 1));
    self->scaled = system;
    self->undelayed = nnl_linear_sampled(&system, task->rig->sample_time, arena);
    self->sampled = nnl_mrac_plant_delayed(self, self->undelayed);

    /* At rest, each section of the dead time holds its input. */
    const nnl_matrix rest = nnl_linear_equilibria(&system, arena);
    self->equilibria = rest;
    while (self->equilibria.rows < self->sampled.a.rows + m) {
        self->equilibria = ABOVE(self->equilibria, ROWS(rest, n, m));
    }
    if (!(nnl_matrix_size(TIMES(system.c, ROWS(rest, 0, n))) > 1e-3)) {
        return NNL_FAIL(err, task->node->at,
                        "no steady input holds %s away from its operating point, so nn_mrac has "
                        "nothing to follow; choose another output, or use lqr",
                        nnl_layout_output(task->layout, 0)->name);
    }
    return NNL_OK;
}

/* Dry friction is steep at rest and flat beyond. Where a state's damping over its usual move is a
 * small part of its slope at rest, the former stands for the plant. True if any slope changed. */
static bool soften_kinks(nnl_mrac_plant *self) {
    const nnl_layout *layout = self->task->layout;
    const nnl_nominal *nominal = self->task->rig->plant;
    nnl_arena *arena = self->task->arena;
    double *above = NNL_NEW(arena, double, layout->n_signals);
    double *below = NNL_NEW(arena, double, layout->n_signals);
    bool has_changed = false;
    for (size_t i = 0; !layout->discrete && i < layout->n_states; i++) {
        const nnl_point point = nnl_point_copy(layout, self->centre, arena);
        point.signals[i] += self->x_unit[i] / 2;
        nominal->evaluate(nominal->self, point.signals, point.inputs, above);
        point.signals[i] -= self->x_unit[i];
        nominal->evaluate(nominal->self, point.signals, point.inputs, below);
        const double secant = (above[i] - below[i]) / self->x_unit[i];
        double *slope = &nnl_row(self->physical.a, i)[i];
        if (fabs(secant) < -*slope / 5) {
            *slope = secant;
            has_changed = true;
        }
    }
    return has_changed;
}

nnl_status nnl_mrac_plant_read(const nnl_design *task, bool at_operating_point, double input_gain,
                               nnl_mrac_plant *plant, nnl_error *err) {
    const nnl_layout *layout = task->layout;
    nnl_arena *arena = task->arena;
    if (layout->n_states > MOST_STATES) {
        return NNL_FAIL(err, task->node->at,
                        "nn_mrac is designed for at most %d states; use nn_pid or lqr",
                        MOST_STATES);
    }
    *plant = (nnl_mrac_plant){
        .task = task,
        .middle = NNL_NEW(arena, double, layout->n_outputs),
        .y_unit = NNL_NEW(arena, double, layout->n_outputs),
        .in_chain = NNL_NEW(arena, bool, layout->n_states),
    };
    measure_outputs(plant);
    measure_times(plant);
    linearise(plant, at_operating_point);
    if (!has_slopes(&plant->physical)) {
        return NNL_FAIL(err, task->node->at,
                        "nn_mrac needs the plant's slopes, and at the operating point they are "
                        "infinite or the input has no effect; give another plant.operating_point, "
                        "as in {%s: 1}",
                        nnl_layout_output(layout, 0)->name);
    }
    NNL_TRY(find_chains(plant, err));
    if (!isnan(input_gain)) {
        plant->physical.b =
            SCALED(input_gain / nnl_mrac_plant_input_gain(plant), plant->physical.b);
    }
    NNL_TRY(scale(plant, err));
    return !at_operating_point && soften_kinks(plant) ? scale(plant, err) : NNL_OK;
}
