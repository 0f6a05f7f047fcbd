/* Least squares over a stream of rows, and the quadratic features that critics are built on. */
#ifndef NNL_CONTROLLERS_TRIAL_REGRESSION_H
#define NNL_CONTROLLERS_TRIAL_REGRESSION_H

#include "core/math/matrix.h"

static inline size_t nnl_quadratic_count(size_t n) {
    return n * (n + 1) / 2;
}

/* x[i] x[j] for j <= i, row by row. */
void nnl_quadratic_terms(size_t n, const double *x, double *terms);

/* Adds weight a b' to `sum`. */
void nnl_add_outer(nnl_matrix sum, double weight, const double *a, const double *b);

/* x with (a + ridge) x = b, for a sum of outer products a. The ridge is a share of each diagonal
 * element, and a feature that was always 0 gets a weight of 0. */
nnl_matrix nnl_solve_normal(nnl_matrix a, nnl_matrix b, double ridge, nnl_arena *arena);

#endif
