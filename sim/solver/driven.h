/* One lane at a time on a GSL driver, as implicit and multistep methods need. */
#ifndef NNL_SIM_SOLVER_DRIVEN_H
#define NNL_SIM_SOLVER_DRIVEN_H

#include "sim/solver/accuracy.h"
#include "sim/solver/probe.h"
#include <gsl/gsl_odeiv2.h>

typedef struct nnl_driven nnl_driven;

nnl_driven *nnl_driven_new(const gsl_odeiv2_step_type *type, const nnl_accuracy *accuracy,
                           nnl_probe *probe, nnl_arena *arena);

/* `wished` is the size of the first step to try, and then that for the next stretch.
 * On false, the lane has a fault. */
bool nnl_driven_advance(nnl_driven *self, size_t lane, double from, double span, double *wished,
                        double *block_x);

#endif
