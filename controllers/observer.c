#include "controllers/observer.h"

#include "controllers/model/pace.h"
#include "controllers/part.h"
#include "controllers/step/observer.h"
#include "core/math/riccati.h"
#include "core/text.h"

enum { LONGEST_DELAY = 10000, SIZING_SAMPLES = 20 };

static constexpr double INPUT_DOUBT = 0.02; /* of an input's reach, on each sample */
static constexpr double STATE_DOUBT = 0.1;  /* of what that doubt does to a state */
static constexpr double LOAD_DOUBT = 0.1;   /* of that doubt, for a load's move in a sample */
static constexpr double LEAST_NOISE = 0.01; /* likewise, for a sensor that has none */

typedef struct {
    const nnl_design *task;
    size_t *signals; /* the measured ones, and then those to estimate */
    size_t n_measured, n_signals;
    nnl_linear system; /* sampled, with a row of C for each of those signals */
    double *doubts;    /* of each input, and then of each state */
} builder;

static void list_signals(builder *self, nnl_observer_law *law) {
    const nnl_design *task = self->task;
    const nnl_controller *made = task->made;
    for (size_t i = 0; i < task->layout->n_signals; i++) {
        if (task->rig->sensors[i].measured) {
            *NNL_PUSH(task->arena, size_t, self->signals, self->n_signals) = i;
        }
    }
    self->n_measured = self->n_signals;
    for (int shown = 1; shown >= 0; shown--) {
        for (size_t i = 0; i < made->n_reads; i++) {
            const size_t signal = made->reads[i];
            if (!task->rig->sensors[signal].measured &&
                nnl_layout_is_exposed(task->layout, signal) == shown) {
                *NNL_PUSH(task->arena, size_t, self->signals, self->n_signals) = signal;
                law->n_shown += (size_t)shown;
            }
        }
    }
    size_t *sources = NNL_NEW(task->arena, size_t, made->n_reads);
    for (size_t i = 0; i < made->n_reads * self->n_signals; i++) {
        if (self->signals[i % self->n_signals] == made->reads[i / self->n_signals]) {
            sources[i / self->n_signals] = i % self->n_signals;
        }
    }
    law->sources = sources;
}

static nnl_status linearise(builder *self, nnl_error *err) {
    const nnl_design *task = self->task;
    const nnl_rig *rig = task->rig;
    nnl_linear plain;
    NNL_TRY(nnl_design_linearise(task, &plain, err));
    plain = nnl_linear_sampled(&plain, rig->sample_time, task->arena);
    nnl_layout layout = *task->layout;
    nnl_nominal plant = *rig->plant;
    layout.outputs = self->signals;
    layout.n_outputs = self->n_signals;
    plant.layout = &layout;
    const nnl_linear all = nnl_nominal_linearise(&plant, plant.operating_point, task->arena);
    self->system = (nnl_linear){plain.a, plain.b, all.c, all.d, true};

    const size_t m = layout.n_inputs;
    const double *reaches =
        nnl_input_reaches(rig, &plain, nnl_working_spans(rig, task->arena), nullptr, task->arena);
    self->doubts = NNL_NEW(task->arena, double, m + layout.n_states);
    for (size_t j = 0; j < m; j++) {
        self->doubts[j] = INPUT_DOUBT * task->made->keys.observer * reaches[j];
    }
    /* A state's size is what doubtful inputs do to it, before an unstable mode takes over. */
    const double shrink = 1 / fmax(1, nnl_matrix_radius(plain.a, task->arena));
    nnl_matrix moved =
        nnl_matrix_product(plain.b, nnl_matrix_diagonal(self->doubts, m, task->arena), task->arena);
    for (size_t k = 0; k < SIZING_SAMPLES + layout.n_states; k++) {
        for (size_t i = 0; i < layout.n_states * m; i++) {
            self->doubts[m + i / m] = fmax(self->doubts[m + i / m], fabs(moved.values[i]));
        }
        moved =
            nnl_matrix_scaled(shrink, nnl_matrix_product(plain.a, moved, task->arena), task->arena);
    }
    for (size_t i = m; i < m + layout.n_states; i++) {
        self->doubts[i] = self->doubts[i] > 0 ? self->doubts[i] : INPUT_DOUBT;
    }
    return NNL_OK;
}

static nnl_matrix times_own_transpose(nnl_matrix a, nnl_arena *arena) {
    return nnl_matrix_product(a, nnl_matrix_transpose(a, arena), arena);
}

/* P C' (C P C' + R)^-1 */
static nnl_matrix gain_for(nnl_matrix p, nnl_matrix c, nnl_matrix r, nnl_arena *arena) {
    const nnl_matrix seen = nnl_matrix_product(c, p, arena);
    const nnl_matrix spread = nnl_matrix_sum(
        r, 1, nnl_matrix_product(seen, nnl_matrix_transpose(c, arena), arena), arena);
    return nnl_matrix_transpose(nnl_matrix_solve(spread, seen, arena), arena);
}

/* Designs the filter with a load along each column of `loads`, in states that are divided by their
 * doubts. False unless its errors die away. */
static bool design_filter(const builder *self, nnl_matrix loads, nnl_observer_law *law) {
    nnl_arena *arena = self->task->arena;
    const size_t n = self->system.a.rows;
    const size_t m = self->system.b.columns;
    const size_t size = n + loads.columns;
    const nnl_matrix sizes = nnl_matrix_diagonal(self->doubts + m, n, arena);
    const nnl_matrix b = nnl_matrix_solve(sizes, self->system.b, arena);
    const nnl_matrix advance = nnl_matrix_new(size, size + m, arena);
    const nnl_matrix outputs = nnl_matrix_new(self->n_signals, size + m, arena);
    nnl_matrix_place(advance, 0, 0, nnl_matrix_identity(size, arena));
    nnl_matrix_place(
        advance, 0, 0,
        nnl_matrix_solve(sizes, nnl_matrix_product(self->system.a, sizes, arena), arena));
    nnl_matrix_place(advance, 0, n, loads);
    nnl_matrix_place(advance, 0, size, b);
    nnl_matrix_place(outputs, 0, 0, nnl_matrix_product(self->system.c, sizes, arena));
    nnl_matrix_place(outputs, 0, size, self->system.d);

    const nnl_matrix a = nnl_matrix_block(advance, 0, 0, size, size, arena);
    const nnl_matrix c = nnl_matrix_block(outputs, 0, 0, self->n_measured, size, arena);
    const nnl_matrix q = nnl_matrix_new(size, size, arena);
    const nnl_matrix r = nnl_matrix_new(c.rows, c.rows, arena);
    const nnl_matrix first = nnl_matrix_new(size, size, arena);
    nnl_matrix_place(
        q, 0, 0,
        times_own_transpose(
            nnl_matrix_product(b, nnl_matrix_diagonal(self->doubts, m, arena), arena), arena));
    for (size_t i = 0; i < size; i++) {
        nnl_row(q, i)[i] +=
            i < n ? STATE_DOUBT * STATE_DOUBT / SIZING_SAMPLES : LOAD_DOUBT * LOAD_DOUBT;
        nnl_row(first, i)[i] = i < n ? 1e8 : 0;
    }
    for (size_t i = 0; i < c.rows; i++) {
        const double least = LEAST_NOISE / self->task->made->keys.observer *
                             sqrt(nnl_dot(size, nnl_row(c, i), nnl_row(c, i)));
        const double noise =
            hypot(nnl_sensor_deviation(&self->task->rig->sensors[self->signals[i]]), least);
        nnl_row(r, i)[i] = noise > 0 ? noise * noise : 1;
    }
    /* The filter is the regulator of the transposed system, and its covariance that one's cost. */
    const nnl_matrix at = nnl_matrix_transpose(a, arena);
    const nnl_matrix ct = nnl_matrix_transpose(c, arena);
    const nnl_matrix k = nnl_lqr_gain(at, ct, q, r, arena);
    if (!nnl_matrix_is_finite(k)) {
        return false;
    }
    const nnl_matrix loop = nnl_matrix_sum(at, -1, nnl_matrix_product(ct, k, arena), arena);
    const nnl_matrix fed = nnl_matrix_triple(nnl_matrix_transpose(k, arena), r, k, arena);
    const nnl_matrix gain =
        gain_for(nnl_lyapunov_discrete(loop, nnl_matrix_sum(q, 1, fed, arena), arena), c, r, arena);
    if (!nnl_matrix_is_finite(gain) || !(nnl_matrix_radius(loop, arena) < 1 - 1e-7)) {
        return false;
    }
    const nnl_matrix first_gain = gain_for(first, c, r, arena);
    law->n_states = size;
    law->advance = advance.values;
    law->outputs = outputs.values;
    law->gain = gain.values;
    law->first_gain = nnl_matrix_is_finite(first_gain) ? first_gain.values : gain.values;
    return true;
}

/* As many loads as the sensors can tell apart: on the inputs first, and then on the equations of
 * the states that are not measured. */
static void add_loads(const builder *self, nnl_observer_law *law) {
    nnl_arena *arena = self->task->arena;
    const size_t n = self->system.a.rows;
    const size_t m = self->system.b.columns;
    nnl_matrix loads = nnl_matrix_new(n, 0, arena);
    for (size_t j = 0; j < m + n && j < m + SIZING_SAMPLES && loads.columns < self->n_measured;
         j++) {
        const nnl_matrix more = nnl_matrix_new(n, loads.columns + 1, arena);
        nnl_matrix_place(more, 0, 0, loads);
        for (size_t i = 0; i < n; i++) {
            nnl_row(more, i)[loads.columns] =
                j < m ? nnl_row(self->system.b, i)[j] * self->doubts[j] / self->doubts[m + i]
                      : i == j - m;
        }
        if ((j < m || !self->task->rig->sensors[j - m].measured) &&
            design_filter(self, more, law)) {
            loads = more;
        }
    }
}

/* The estimates are as late as the earliest sensor. */
static void set_centres_and_delays(const builder *self, nnl_observer_law *law) {
    const nnl_rig *rig = self->task->rig;
    double *centres = NNL_NEW(self->task->arena, double, self->n_signals + law->n_inputs);
    size_t *delays = NNL_NEW(self->task->arena, size_t, law->n_inputs);
    double earliest = INFINITY;
    for (size_t i = 0; i < self->n_signals; i++) {
        centres[i] = rig->plant->operating_point.signals[self->signals[i]];
        earliest =
            i < self->n_measured ? fmin(earliest, rig->sensors[self->signals[i]].delay) : earliest;
    }
    for (size_t i = 0; i < law->n_inputs; i++) {
        centres[self->n_signals + i] = rig->plant->operating_point.inputs[i];
        delays[i] = (size_t)fmin(round((rig->actuators[i].delay + earliest) / rig->sample_time),
                                 LONGEST_DELAY);
        law->longest_delay = delays[i] > law->longest_delay ? delays[i] : law->longest_delay;
    }
    law->centres = centres;
    law->delays = delays;
}

static void install(const builder *self, const nnl_observer_law *law) {
    const nnl_design *task = self->task;
    nnl_controller *made = task->made;
    const char *names = nullptr;
    for (size_t i = 0; i < law->n_shown; i++) {
        const nnl_variable_info *info = &task->layout->signals[self->signals[self->n_measured + i]];
        nnl_design_signal(task, nnl_format(task->arena, "%s_estimate", info->name), info->unit);
        names = nnl_join(task->arena, names, ", ", info->name);
    }
    nnl_design_note(task,
                    nnl_format(task->arena, "an observer on the linearised plant estimates %s",
                               names ? names : "its hidden states"));
    made->law = &nnl_observed_law;
    made->constants = NNL_COPY(task->arena, nnl_observer_law, law, 1);
    made->reads = self->signals;
    made->n_reads = self->n_measured;
}

nnl_status nnl_observer_add(const nnl_design *task, nnl_error *err) {
    const nnl_controller *made = task->made;
    builder self = {.task = task};
    nnl_observer_law law = {
        .law = made->law,
        .constants = made->constants,
        .n_reads = made->n_reads,
        .n_signals = made->n_signals,
        .n_inputs = task->layout->n_inputs,
    };
    list_signals(&self, &law);
    law.n_measured = self.n_measured;
    law.n_estimates = self.n_signals - self.n_measured;
    if (law.n_estimates == 0) {
        return NNL_OK;
    }
    const char *missing = task->layout->signals[self.signals[self.n_measured]].name;
    if (linearise(&self, err) != NNL_OK) {
        nnl_error_append(err, "; or measure '%s', so that it needs no observer", missing);
        return NNL_BAD_INPUT;
    }
    if (self.n_measured == 0 ||
        !design_filter(&self, nnl_matrix_new(task->layout->n_states, 0, task->arena), &law)) {
        return NNL_FAIL(
            err, task->node->at,
            "%s needs '%s', which is not measured, and no observer can estimate it, as a "
            "mode that is not stable shows in no sensor; add to sensor.measured",
            made->type->info.name, missing);
    }
    add_loads(&self, &law);
    set_centres_and_delays(&self, &law);
    law.memory_at = nnl_design_reserve(task, nnl_observer_reals(&law) * sizeof(nnl_real));
    install(&self, &law);
    return NNL_OK;
}
