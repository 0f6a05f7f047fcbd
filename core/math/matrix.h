/* Small dense matrices, by value, over GSL. Results are new matrices in the arena. */
#ifndef NNL_CORE_MATH_MATRIX_H
#define NNL_CORE_MATH_MATRIX_H

#include "core/arena.h"

typedef struct {
    size_t rows, columns;
    double *values; /* row by row */
} nnl_matrix;

static inline double *nnl_row(nnl_matrix m, size_t row) {
    return m.values + row * m.columns;
}

nnl_matrix nnl_matrix_new(size_t rows, size_t columns, nnl_arena *arena);
nnl_matrix nnl_matrix_identity(size_t n, nnl_arena *arena);
nnl_matrix nnl_matrix_diagonal(const double *values, size_t n, nnl_arena *arena);
nnl_matrix nnl_matrix_transpose(nnl_matrix a, nnl_arena *arena);
nnl_matrix nnl_matrix_scaled(double factor, nnl_matrix a, nnl_arena *arena);

/* a + factor * b */
nnl_matrix nnl_matrix_sum(nnl_matrix a, double factor, nnl_matrix b, nnl_arena *arena);
nnl_matrix nnl_matrix_product(nnl_matrix a, nnl_matrix b, nnl_arena *arena);
nnl_matrix nnl_matrix_triple(nnl_matrix a, nnl_matrix b, nnl_matrix c, nnl_arena *arena);

nnl_matrix nnl_matrix_block(nnl_matrix a, size_t row, size_t column, size_t rows, size_t columns,
                            nnl_arena *arena);
void nnl_matrix_place(nnl_matrix into, size_t row, size_t column, nnl_matrix block);

bool nnl_matrix_is_finite(nnl_matrix a);

/* The largest magnitude of an element. */
double nnl_matrix_size(nnl_matrix a);

/* x with a x = b, or NaNs if a is singular. */
nnl_matrix nnl_matrix_solve(nnl_matrix a, nnl_matrix b, nnl_arena *arena);

/* The smallest x that best fits a x = b, for any shape and rank. Rows and columns are first scaled
 * alike, so their units do not matter. The first `n_exact` rows hold at the cost of the rest. */
nnl_matrix nnl_matrix_fit(nnl_matrix a, nnl_matrix b, size_t n_exact, nnl_arena *arena);

/* The same for very many rows, through the normal equations. */
nnl_matrix nnl_matrix_regress(nnl_matrix a, nnl_matrix b, nnl_arena *arena);

nnl_matrix nnl_matrix_exp(nnl_matrix a, nnl_arena *arena);

/* One row (real, imaginary) for each eigenvalue, or NaNs if they cannot be found. */
nnl_matrix nnl_matrix_eigenvalues(nnl_matrix a, nnl_arena *arena);

/* Of a symmetric matrix, from its lower triangle: a row for each eigenvector, with the largest
 * eigenvalue first. `values` takes those. */
nnl_matrix nnl_matrix_eigenvectors(nnl_matrix a, double *values, nnl_arena *arena);

/* The largest magnitude of an eigenvalue, or NaN. */
double nnl_matrix_radius(nnl_matrix a, nnl_arena *arena);

#endif
