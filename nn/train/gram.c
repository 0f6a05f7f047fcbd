#include "nn/train/gram.h"

#include "core/step/real.h"
#include "nn/networks/network.h"
#include <cblas.h>
#include <string.h>

/* Single precision sums only so many rows before the total moves to double. */
enum { QUICK_ROWS = 4 * NNL_BLOCK_ROWS, QUICK_STRIDE = QUICK_ROWS + 16 };

/* LAPACK's, from OpenBLAS. GSL's own takes four times as long. */
void dpotrf_(const char *triangle, const int *n, double *matrix, const int *stride, int *info,
             size_t triangle_length);

nnl_gram_work nnl_gram_work_new(size_t size, nnl_arena *arena) {
    return (nnl_gram_work){NNL_NEW(arena, float, size *QUICK_STRIDE),
                           NNL_NEW(arena, float, size *size), 0};
}

void nnl_gram_clear(const nnl_gram *self) {
    for (size_t i = 0; i < self->size; i++) {
        memset(self->matrix + i * self->size, 0, (i + 1) * sizeof *self->matrix);
        self->vector[i] = 0;
    }
}

NNL_CLONED void nnl_gram_finish(const nnl_gram *self) {
    nnl_gram_work *quick = self->quick;
    const size_t n = self->size;
    if (!quick || quick->n_rows == 0) {
        return;
    }
    cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)n, (int)quick->n_rows, 1, quick->rows,
                QUICK_STRIDE, 0, quick->product, (int)n);
    for (size_t i = 0; i < n; i++) {
        const float *from = quick->product + i * n;
        double *to = self->matrix + i * n;
        NNL_SIMD
        for (size_t j = 0; j < i + 1; j++) {
            to[j] += from[j];
        }
    }
    quick->n_rows = 0;
}

NNL_CLONED void nnl_gram_add(const nnl_gram *self, const double *jacobian, const double *errors,
                             size_t rows) {
    const int n = (int)self->size;
    nnl_gram_work *quick = self->quick;
    if (errors) {
        cblas_dgemv(CblasRowMajor, CblasNoTrans, n, (int)rows, 1, jacobian, NNL_BLOCK_ROWS, errors,
                    1, 1, self->vector, 1);
    }
    if (!self->matrix) {
        return;
    }
    if (!quick) {
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, n, (int)rows, 1, jacobian,
                    NNL_BLOCK_ROWS, 1, self->matrix, n);
        return;
    }
    if (quick->n_rows + rows > QUICK_ROWS) {
        nnl_gram_finish(self);
    }
    for (size_t i = 0; i < self->size; i++) {
        const double *from = jacobian + i * NNL_BLOCK_ROWS;
        float *to = quick->rows + i * QUICK_STRIDE + quick->n_rows;
        NNL_SIMD
        for (size_t row = 0; row < rows; row++) {
            /* Products of the tiny slopes of saturated units would be denormal, and slow. */
            to[row] = (float)(fabs(from[row]) < 1e-15 ? 0 : from[row]);
        }
    }
    quick->n_rows += rows;
}

/* A lower triangle by rows is LAPACK's upper one by columns. */
bool nnl_cholesky(size_t size, const double *matrix, double ridge, double *factor) {
    for (size_t i = 0; i < size; i++) {
        memmove(factor + i * size, matrix + i * size, (i + 1) * sizeof *matrix);
        factor[i * size + i] += ridge;
    }
    const int n = (int)size;
    int info = 0;
    dpotrf_("U", &n, factor, &n, &info, 1);
    return info == 0 && isfinite(factor[size * size - 1]);
}

void nnl_cholesky_solve(size_t size, const double *factor, double *x) {
    const int n = (int)size;
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, n, factor, n, x, 1);
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, n, factor, n, x, 1);
}
