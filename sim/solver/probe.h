/* One lane on its own: its rates, its Jacobian, and what they say about the steps it can take. */
#ifndef NNL_SIM_SOLVER_PROBE_H
#define NNL_SIM_SOLVER_PROBE_H

#include "sim/solver/solver.h"

typedef struct {
    nnl_dynamics dynamics; /* of the block */
    size_t lane;
    nnl_plant_lanes alone;
    nnl_matrix slopes; /* after nnl_probe_linearise() */
    double *x;         /* room for the lane's state */
    double *work;
} nnl_probe;

nnl_probe nnl_probe_new(nnl_dynamics dynamics, nnl_arena *arena);

/* Takes over a lane's inputs and parameters, and copies its state out of the block's. */
void nnl_probe_select(nnl_probe *self, size_t lane, const double *block_x);

void nnl_probe_rates(const nnl_probe *self, double t, const double *x, double *dx);

/* Slopes that are not finite become 0. */
void nnl_probe_linearise(const nnl_probe *self, double t, const double *x);

/* These three need nnl_probe_linearise() first. */

/* Roughly the largest magnitude of an eigenvalue. */
double nnl_probe_fastest_rate(const nnl_probe *self);

/* The rounding error of a state's rate, from the sizes of the terms in its equation. */
double nnl_probe_rounding(const nnl_probe *self, const double *x, size_t state);

/* Roughly how far each state moves in `span`, or in the shortest time constant if that is less. */
const double *nnl_probe_reach(const nnl_probe *self, double t, const double *x, double span);

#endif
