#include "nn/kernel/projection.h"

/* NOLINTBEGIN(readability-non-const-parameter): all of its kind have one signature */
void nnl_projection_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                            nnl_real *work, nnl_real *y) {
    const size_t count = ((const nnl_projection *)shape)->count;
    const size_t size = ((const nnl_projection *)shape)->size;
    (void)work;
    const nnl_real *mean = weights + count * size;
    for (size_t j = 0; j < count; j++) {
        y[j] = 0;
        for (size_t i = 0; i < size; i++) {
            y[j] += weights[j * size + i] * (x[i] - mean[i]);
        }
    }
    nnl_real squares = 0;
    for (size_t i = 0; i < size; i++) {
        nnl_real rest = x[i] - mean[i];
        for (size_t j = 0; j < count; j++) {
            rest -= y[j] * weights[j * size + i];
        }
        squares += rest * rest;
    }
    y[count] = sqrt(squares);
}
/* NOLINTEND(readability-non-const-parameter) */
