#include "controllers/trial/regression.h"

#include "core/step/real.h"

void nnl_quadratic_terms(size_t n, const double *x, double *terms) {
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            *terms++ = x[i] * x[j];
        }
    }
}

NNL_CLONED void nnl_add_outer(nnl_matrix sum, double weight, const double *a, const double *b) {
    for (size_t i = 0; i < sum.rows; i++) {
        nnl_add_scaled(sum.columns, weight * a[i], b, nnl_row(sum, i));
    }
}

nnl_matrix nnl_solve_normal(nnl_matrix a, nnl_matrix b, double ridge, nnl_arena *arena) {
    const nnl_matrix damped = nnl_matrix_scaled(1, a, arena);
    for (size_t i = 0; i < a.rows; i++) {
        double *diagonal = &nnl_row(damped, i)[i];
        *diagonal = *diagonal > 0 ? *diagonal * (1 + ridge) : 1;
    }
    return nnl_matrix_solve(damped, b, arena);
}
