#include "controllers/pid_tuning/search.h"

#include "controllers/pid_tuning/margins.h"
#include "core/math/simplex.h"
#include <string.h>

typedef struct {
    nnl_pid_loop loops[NNL_MOST_TUNED_LOOPS];
} candidate;

static candidate copy_of(const nnl_gain_search *self, const nnl_pid_loop *loops) {
    candidate copy;
    memcpy(copy.loops, loops, self->brief->n_loops * sizeof *loops);
    return copy;
}

static double attempt(nnl_gain_search *self, const candidate *tried) {
    const double cost = self->cost(self->context, tried->loops);
    if (cost < self->least) {
        self->least = cost;
        memcpy(self->loops, tried->loops, self->brief->n_loops * sizeof *self->loops);
    }
    return cost;
}

void nnl_gain_search_restart(nnl_gain_search *self) {
    self->least = self->cost(self->context, self->loops);
}

/* The gains whose response at `angle` is about `wanted`. */
static void match(const nnl_gain_search *self, nnl_pid_loop *loop, double complex wanted,
                  double angle) {
    const double sign = creal(wanted) < 0 ? -1 : 1;
    const double frequency = angle / loop->sample_time;
    const double lead = sign * cimag(wanted);
    const double integral = fmax(-lead, 0.1 * fabs(creal(wanted)));
    loop->gains = (nnl_pid_gains){creal(wanted), sign * integral * frequency,
                                  sign * (lead + integral) / frequency};
    loop->tf = self->keeps_filters ? loop->tf : 0.1 / frequency;
}

void nnl_gain_search_scan(nnl_gain_search *self, const nnl_response *response, size_t loop) {
    /* In radians. Just past a right angle, a flat plant gets the integral alone, as a resonance
     * needs. */
    static const double margins[] = {0.3, 0.7, 1.2, 1.6, 1.8};
    const size_t p = self->brief->n_loops;
    candidate tried = copy_of(self, self->loops);
    const nnl_frequency *at = nnl_response_near(response, response->slowest);
    for (; at->angle < 2; at = nnl_response_near(response, 1.4 * at->angle)) {
        for (size_t k = 0; k < NNL_COUNT(margins); k++) {
            for (size_t i = 0; i < p; i++) {
                if (loop == NNL_NONE || loop == i) {
                    match(self, &tried.loops[i], -cexp(I * margins[k]) / at->plant[i * (p + 1)],
                          at->angle);
                }
            }
            attempt(self, &tried);
        }
    }
}

void nnl_gain_search_stretch(nnl_gain_search *self, const nnl_pid_loop *from, double speed,
                             double power) {
    candidate tried = copy_of(self, from);
    const double gain = pow(speed, power);
    for (size_t i = 0; i < self->brief->n_loops; i++) {
        nnl_pid_loop *loop = &tried.loops[i];
        loop->gains = (nnl_pid_gains){loop->gains.kp * gain, loop->gains.ki * gain * speed,
                                      loop->gains.kd * gain / speed};
        loop->tf /= self->keeps_filters ? 1 : speed;
    }
    attempt(self, &tried);
}

enum { GAIN, INTEGRAL, DERIVATIVE, FILTER, N_COORDINATES };

/* Each coordinate multiplies a value plus a floor, so that the value can reach 0 and leave it. */
typedef struct {
    nnl_gain_search *search;
    size_t loop;
    candidate start;
    double floors[N_COORDINATES];
    size_t trials, most_trials;
} simplex;

static double moved(double value, double floor, double by) {
    return fmax(0, (fabs(value) + floor) * exp(nnl_clamp(by, -20, 20)) - floor);
}

static double cost_at(void *context, const double *x) {
    simplex *self = context;
    candidate tried = copy_of(self->search, self->start.loops);
    nnl_pid_loop *loop = &tried.loops[self->loop];
    nnl_pid_gains *gains = &loop->gains;
    const double sign = copysign(1, gains->ki);
    gains->kp = sign * moved(gains->kp, self->floors[GAIN], x[GAIN]);
    gains->ki = sign * moved(gains->ki, 0, x[GAIN] + x[INTEGRAL]);
    gains->kd = sign * moved(gains->kd, self->floors[DERIVATIVE], x[GAIN] / 2 + x[DERIVATIVE]);
    if (!self->search->keeps_filters) {
        loop->tf = moved(loop->tf, self->floors[FILTER], 2 * x[FILTER]);
    }
    self->trials++;
    return attempt(self->search, &tried);
}

static bool has_trials_left(void *context) {
    const simplex *self = context;
    return self->trials < self->most_trials;
}

void nnl_gain_search_refine(nnl_gain_search *self, size_t loop, double reach, size_t most_trials) {
    const nnl_pid_loop *own = &self->loops[loop];
    const double period = own->sample_time;
    const double kp = fmax(fabs(own->gains.kp), fabs(own->gains.ki) * period);
    const double integral_time = kp / fmax(fabs(own->gains.ki), DBL_MIN);
    simplex space = {
        .search = self,
        .loop = loop,
        .most_trials = most_trials,
        .start = copy_of(self, self->loops),
        .floors = {[GAIN] = fabs(own->gains.ki) * period,
                   [DERIVATIVE] = kp * nnl_clamp(0.01 * integral_time, 0.3 * period, 3 * period),
                   [FILTER] = 0.5 * period},
    };
    const size_t n = self->keeps_filters ? FILTER : N_COORDINATES;
    const double origin[N_COORDINATES] = {0};
    const double steps[N_COORDINATES] = {-reach, -reach, reach, reach};
    nnl_simplex_run((nnl_simplex){n, origin, steps, 0.01, cost_at, has_trials_left, &space},
                    self->brief->arena);
}
