/* Any dynamic model, one sample at a time and in scaled units:
 *
 *     x(k+1) = f(x(k), u(k)),    y(k) = h(x(k), u(k))                                            */
#ifndef NNL_NN_KERNEL_RECURSION_H
#define NNL_NN_KERNEL_RECURSION_H

#include "core/step/real.h"

/* Writes y(k) and x(k+1). `next` is not `x`. */
typedef void nnl_recursion_step(const void *model, const nnl_real *x, const nnl_real *u,
                                nnl_real *y, nnl_real *next, nnl_real *work);

/* A filter keeps its covariance in `work`, beyond what a step uses. */
typedef struct {
    nnl_recursion_step *step;
    /* Optional. From zeros to the state that the model takes without any measurement. */
    void (*start)(const void *model, nnl_real *x, nnl_real *work);
    /* Optional. As a step in place, but corrects the state by the measured outputs. */
    void (*observe)(const void *model, nnl_real *x, const nnl_real *u, const nnl_real *measured,
                    nnl_real *y, nnl_real *work);
} nnl_recursion;

#endif
