/* All the lanes of a block as one GSL system, each with its own time and step size.
 *
 * GSL steps tau from 0 to 1, with dx/dtau = h f(t + tau h). A lane with h = 0 stands still. */
#ifndef NNL_SIM_SOLVER_LOCKSTEP_H
#define NNL_SIM_SOLVER_LOCKSTEP_H

#include "sim/solver/solver.h"
#include <gsl/gsl_odeiv2.h>

typedef struct {
    nnl_dynamics dynamics;
    gsl_odeiv2_system system;
    gsl_odeiv2_step *step;
    const double *t, *h; /* of the step in progress */
    double *stage_times;
    double *error;
} nnl_lockstep;

nnl_lockstep *nnl_lockstep_new(const gsl_odeiv2_step_type *type, nnl_dynamics dynamics,
                               nnl_arena *arena);

static inline void nnl_lockstep_apply(nnl_lockstep *self, const double *t, const double *h,
                                      double *x) {
    self->t = t;
    self->h = h;
    /* A single lane needs no change of variable. */
    const bool is_alone = self->dynamics.lanes->width == 1;
    gsl_odeiv2_step_apply(self->step, is_alone ? *t : 0, is_alone ? *h : 1, x, self->error, nullptr,
                          nullptr, &self->system);
}

gsl_odeiv2_step *nnl_step_new(const gsl_odeiv2_step_type *type, size_t dimension, nnl_arena *arena);

#endif
