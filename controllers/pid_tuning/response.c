#include "controllers/pid_tuning/response.h"

#include <gsl/gsl_linalg.h>

static constexpr double GRID_STEP = 0.12; /* of the distance to the nearest pole */

/* Solves (z I - A) x = b. */
typedef struct {
    gsl_matrix_complex_view matrix;
    gsl_permutation order;
    double complex *x;
} resolvent;

static resolvent resolvent_new(size_t n, nnl_arena *arena) {
    return (resolvent){gsl_matrix_complex_view_array(NNL_NEW(arena, double, 2 * n * n), n, n),
                       {n, NNL_NEW(arena, size_t, n)},
                       NNL_NEW(arena, double complex, n)};
}

static void factor(resolvent *self, const double *a, double complex z) {
    const size_t n = self->order.size;
    double complex *values = (double complex *)self->matrix.matrix.data;
    for (size_t i = 0; i < n * n; i++) {
        values[i] = (i % (n + 1) == 0 ? z : 0) - a[i];
    }
    int sign = 0;
    gsl_linalg_complex_LU_decomp(&self->matrix.matrix, &self->order, &sign);
}

static void solve(resolvent *self, const double *b, size_t stride) {
    const size_t n = self->order.size;
    for (size_t i = 0; i < n; i++) {
        self->x[i] = b[i * stride];
    }
    gsl_vector_complex_view x = gsl_vector_complex_view_array((double *)self->x, n);
    gsl_linalg_complex_LU_svx(&self->matrix.matrix, &self->order, &x.vector);
}

static double complex project(const resolvent *self, const double *c) {
    double complex sum = 0;
    for (size_t i = 0; i < self->order.size; i++) {
        sum += c[i] * self->x[i];
    }
    return sum;
}

/* A part of a sample is a blend of its two neighbours. */
static double complex delay(double samples, double complex s) {
    const double whole = floor(samples);
    return cexp(-s * whole) * (1 + (samples - whole) * (cexp(-s) - 1));
}

static double delay_between(const nnl_tuning_brief *brief, size_t from, size_t to) {
    const nnl_rig *rig = brief->rig;
    const size_t signal = rig->plant->layout->outputs[brief->loops[to].output];
    return (rig->actuators[brief->loops[from].input].delay + rig->sensors[signal].delay) /
           rig->sample_time;
}

/* At z = exp(s). A sensor reads before the input changes, so feedthrough comes a sample late. */
static void fill_plant(const nnl_tuning_brief *brief, const nnl_linear *sampled, resolvent *work,
                       double complex s, double complex *plant) {
    factor(work, sampled->a.values, cexp(s));
    for (size_t j = 0; j < brief->n_loops; j++) {
        const size_t input = brief->loops[j].input;
        solve(work, sampled->b.values + input, sampled->b.columns);
        for (size_t i = 0; i < brief->n_loops; i++) {
            const size_t output = brief->loops[i].output;
            plant[i * brief->n_loops + j] = (project(work, nnl_row(sampled->c, output)) +
                                             nnl_row(sampled->d, output)[input] * cexp(-s)) *
                                            delay(delay_between(brief, j, i), s);
        }
    }
}

static void fill_setpoint_gains(const nnl_tuning_brief *brief, size_t loop, nnl_response *self) {
    const nnl_reference_model *model = brief->rig->references[brief->loops[loop].output].model;
    const bool has_lag = model && model->filter.order > 0;
    resolvent work = resolvent_new(has_lag ? model->filter.order : 1, brief->arena);
    for (size_t k = 0; k < self->count; k++) {
        self->at[k].setpoint_gains[loop] = 1;
        if (has_lag) {
            factor(&work, model->filter.a, 1 / (1 - self->at[k].change));
            solve(&work, model->filter.b, 1);
            self->at[k].setpoint_gains[loop] =
                cabs((project(&work, model->filter.c) + model->filter.d) / model->filter.gain);
        }
    }
}

static double complex pole_at(nnl_matrix poles, size_t i) {
    return nnl_row(poles, i)[0] + I * nnl_row(poles, i)[1];
}

/* In samples: the run, or more if the plant is too slow for that. */
static double longest_time(const nnl_tuning_brief *brief, nnl_matrix poles) {
    double longest = fmax(100, brief->rig->duration / brief->rig->sample_time);
    for (size_t i = 0; i < brief->n_loops; i++) {
        longest = fmax(longest, 20 * delay_between(brief, i, i));
    }
    for (size_t i = 0; i < poles.rows; i++) {
        const double lag = 1 / cabs(pole_at(poles, i) - 1);
        longest = lag < 1e6 ? fmax(longest, 10 * lag) : longest;
    }
    return longest;
}

/* Close enough near every pole for the phase to be followed from point to point. */
static double step_at(double complex s, nnl_matrix poles) {
    const double complex z = cexp(s);
    double nearest = fmax(cimag(s), 3 * creal(s));
    for (size_t i = 0; i < poles.rows; i++) {
        nearest = fmin(nearest, 4 * cabs(z - pole_at(poles, i)));
    }
    return GRID_STEP * fmax(nearest, creal(s));
}

static bool has_effect(const nnl_response *self, size_t n_loops) {
    for (size_t i = 0; i < n_loops; i++) {
        double sum = 0;
        for (size_t k = 0; k < self->count; k++) {
            sum += cabs(self->at[k].plant[i * (n_loops + 1)]);
        }
        if (sum == 0 || !isfinite(sum)) {
            return false;
        }
    }
    return true;
}

nnl_response nnl_response_of(const nnl_tuning_brief *brief, const nnl_linear *system) {
    nnl_arena *arena = brief->arena;
    const size_t p = brief->n_loops;
    if (!nnl_matrix_is_finite(system->a) || !nnl_matrix_is_finite(system->b)) {
        return (nnl_response){0};
    }
    const nnl_linear sampled = nnl_linear_sampled(system, brief->rig->sample_time, arena);
    const nnl_matrix poles = nnl_matrix_eigenvalues(sampled.a, arena);
    if (!nnl_matrix_is_finite(poles)) {
        return (nnl_response){0};
    }
    nnl_response self = {.slowest = 1 / longest_time(brief, poles)};
    const double growth = 0.02 * self.slowest;
    for (size_t i = 0; i < poles.rows; i++) {
        self.n_unstable += cabs(pole_at(poles, i)) > exp(growth);
    }
    resolvent work = resolvent_new(poles.rows, arena);
    double angle = 0.02 * growth;
    for (bool is_last = false; !is_last;) {
        const double complex s = growth + I * angle;
        nnl_frequency *added = NNL_PUSH(arena, nnl_frequency, self.at, self.count);
        *added = (nnl_frequency){angle, fmin(step_at(s, poles), NNL_PI - angle), 1 - cexp(-s),
                                 NNL_NEW(arena, double complex, p *p), NNL_NEW(arena, double, p)};
        fill_plant(brief, &sampled, &work, s, added->plant);
        is_last = added->width < 1e-12 && angle > 3;
        angle += added->width;
    }
    for (size_t i = 0; i < p; i++) {
        fill_setpoint_gains(brief, i, &self);
    }
    return has_effect(&self, p) ? self : (nnl_response){0};
}

const nnl_frequency *nnl_response_near(const nnl_response *self, double angle) {
    size_t k = 0;
    while (k + 1 < self->count && self->at[k].angle < angle) {
        k++;
    }
    return &self->at[k];
}
