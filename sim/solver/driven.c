#include "sim/solver/driven.h"

#include "sim/solver/lockstep.h"
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <string.h>

enum { STEPS_BETWEEN_LOOKS = 64 };

/* GSL's time runs from 0 in each stretch, so that very short steps after an edge can be told apart.
 */
struct nnl_driven {
    gsl_odeiv2_system system;
    gsl_odeiv2_control control;
    gsl_odeiv2_driver driver;
    const nnl_accuracy *accuracy;
    nnl_probe *probe;
    double from, span, elapsed;
    size_t attempts;
    bool has_fault, is_implicit;
    double *later, *factors;
    size_t *pivots;
};

static size_t index_of(const nnl_driven *self, size_t state) {
    return state * self->accuracy->width + self->probe->lane;
}

static int rates(double t, const double x[], double dx[], void *context) {
    const nnl_driven *self = context;
    nnl_probe_rates(self->probe, self->from + t, x, dx);
    return GSL_SUCCESS;
}

static int jacobian(double t, const double x[], double *by_state, double by_time[], void *context) {
    nnl_driven *self = context;
    self->is_implicit = true;
    const size_t n = self->system.dimension;
    const double now = self->from + t;
    const double then = now + nnl_max(1e-7 * self->span, 1e-13 * now);
    nnl_probe_rates(self->probe, then, x, self->later);
    nnl_probe_rates(self->probe, now, x, by_time);
    nnl_probe_linearise(self->probe, now, x);
    for (size_t i = 0; i < n; i++) {
        by_time[i] = (self->later[i] - by_time[i]) / (then - now);
        memcpy(by_state + i * n, nnl_row(self->probe->slopes, i), n * sizeof *by_state);
    }
    return GSL_SUCCESS;
}

static int error_level(void *context, double x, double rate, double h, size_t state,
                       double *level) {
    const nnl_driven *self = context;
    const size_t index = index_of(self, state);
    (void)rate;
    *level =
        nnl_accuracy_allowed(self->accuracy, index, nnl_accuracy_size(self->accuracy, index, x), h);
    return GSL_SUCCESS;
}

static bool allows_going_on(nnl_driven *self, const double *after, const double *error, double h) {
    const nnl_attempt attempt = {
        .lane = self->probe->lane,
        .stride = 1,
        .before = self->driver.e->y0,
        .after = after,
        .error = error,
        .t = self->from + self->elapsed,
        .h = h,
        .number = ++self->attempts,
        .is_shortest = h <= 1.1 * NNL_SHORTEST_STEP * self->span,
    };
    self->has_fault = !nnl_accuracy_allows_going_on(self->accuracy, &attempt);
    return !self->has_fault;
}

/* No size of step will do. Blames the state that moves fastest for its scale. */
static void give_up(nnl_driven *self, const double *x) {
    const size_t n = self->system.dimension;
    nnl_fault *fault = &self->accuracy->faults[self->probe->lane];
    *fault = (nnl_fault){.t = self->from + self->elapsed};
    nnl_probe_rates(self->probe, fault->t, x, self->later);
    double fastest = 0;
    for (size_t i = 0; i < n && !isnan(fastest); i++) {
        const double pace =
            fabs(self->later[i]) / (self->accuracy->scale[index_of(self, i)] + DBL_MIN);
        fault->state = pace <= fastest ? fault->state : i;
        fastest = nnl_max(fastest, pace);
    }
    fault->kind = isnan(fastest) ? NNL_FAULT_UNDEFINED : NNL_FAULT_ESCAPES;
    self->has_fault = true;
}

/* An implicit step can cross a pole, as of x' = x^2, and find no error in it. It has outrun a
 * growing mode when the determinant of I - h J has turned negative. */
static bool outruns_growth(const nnl_driven *self, double h) {
    const size_t n = self->system.dimension;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            self->factors[i * n + j] = (i == j) - h * nnl_row(self->probe->slopes, i)[j];
        }
    }
    gsl_matrix_view factors = gsl_matrix_view_array(self->factors, n, n);
    gsl_permutation order = {n, self->pivots};
    int sign = 0;
    gsl_linalg_LU_decomp(&factors.matrix, &order, &sign);
    return gsl_linalg_LU_sgndet(&factors.matrix, sign) <= 0;
}

/* GSL's own controls let a NaN pass, and know only one absolute tolerance for the whole run. */
static int adjust(void *context, size_t n, unsigned int order, const double x[],
                  const double error[], const double rate[], double *h) {
    nnl_driven *self = context;
    const double shortest = NNL_SHORTEST_STEP * self->span;
    (void)rate;
    double ratio = 0;
    for (size_t i = 0; i < n; i++) {
        ratio = nnl_max(ratio, nnl_accuracy_ratio(self->accuracy, index_of(self, i),
                                                  x[i] - self->driver.e->y0[i], error[i], *h));
    }
    if (self->is_implicit && outruns_growth(self, *h)) {
        if (*h <= 1.1 * shortest) {
            give_up(self, self->driver.e->y0);
            return GSL_ODEIV_HADJ_NIL;
        }
        ratio = INFINITY;
    }
    if (!allows_going_on(self, x, error, *h) || (ratio > 1 && *h <= 1.1 * shortest)) {
        return GSL_ODEIV_HADJ_NIL;
    }
    const double factor = nnl_clamp(0.9 * pow(ratio, -1.0 / (order + (ratio < 1))), 0.2, 5);
    if (ratio > 1) {
        *h = nnl_max(*h * factor, shortest);
        return GSL_ODEIV_HADJ_DEC;
    }
    /* Multistep methods pay for each change of step, so a small gain is not worth one. */
    *h *= ratio < 0.5 ? nnl_max(factor, 1) : 1;
    return ratio < 0.5 ? GSL_ODEIV_HADJ_INC : GSL_ODEIV_HADJ_NIL;
}

static const gsl_odeiv2_control_type control_type = {
    .name = "nnloop", .hadjust = adjust, .errlevel = error_level};

static void release_evolve(void *evolve) {
    gsl_odeiv2_evolve_free(evolve);
}

nnl_driven *nnl_driven_new(const gsl_odeiv2_step_type *type, const nnl_accuracy *accuracy,
                           nnl_probe *probe, nnl_arena *arena) {
    nnl_driven *self = NNL_NEW(arena, nnl_driven, 1);
    *self = (nnl_driven){
        .system = {rates, jacobian, accuracy->n, self},
        .control = {&control_type, self},
        .driver = {.sys = &self->system, .c = &self->control, .hmax = DBL_MAX},
        .accuracy = accuracy,
        .probe = probe,
        .later = NNL_NEW(arena, double, accuracy->n),
        .factors = NNL_NEW(arena, double, accuracy->n * accuracy->n),
        .pivots = NNL_NEW(arena, size_t, accuracy->n),
    };
    self->driver.s = nnl_step_new(type, accuracy->n, arena);
    self->driver.e = nnl_own(arena, gsl_odeiv2_evolve_alloc(accuracy->n), release_evolve);
    gsl_odeiv2_step_set_driver(self->driver.s, &self->driver);
    gsl_odeiv2_evolve_set_driver(self->driver.e, &self->driver);
    return self;
}

/* A method of low order cannot start a state from rest to a tolerance of its own change, so such a
 * state takes its scale from how far it is about to move. */
static void look_ahead(const nnl_driven *self, const double *x) {
    const nnl_accuracy *accuracy = self->accuracy;
    const double t = self->from + self->elapsed;
    nnl_probe_linearise(self->probe, t, x);
    const double *reach = nnl_probe_reach(self->probe, t, x, self->span);
    for (size_t i = 0; i < accuracy->n; i++) {
        const size_t index = index_of(self, i);
        accuracy->rounding[index] = nnl_probe_rounding(self->probe, x, i);
        if (isfinite(reach[i])) {
            accuracy->scale[index] = nnl_max(accuracy->scale[index], 1e-2 * reach[i]);
        }
    }
}

bool nnl_driven_advance(nnl_driven *self, size_t lane, double from, double span, double *wished,
                        double *block_x) {
    const nnl_accuracy *accuracy = self->accuracy;
    gsl_odeiv2_driver *driver = &self->driver;
    double *x = self->probe->x;
    nnl_probe_select(self->probe, lane, block_x);
    self->from = from;
    self->span = span;
    self->elapsed = 0;
    self->attempts = 0;
    self->has_fault = false;
    /* The input has changed, and GSL would reuse the last derivative and report success. */
    gsl_odeiv2_driver_reset(driver);
    double h = nnl_min(*wished, span);
    for (size_t steps = 0; self->elapsed < span && !self->has_fault; steps++) {
        if (steps % STEPS_BETWEEN_LOOKS == 0) {
            look_ahead(self, x);
        }
        double t = self->elapsed;
        if (gsl_odeiv2_evolve_apply(driver->e, driver->c, driver->s, driver->sys, &t, span, &h,
                                    x) != GSL_SUCCESS) {
            give_up(self, driver->e->y0);
        }
        *wished = steps == 0 ? 2 * t : *wished;
        self->elapsed = t;
        for (size_t i = 0; i < accuracy->n && !self->has_fault; i++) {
            const size_t index = index_of(self, i);
            block_x[index] = x[i];
            accuracy->scale[index] =
                nnl_max(accuracy->scale[index], nnl_accuracy_size(accuracy, index, x[i]));
        }
    }
    nnl_accuracy_arrive(accuracy, lane, self->attempts);
    return !self->has_fault;
}
