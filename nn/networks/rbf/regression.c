#include "nn/networks/rbf/regression.h"

#include "core/step/real.h"
#include <cblas.h>
#include <string.h>

enum { ROWS = NNL_BLOCK_ROWS, PANEL = 8 };

/* Ridges, as shares of the terms' mean square. The least bounds the weights, and so the rounding in
 * the outputs. */
static constexpr double LEAST_RIDGE = 1e-15;
static constexpr double MOST_RIDGE = 1.0;
static constexpr double RIDGE_STEP = 30.0;
static constexpr double FREE_RIDGE = 1e-20;
/* Plain GCV now and then smooths far too little; Kim and Gu (2004) count each weight as 1.4. */
static constexpr double COST_OF_WEIGHT = 1.4;

/* LAPACK's, from OpenBLAS: the QR factors of a triangle above a block, and a triangle's inverse. */
void dtpqrt_(const int *rows, const int *columns, const int *trapezoid_rows, const int *panel,
             double *triangle, const int *triangle_stride, double *block, const int *block_stride,
             double *reflectors, const int *reflector_stride, double *work, int *info);
void dtrtri_(const char *triangle, const char *diagonal, const int *n, double *matrix,
             const int *stride, int *info, size_t triangle_length, size_t diagonal_length);

static size_t width(const nnl_regression *self) {
    return self->n_terms + self->n_targets;
}

nnl_regression nnl_regression_new(size_t n_terms, size_t n_penalised, size_t n_targets,
                                  nnl_arena *arena) {
    const size_t n = n_terms + n_targets;
    return (nnl_regression){
        .n_terms = n_terms,
        .n_targets = n_targets,
        .n_penalised = n_penalised,
        .block = NNL_NEW(arena, double, n *ROWS),
        .triangle = NNL_NEW(arena, double, n *n),
        .ridged = NNL_NEW(arena, double, n *n),
        .spare = NNL_NEW(arena, double, n *n),
        .work = NNL_NEW(arena, double, 2 * n * PANEL),
    };
}

void nnl_regression_clear(nnl_regression *self) {
    memset(self->triangle, 0, width(self) * width(self) * sizeof *self->triangle);
    self->rows = 0;
}

static void absorb(const nnl_regression *self, double *triangle, double *block, int rows,
                   int stride, int trapezoid_rows) {
    const int n = (int)width(self);
    const int panel = n < PANEL ? n : PANEL;
    int info = 0;
    dtpqrt_(&rows, &n, &trapezoid_rows, &panel, triangle, &n, block, &stride, self->work, &panel,
            self->work + width(self) * PANEL, &info);
}

void nnl_regression_add(nnl_regression *self, nnl_rows rows) {
    for (size_t i = 0; i < self->n_targets; i++) {
        memcpy(self->block + (self->n_terms + i) * ROWS, rows.data->targets[i] + rows.first,
               rows.count * sizeof *self->block);
    }
    absorb(self, self->triangle, self->block, (int)rows.count, ROWS, 0);
    self->rows += rows.count;
}

/* Returns N |e|^2 / (N - 1.4 g)^2, where the data determines g = n - ridge N |R^-1|^2 weights. */
static double solve(const nnl_regression *self, double ridge, double free_ridge, double *weights) {
    const size_t n = width(self);
    const int terms = (int)self->n_terms;
    const double rows = (double)self->rows;
    memcpy(self->ridged, self->triangle, n * n * sizeof *self->ridged);
    memset(self->spare, 0, n * n * sizeof *self->spare);
    for (size_t j = 0; j < self->n_terms; j++) {
        self->spare[j * (n + 1)] = sqrt(rows * (j < self->n_penalised ? ridge : free_ridge));
    }
    absorb(self, self->ridged, self->spare, (int)n, (int)n, (int)n);
    double squares = 0;
    for (size_t i = 0; i < self->n_targets; i++) {
        double *own = weights + i * self->n_terms;
        const double *column = self->ridged + (self->n_terms + i) * n;
        memcpy(own, column, self->n_terms * sizeof *own);
        cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, terms, self->ridged,
                    (int)n, own, 1);
        squares += nnl_max(0, nnl_dot(i + 1, column + terms, column + terms) -
                                  rows * ridge * nnl_dot(self->n_penalised, own, own));
    }
    int info = 0;
    dtrtri_("U", "N", &terms, self->ridged, &(int){(int)n}, &info, 1, 1);
    double determined = terms;
    for (size_t j = 0; j < self->n_terms; j++) {
        const double *column = self->ridged + j * n;
        determined -= rows * ridge * nnl_dot(self->n_penalised, column, column);
    }
    const double left = nnl_max(rows - COST_OF_WEIGHT * determined, 1e-3 * (rows - determined));
    return left > 0 ? rows * squares / (left * left) : INFINITY;
}

double nnl_regression_solve(const nnl_regression *self, double ridge, double *weights) {
    const size_t count = self->n_terms * width(self);
    const double scale = nnl_max(1e-30, nnl_dot(count, self->triangle, self->triangle) /
                                            (double)(self->rows * self->n_terms));
    double best = isnan(ridge) ? LEAST_RIDGE * scale : nnl_max(ridge, LEAST_RIDGE * scale);
    double least = INFINITY;
    for (int step = 0; isnan(ridge) && LEAST_RIDGE * pow(RIDGE_STEP, step) <= MOST_RIDGE; step++) {
        const double trial = LEAST_RIDGE * pow(RIDGE_STEP, step) * scale;
        const double score = solve(self, trial, FREE_RIDGE * scale, weights);
        if (score > 2 * least) {
            break;
        }
        best = score < least ? trial : best;
        least = nnl_min(score, least);
    }
    return solve(self, best, FREE_RIDGE * scale, weights);
}

void nnl_regression_predict(size_t n_terms, size_t n_targets, const double *weights,
                            const double *block, size_t rows, double *y) {
    for (size_t i = 0; i < n_targets; i++) {
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)n_terms, (int)rows, 1, block, ROWS,
                    weights + i * n_terms, 1, 0, y + i * ROWS, 1);
    }
}
