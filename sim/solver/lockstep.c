#include "sim/solver/lockstep.h"

#include <gsl/gsl_errno.h>

static void vary(const nnl_lockstep *self) {
    const nnl_dynamics *dynamics = &self->dynamics;
    for (size_t lane = 0; lane < self->lanes.width; lane++) {
        if (self->lanes.h[lane] > 0) {
            dynamics->vary(dynamics->context, lane, self->lanes.stage_times[lane], dynamics->lanes,
                           lane);
        }
    }
    if (dynamics->varies_params) {
        nnl_plant_prepare(dynamics->lanes);
    }
}

static int rates(double, const double x[], double dx[], void *context) {
    const nnl_lockstep *self = context;
    const nnl_plant_lanes *lanes = self->dynamics.lanes;
    if (self->dynamics.vary) {
        vary(self);
    }
    lanes->plant->ops->rates(lanes, self->lanes.stage_times, x, dx);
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
        .lanes = {.width = width, .stage_times = NNL_NEW(arena, double, width)},
        .dynamics = dynamics,
        .system = {rates, nullptr, dimension, self},
        .step = nnl_step_new(type, dimension, arena),
        .error = NNL_NEW(arena, double, dimension),
    };
    return self;
}
