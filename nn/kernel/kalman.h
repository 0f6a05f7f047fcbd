/* An extended Kalman filter for a state-space model. Each sample: correct, then advance.
 *
 * An `estimate` is the states, and then their covariance. */
#ifndef NNL_NN_KERNEL_KALMAN_H
#define NNL_NN_KERNEL_KALMAN_H

#include "nn/kernel/state_space.h"

typedef struct {
    const nnl_state_space *model;
    const nnl_real *noise; /* variances: of each state's move, then of each output (above 0) */
} nnl_kalman;

size_t nnl_kalman_estimate_size(const nnl_state_space *model);
size_t nnl_kalman_work_size(const nnl_state_space *model);

void nnl_kalman_reset(const nnl_state_space *model, const nnl_real *x, const nnl_real *variances,
                      nnl_real *estimate);

/* Writes the outputs that it expected, and returns -2 log likelihood of `y`, but for a constant.
 * `gain` may be NULL, or takes K in x += K (y - expected), with a row for each state. */
nnl_real nnl_kalman_correct(nnl_kalman self, nnl_real *estimate, const nnl_real *u,
                            const nnl_real *y, nnl_real *expected, nnl_real *gain, nnl_real *work);

void nnl_kalman_advance(nnl_kalman self, nnl_real *estimate, const nnl_real *u, nnl_real *work);

#endif
