/* Mean products of delayed signals: all that a linear regression on them needs. */
#ifndef NNL_NN_DYNAMIC_MOMENTS_H
#define NNL_NN_DYNAMIC_MOMENTS_H

#include "core/math/matrix.h"
#include "nn/data/dataset.h"

/* column[k - lag], or the constant 1 without a column. */
typedef struct {
    const double *column;
    size_t lag;
} nnl_term;

typedef struct {
    nnl_matrix products; /* symmetric, with a row for each term */
    size_t rows;
} nnl_moments;

/* Over each row k that has all its terms inside one stretch, unscored rows included. */
nnl_moments nnl_moments_of(const nnl_term *terms, size_t count, const nnl_dataset *records,
                           nnl_arena *arena);

/* The last `n_targets` terms on the others, with a row of coefficients for each. */
nnl_matrix nnl_moments_regress(nnl_moments moments, size_t n_targets, double ridge,
                               nnl_arena *arena);

/* The ridge that a prior on those coefficients amounts to. A smooth input has collinear lags, which
 * could otherwise stand in for each other with huge coefficients. There must be more rows than
 * terms. */
double nnl_moments_ridge(nnl_moments moments, size_t n_targets, nnl_arena *arena);

#endif
