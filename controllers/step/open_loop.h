/* No feedback: each input is an output's reference, or stays at the operating point. */
#ifndef NNL_CONTROLLERS_STEP_OPEN_LOOP_H
#define NNL_CONTROLLERS_STEP_OPEN_LOOP_H

#include "controllers/step/law.h"

typedef struct {
    size_t n_inputs;
    const bool *follows_reference;
    const nnl_real *bias;
} nnl_open_loop;

extern const nnl_law nnl_open_loop_law;

#endif
