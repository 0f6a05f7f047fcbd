/* Correlation tests on one-step errors, which a perfect model leaves white and unrelated to the
 * inputs. */
#ifndef NNL_SIM_IDENTIFY_RESIDUALS_H
#define NNL_SIM_IDENTIFY_RESIDUALS_H

#include "nn/data/dataset.h"

enum { NNL_MOST_LAG = 25 };

typedef struct {
    double values[2 * NNL_MOST_LAG + 1]; /* of e(k) with x(k - lag), at [NNL_MOST_LAG + lag] */
    double band;                         /* chance keeps 99% of them within this of 0 */
} nnl_correlation;

typedef struct {
    nnl_correlation own;
    nnl_correlation *inputs;
} nnl_residual_tests;

/* One for each target of `errors`, over its scored rows. No pair of rows spans two stretches. What
 * is constant or not finite gives correlations of 0. */
nnl_residual_tests *nnl_residual_tests_of(const nnl_dataset *errors, nnl_arena *arena);

typedef struct {
    int lag; /* of the largest magnitude */
    double peak, band;
    size_t crossings;
    bool is_significant;
} nnl_correlation_summary;

/* Over the lags from 1; and from 0, since an error that foretells an input only shows feedback. */
nnl_correlation_summary nnl_residuals_own(const nnl_residual_tests *self);
nnl_correlation_summary nnl_residuals_with_input(const nnl_residual_tests *self, size_t input);

#endif
