/* The activation functions of a layer of units. */
#ifndef NNL_NN_KERNEL_ACTIVATION_H
#define NNL_NN_KERNEL_ACTIVATION_H

#include "core/step/real.h"

typedef enum {
    NNL_TANH,
    NNL_LINEAR,
    NNL_LOGISTIC,
    NNL_RELU,
    NNL_SATURATING, /* the sum, kept within [-1, 1] */
    NNL_THRESHOLD,  /* 1 from a sum of 0 on, and 0 below */
    NNL_GAUSSIAN,   /* exp(-sum^2) */
    NNL_SOFTMAX,
} nnl_activation;

/* Turns sums into outputs, in place. Softmax takes them as one layer. */
void nnl_activate(nnl_activation kind, size_t count, nnl_real *values);

/* One unit's slope. Only a Gaussian needs `sum`; softmax couples its units, and has none. */
static inline nnl_real nnl_activation_slope(nnl_activation kind, nnl_real sum, nnl_real output) {
    switch (kind) {
    case NNL_TANH:
        return 1 - output * output;
    case NNL_LOGISTIC:
        return output * (1 - output);
    case NNL_RELU:
        return output > 0 ? 1 : 0;
    case NNL_SATURATING:
        return fabs(output) < 1 ? 1 : 0;
    case NNL_THRESHOLD:
        return 0;
    case NNL_GAUSSIAN:
        return -2 * sum * output;
    default:
        return 1;
    }
}

#endif
