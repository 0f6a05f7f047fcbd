/* Error control for Dormand-Prince over a block. Each lane is judged on its own error and has its
 * own step size; one that proves stiff is handed back. */
#ifndef NNL_SIM_SOLVER_EXPLICIT_H
#define NNL_SIM_SOLVER_EXPLICIT_H

#include "sim/solver/accuracy.h"
#include "sim/solver/lockstep.h"
#include "sim/solver/probe.h"

typedef struct {
    double t[NNL_LANES], h[NNL_LANES], ratio[NNL_LANES];
    double elapsed[NNL_LANES]; /* of each lane's span, where it stopped */
    double wished[NNL_LANES];  /* the next step's size */
    double moving[NNL_LANES], taken[NNL_LANES], unfinished[NNL_LANES]; /* flags */
    size_t patience[NNL_LANES], waited[NNL_LANES]; /* extra steps before a look at the Jacobian */
    bool is_stiff[NNL_LANES];
    bool needs_care; /* some lane has failed, or has been stiff */
    nnl_lockstep *steps;
    const nnl_accuracy *accuracy;
    nnl_probe *probe;
    double *trial;
} nnl_explicit;

nnl_explicit *nnl_explicit_new(nnl_dynamics dynamics, const nnl_accuracy *accuracy,
                               nnl_probe *probe, nnl_arena *arena);
void nnl_explicit_reset(nnl_explicit *self);

/* Leaves alone the lanes that are already stiff. */
void nnl_explicit_advance(nnl_explicit *self, const double *from, const double *span, double *x);

/* Whether an explicit method would need so many steps that an implicit one is cheaper. */
static inline bool nnl_is_stiff(double fastest_rate, double span) {
    return fastest_rate * span > 1000;
}

#endif
