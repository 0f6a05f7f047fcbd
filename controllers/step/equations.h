/* A law that the user typed. Its programs take t, the measurements, the set points, the applied
 * inputs and the law's states. Its memory is their registers, and then room to work. */
#ifndef NNL_CONTROLLERS_STEP_EQUATIONS_H
#define NNL_CONTROLLERS_STEP_EQUATIONS_H

#include "controllers/step/law.h"
#include "core/step/machine.h"

typedef struct {
    size_t n_measured, n_outputs, n_inputs, n_signals;
    size_t n_flows, n_jumps; /* states with differential equations come first */
    const nnl_real *params;
    nnl_program start;   /* each state's first value */
    nnl_program command; /* the inputs, and then the law's own signals */
    nnl_program advance; /* each flow's rate, and then each jump's next value */
    size_t substeps;     /* of classic Runge-Kutta in a sample, with the measurements held */
    nnl_real sample_time;
} nnl_typed_law;

size_t nnl_typed_law_reals(const nnl_typed_law *self);

extern const nnl_law nnl_equations_law;

#endif
