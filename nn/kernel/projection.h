/* Linear units that each take their part out of the input, as Oja's and Sanger's rules train. */
#ifndef NNL_NN_KERNEL_PROJECTION_H
#define NNL_NN_KERNEL_PROJECTION_H

#include "core/step/real.h"

typedef struct {
    size_t count, size;
} nnl_projection;

/* `weights` are `count` directions and then the mean, each of `size` values. With d = x - mean,
 * y[j] = direction[j] . d, and y[count] is the length of d less the sum of y[j] direction[j]. */
void nnl_projection_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                            nnl_real *work, nnl_real *y);

#endif
