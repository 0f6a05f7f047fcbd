/* Quantiles, and 95% confidence intervals. */
#ifndef NNL_CORE_MATH_STATISTICS_H
#define NNL_CORE_MATH_STATISTICS_H

#include "core/config/value.h"

/* With straight lines between the ranks; NaN of no values. It reorders them, in linear time. */
double nnl_quantile(double *values, size_t count, double share);

typedef struct {
    double value;
    nnl_range interval; /* NaN where there are too few values */
} nnl_estimate;

/* By Wilson's score interval. */
nnl_estimate nnl_estimate_share(size_t hits, size_t count);

/* By Student's t. */
nnl_estimate nnl_estimate_mean(const double *values, size_t count);

/* By order statistics, for any distribution. It reorders the values. */
nnl_estimate nnl_estimate_median(double *values, size_t count);

/* The chance of a split at least this uneven, either way, between two that are equally good. */
double nnl_sign_test(size_t wins, size_t losses);

#endif
