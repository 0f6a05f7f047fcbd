/* Gaussian radial basis functions on a grid:  phi = exp(-sum_i (x_i - c_i)^2 / (2 w_i^2)).
 *
 * A grid's Gaussians factor, so n by m units cost n + m exponentials. */
#ifndef NNL_NN_KERNEL_RBF_H
#define NNL_NN_KERNEL_RBF_H

#include "core/step/real.h"

typedef struct {
    size_t count;
    nnl_real first, spacing; /* of the centres */
    nnl_real width;
} nnl_rbf_axis;

typedef struct {
    size_t n_inputs;
    const nnl_rbf_axis *axes;
} nnl_rbf_grid;

size_t nnl_rbf_units(const nnl_rbf_grid *grid);

/* Each unit's activity at x. The last axis varies fastest. `work` holds the longest axis. */
void nnl_rbf_activate(const nnl_rbf_grid *grid, const nnl_real *x, nnl_real *work, nnl_real *phi);

/* Of `count` units spread over [-1, 1], each one's share of their activity at x, or at the nearer
 * end. */
void nnl_rbf_shares(size_t count, nnl_real x, nnl_real *shares);

/* The derivative of weights . phi with respect to one input, given phi at x. */
nnl_real nnl_rbf_slope(const nnl_rbf_grid *grid, const nnl_real *x, const nnl_real *phi,
                       const nnl_real *weights, size_t input);

/* For learning on line, phi need never be formed: it is the outer product of a factor for each row
 * (all axes but the last) and one for each column (the last axis). Rows of weights are padded with
 * zeros to whole vectors. */
typedef struct {
    nnl_rbf_grid grid;
    size_t rows, columns;
} nnl_rbf_table;

nnl_rbf_table nnl_rbf_table_of(nnl_rbf_grid grid);
size_t nnl_rbf_factors_size(const nnl_rbf_table *table);

void nnl_rbf_factorise(const nnl_rbf_table *table, const nnl_real *x, nnl_real *factors);

/* phi . phi */
nnl_real nnl_rbf_energy(const nnl_rbf_table *table, const nnl_real *factors);

/* Returns weights . phi, and in the same pass moves the weights to keep * weights + step * phi. */
nnl_real nnl_rbf_read_and_learn(const nnl_rbf_table *table, const nnl_real *factors,
                                nnl_real *weights, nnl_real keep, nnl_real step);

#endif
