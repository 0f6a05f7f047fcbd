/* Short names for the matrix algebra of this folder. They allocate from the `arena` in scope. */
#ifndef NNL_CONTROLLERS_NN_MRAC_ALGEBRA_H
#define NNL_CONTROLLERS_NN_MRAC_ALGEBRA_H

#include "core/math/riccati.h"
#include <math.h>

#define ZEROS(rows, columns) nnl_matrix_new(rows, columns, arena)
#define IDENTITY(n) nnl_matrix_identity(n, arena)
#define PLUS(a, b) nnl_matrix_sum(a, 1, b, arena)
#define MINUS(a, b) nnl_matrix_sum(a, -1, b, arena)
#define TIMES(a, b) nnl_matrix_product(a, b, arena)
#define SCALED(factor, a) nnl_matrix_scaled(factor, a, arena)
#define TRANSPOSED(a) nnl_matrix_transpose(a, arena)
#define DIAGONAL(n, values, power) nnl_mrac_diagonal(n, values, power, arena)
#define ABOVE(a, b) nnl_mrac_joined(a, b, true, false, arena)
#define BESIDE(a, b) nnl_mrac_joined(a, b, false, true, arena)
#define BLOCKS(a, b) nnl_mrac_joined(a, b, true, true, arena)
#define COLUMNS(a, first, count) nnl_matrix_block(a, 0, first, (a).rows, count, arena)
#define ROWS(a, first, count) nnl_matrix_block(a, first, 0, count, (a).columns, arena)
/* a b a' */
#define SANDWICH(a, b) TIMES(a, TIMES(b, TRANSPOSED(a)))

static inline nnl_matrix nnl_mrac_diagonal(size_t n, const double *values, double power,
                                           nnl_arena *arena) {
    const nnl_matrix result = ZEROS(n, n);
    for (size_t i = 0; i < n; i++) {
        nnl_row(result, i)[i] = pow(values[i], power);
    }
    return result;
}

static inline nnl_matrix nnl_mrac_joined(nnl_matrix a, nnl_matrix b, bool down, bool across,
                                         nnl_arena *arena) {
    const size_t row = down ? a.rows : 0;
    const size_t column = across ? a.columns : 0;
    const nnl_matrix result = ZEROS(row + b.rows, column + b.columns);
    nnl_matrix_place(result, 0, 0, a);
    nnl_matrix_place(result, row, column, b);
    return result;
}

#endif
