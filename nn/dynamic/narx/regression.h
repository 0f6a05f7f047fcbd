/* Least-squares difference equations of any orders, from one pass over the rows. */
#ifndef NNL_NN_DYNAMIC_NARX_REGRESSION_H
#define NNL_NN_DYNAMIC_NARX_REGRESSION_H

#include "nn/dynamic/moments.h"
#include "nn/dynamic/narx/lagged.h"

typedef struct {
    nnl_lags widest;
    nnl_moments moments; /* of its phi, and then y(k) */
    /* Without an offset: for each of those, how far the data's own zero lies below 0. Else nullptr.
     */
    const double *zeros;
    double ridge; /* a prior on the coefficients; 0 for plain least squares */
} nnl_lag_moments;

/* The terms of phi, and then those of y(k). */
nnl_term *nnl_lags_terms(const nnl_lags *lags, const nnl_dataset *records, nnl_arena *arena);

nnl_lag_moments nnl_lag_moments_of(const nnl_dynamic *model, const nnl_lags *widest,
                                   const nnl_dataset *records, bool has_offset, nnl_arena *arena);

/* Whether the widest lags include these. */
bool nnl_lag_moments_cover(const nnl_lag_moments *self, const nnl_lags *lags);

/* L in y(k) = L phi, with a row for each output. */
double *nnl_lag_moments_fit(const nnl_lag_moments *self, const nnl_lags *lags, nnl_arena *arena);

/* The information criterion of that fit (Schwarz 1978), in nats a row. Lower is better. */
double nnl_lag_moments_criterion(const nnl_lag_moments *self, const nnl_lags *lags,
                                 nnl_arena *arena);

/* The variance of an input's u(k) that phi leaves unexplained. The widest lags must have nk = 0. */
double nnl_lag_moments_surprise(const nnl_lag_moments *self, const nnl_lags *lags, size_t input,
                                nnl_arena *arena);

#endif
