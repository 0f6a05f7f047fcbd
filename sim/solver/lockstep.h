/* All the lanes of a block as one GSL system, each with its own time and step size.
 *
 * A lane with h = 0 stands still. */
#ifndef NNL_SIM_SOLVER_LOCKSTEP_H
#define NNL_SIM_SOLVER_LOCKSTEP_H

#include "sim/solver/runge_kutta.h"
#include "sim/solver/solver.h"

typedef struct {
    nnl_lane_steps lanes;
    nnl_dynamics dynamics;
    gsl_odeiv2_system system;
    gsl_odeiv2_step *step;
    double *error;
} nnl_lockstep;

nnl_lockstep *nnl_lockstep_new(const gsl_odeiv2_step_type *type, nnl_dynamics dynamics,
                               nnl_arena *arena);

static inline void nnl_lockstep_apply(nnl_lockstep *self, const double *t, const double *h,
                                      double *x) {
    self->lanes.t = t;
    self->lanes.h = h;
    gsl_odeiv2_step_apply(self->step, 0, 0, x, self->error, nullptr, nullptr, &self->system);
}

gsl_odeiv2_step *nnl_step_new(const gsl_odeiv2_step_type *type, size_t dimension, nnl_arena *arena);

#endif
