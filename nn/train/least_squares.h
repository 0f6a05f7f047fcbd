/* The one least-squares core. A problem supplies errors and Jacobian rows for a stretch of rows;
 * this makes an objective of it. The rows go in fixed parts, summed in a fixed order, so the number
 * of threads changes no bit. */
#ifndef NNL_NN_TRAIN_LEAST_SQUARES_H
#define NNL_NN_TRAIN_LEAST_SQUARES_H

#include "nn/data/dataset.h"
#include "nn/train/gram.h"
#include "nn/train/objective.h"

typedef struct {
    size_t size, errors_per_row;
    const nnl_stretch *stretches;
    size_t n_stretches;
    /* The one stretch holds independent rows in random order, so it may be cut and sampled. */
    bool is_shuffled;
    bool has_shuffled_stretches; /* so the first few are a sample */

    const void *self;
    void *(*new_work)(const void *self, bool for_slopes, nnl_arena *arena); /* for one thread */
    /* Each returns the stretch's sum of squared errors. The last two may be nullptr. */
    double (*errors)(const void *self, const double *weights, nnl_stretch stretch, void *work);
    double (*add_gradient)(const void *self, const double *weights, nnl_stretch stretch, void *work,
                           double *sum); /* J'e */
    /* The errors are those at `trial`, unless that is nullptr. */
    double (*add_jacobian)(const void *self, const double *weights, const double *trial,
                           nnl_stretch stretch, void *work, const nnl_gram *sum);
} nnl_least_squares;

/* Without `each_row`. */
nnl_objective nnl_least_squares_objective(const nnl_least_squares *problem, size_t threads,
                                          nnl_arena *arena);

/* The problem that an objective was made from. */
const nnl_least_squares *nnl_least_squares_of(const void *objective_self);

#endif
