/* A recurrent network as a dynamic model. Its state is the delayed inputs, and then the network's
 * past values. An extended Kalman filter estimates those. */
#ifndef NNL_NN_KERNEL_RECURRENT_MODEL_H
#define NNL_NN_KERNEL_RECURRENT_MODEL_H

#include "nn/kernel/lags.h"
#include "nn/kernel/recurrent.h"
#include "nn/kernel/recursion.h"

typedef struct {
    nnl_lags delays; /* with na 0 and nb 1: the network reads each u(k-nk) */
    const nnl_recurrent *shape;
    const nnl_real *weights;
    /* Variances over that of a measurement: of the first state, and of its change in a step. */
    nnl_real doubt, drift;
} nnl_recurrent_model;

/* For a step and for the filter. */
size_t nnl_recurrent_model_work(const nnl_recurrent_model *self);

nnl_recursion_step nnl_recurrent_model_step;
extern const nnl_recursion nnl_recurrent_recursion;

#endif
