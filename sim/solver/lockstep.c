#include "sim/solver/lockstep.h"

#include "core/lanes.h"
#include <gsl/gsl_errno.h>

static void vary(const nnl_lockstep *self, size_t width, const double *t) {
    const nnl_dynamics *dynamics = &self->dynamics;
    for (size_t lane = 0; lane < width; lane++) {
        if (self->h[lane] > 0) {
            dynamics->vary(dynamics->context, lane, t[lane], dynamics->lanes, lane);
        }
    }
    if (dynamics->varies_params) {
        nnl_plant_prepare(dynamics->lanes);
    }
}

static int one_lane(double t, const double x[], double dx[], void *context) {
    const nnl_lockstep *self = context;
    const nnl_plant_lanes *lane = self->dynamics.lanes;
    if (self->dynamics.vary) {
        vary(self, 1, &t);
    }
    lane->plant->ops->rates(lane, &t, x, dx);
    return GSL_SUCCESS;
}

NNL_CLONED static int all_lanes(double tau, const double x[], double dx[], void *context) {
    const nnl_lockstep *self = context;
    const nnl_plant_lanes *lanes = self->dynamics.lanes;
    const double *t = self->t;
    const double *h = self->h;
    double *times = self->stage_times;
    NNL_EACH_LANE (lane, NNL_LANES) {
        times[lane] = t[lane] + tau * h[lane];
    }
    if (self->dynamics.vary) {
        vary(self, NNL_LANES, times);
    }
    lanes->plant->ops->rates(lanes, times, x, dx);
    for (size_t row = 0; row < self->system.dimension; row += NNL_LANES) {
        NNL_EACH_LANE (lane, NNL_LANES) {
            dx[row + lane] *= h[lane];
        }
    }
    return GSL_SUCCESS;
}

static void release_step(void *step) {
    gsl_odeiv2_step_free(step);
}

gsl_odeiv2_step *nnl_step_new(const gsl_odeiv2_step_type *type, size_t dimension,
                              nnl_arena *arena) {
    return nnl_own(arena, gsl_odeiv2_step_alloc(type, dimension), release_step);
}

nnl_lockstep *nnl_lockstep_new(const gsl_odeiv2_step_type *type, nnl_dynamics dynamics,
                               nnl_arena *arena) {
    const size_t width = dynamics.lanes->width;
    const size_t dimension = dynamics.lanes->plant->layout.n_states * width;
    nnl_lockstep *self = NNL_NEW(arena, nnl_lockstep, 1);
    *self = (nnl_lockstep){
        .dynamics = dynamics,
        .system = {width == 1 ? one_lane : all_lanes, nullptr, dimension, self},
        .step = nnl_step_new(type, dimension, arena),
        .stage_times = NNL_NEW(arena, double, width),
        .error = NNL_NEW(arena, double, dimension),
    };
    return self;
}
