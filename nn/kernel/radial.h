/* A radial basis network with centres anywhere:
 *     y = sum_j w_j phi(q_j) + a polynomial in x,   q_j = |S_j A (x - c_j)|^2.
 *
 * The weights are, in order: for each output, the w_j and the polynomial's coefficients; the
 * centres c_j; each unit's sharpness S_j; and the diagonal of A, which sets the inputs' units. */
#ifndef NNL_NN_KERNEL_RADIAL_H
#define NNL_NN_KERNEL_RADIAL_H

#include "core/step/real.h"

typedef enum {
    NNL_RADIAL_GAUSSIAN,             /* exp(-q) */
    NNL_RADIAL_MULTIQUADRIC,         /* sqrt(1 + q) */
    NNL_RADIAL_INVERSE_MULTIQUADRIC, /* 1 / sqrt(1 + q) */
    NNL_RADIAL_SPLINE,               /* r^power, times ln r if that is even; r = sqrt(q) */
} nnl_radial_basis;

typedef struct {
    size_t n_inputs, n_units, n_outputs;
    nnl_radial_basis basis;
    size_t power;
    size_t n_sharpness; /* numbers in S: none for the identity, one, or a lower triangle by rows */
    size_t n_tail;      /* the first so many of 1, each x_i, and each x_i x_k with k <= i */
} nnl_radial;

static inline size_t nnl_radial_terms(const nnl_radial *net) {
    return net->n_units + net->n_tail;
}

/* Where parts of the weights start. */
static inline size_t nnl_radial_centre(const nnl_radial *net, size_t unit) {
    return net->n_outputs * nnl_radial_terms(net) + unit * net->n_inputs;
}

static inline size_t nnl_radial_sharpness(const nnl_radial *net, size_t unit) {
    return nnl_radial_centre(net, net->n_units) + unit * net->n_sharpness;
}

static inline size_t nnl_radial_axes(const nnl_radial *net) {
    return nnl_radial_sharpness(net, net->n_units);
}

/* Element `row` of S A (x - c). */
nnl_real nnl_radial_offset(const nnl_radial *net, const nnl_real *weights, size_t unit, size_t row,
                           const nnl_real *x);

/* Each unit's q. */
void nnl_radial_distances(const nnl_radial *net, const nnl_real *weights, const nnl_real *x,
                          nnl_real *q);

/* Turns each q into phi(q). */
void nnl_radial_activate(const nnl_radial *net, size_t count, nnl_real *values);

/* Leaves the units' activities, and then the polynomial's terms, in `terms`. */
void nnl_radial_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                        nnl_real *terms, nnl_real *y);

#endif
