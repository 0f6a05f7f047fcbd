/* What a trainer minimises. For a network, the loss is the mean squared error over the scored rows
 * and all outputs, in scaled units. */
#ifndef NNL_NN_TRAIN_OBJECTIVE_H
#define NNL_NN_TRAIN_OBJECTIVE_H

#include <stddef.h>

/* Over the errors e and their Jacobian J, each as a mean. */
typedef struct {
    double *hessian;  /* J'J; only the lower triangle, size by size */
    double *gradient; /* J'e: half the loss's gradient */
    double loss;
} nnl_normal_equations;

/* Is told one row's gradient, and may change the weights. */
typedef void (*nnl_row_step)(void *context, const double *gradient, double *weights);

/* The functions spread their work over the cores themselves: call one at a time. Only `loss` is
 * required. A loss may be infinite or NaN. */
typedef struct {
    size_t size; /* of the weights */
    void *self;
    double (*loss)(void *self, const double *weights);
    /* Returns the loss. */
    double (*gradient)(void *self, const double *weights, double *gradient);
    /* One pass, row by row, in an order that `seed` picks (in the order of time for a recurrent
     * network). Returns the mean of the rows' losses as they were met. */
    double (*each_row)(void *self, double *weights, unsigned long long seed, nnl_row_step step,
                       void *context);
    /* `quickly` allows single precision for J'J. */
    void (*normal_equations)(void *self, const double *weights, bool quickly,
                             nnl_normal_equations *result);

    /* Comes with `normal_equations`. J'e as a mean, with J at `weights` but e at `trial`. */
    void (*pull)(void *self, const double *weights, const double *trial, double *result);

    size_t rows, errors_per_row;
    /* Optional. Limits all the above but `each_row` to a random sample of so many rows, until
     * called again. */
    void (*use_rows)(void *self, size_t rows);
} nnl_objective;

#endif
