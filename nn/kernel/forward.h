/* Any network as a function of one row. */
#ifndef NNL_NN_KERNEL_FORWARD_H
#define NNL_NN_KERNEL_FORWARD_H

#include "core/step/real.h"

/* A recurrent network keeps its state at the start of `work`, from zeros at first. */
typedef void nnl_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                         nnl_real *work, nnl_real *y);

typedef struct {
    nnl_forward *forward;
    const void *shape;
    const nnl_real *weights;
    size_t n_weights;
} nnl_trained;

#endif
