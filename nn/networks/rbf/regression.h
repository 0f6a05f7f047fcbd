/* Linear least squares for the last layer, by a QR factorisation that takes in a block of rows at a
 * time. Unlike the normal equations, it does not square the condition number. */
#ifndef NNL_NN_NETWORKS_RBF_REGRESSION_H
#define NNL_NN_NETWORKS_RBF_REGRESSION_H

#include "nn/networks/network.h"

typedef struct {
    size_t n_terms, n_targets;
    size_t n_penalised; /* the first so many terms feel the ridge */
    size_t rows;
    double *block;    /* [term * NNL_BLOCK_ROWS + row], for the caller to fill */
    double *triangle; /* R of [terms, targets], by columns */
    double *ridged, *spare, *work;
} nnl_regression;

nnl_regression nnl_regression_new(size_t n_terms, size_t n_penalised, size_t n_targets,
                                  nnl_arena *arena);

void nnl_regression_clear(nnl_regression *self);

/* Takes in the block, with these rows' targets. */
void nnl_regression_add(nnl_regression *self, nnl_rows rows);

/* Minimises each target's mean squared error plus ridge |w|^2, into [target * n_terms + term]. A
 * ridge of NaN is chosen by generalised cross-validation, whose score is returned. */
double nnl_regression_solve(const nnl_regression *self, double ridge, double *weights);

/* The outputs [target * NNL_BLOCK_ROWS + row] that such weights give for a block of terms. */
void nnl_regression_predict(size_t n_terms, size_t n_targets, const double *weights,
                            const double *block, size_t rows, double *y);

#endif
