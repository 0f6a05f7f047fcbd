/* What the trainers with a rate share: the curvature that their defaults come from, and when a step
 * is too small to count. */
#ifndef NNL_NN_TRAIN_RATE_H
#define NNL_NN_TRAIN_RATE_H

#include "nn/train/objective.h"
#include "nn/train/training.h"

/* The Hessian's largest eigenvalue in magnitude, or 1 where there is none to be found. Gradient
 * descent is stable at rates below 2 / that. */
double nnl_curvature(const nnl_objective *objective, const double *weights,
                     const nnl_training *task);

/* The same for a typical row's own loss. It takes one pass of `each_row`. */
double nnl_row_curvature(const nnl_objective *objective, double *weights, const nnl_training *task);

/* How far all weights may move at once, each either way, and change the loss by no more than 1. */
double nnl_safe_stride(const nnl_objective *objective, const double *weights,
                       const nnl_training *task);

/* An automatic rate after an epoch of noisy steps. It settles where about two epochs in five raise
 * the loss, so it falls as the noise comes to outweigh the progress. */
static inline double nnl_calmed_rate(double rate, double first_rate, bool loss_fell) {
    return loss_fell ? nnl_min(1.07 * rate, first_rate) : 0.9 * rate;
}

/* factor * value, but 0 before it decays to a subnormal number, on which arithmetic crawls. */
static inline double nnl_decayed(double factor, double value) {
    return factor * (fabs(value) < 1e-200 ? 0 : value);
}

/* They differ by no more than the largest weight's rounding. */
bool nnl_same_weights(size_t size, const double *before, const double *after);

#endif
