/* Sums J'J and J'e over blocks of rows by BLAS, so that all of J is never held. */
#ifndef NNL_NN_TRAIN_GRAM_H
#define NNL_NN_TRAIN_GRAM_H

#include "core/arena.h"

/* Room for one thread to gather blocks in single precision. */
typedef struct {
    float *rows, *product;
    size_t n_rows;
} nnl_gram_work;

typedef struct {
    size_t size;
    double *matrix; /* the lower triangle of J'J, size by size; or nullptr for J'e alone */
    double *vector;
    nnl_gram_work *quick; /* or nullptr, for double precision */
} nnl_gram;

nnl_gram_work nnl_gram_work_new(size_t size, nnl_arena *arena);

void nnl_gram_clear(const nnl_gram *self);

/* `jacobian` is [weight * NNL_BLOCK_ROWS + row]. `errors` may be nullptr. */
void nnl_gram_add(const nnl_gram *self, const double *jacobian, const double *errors, size_t rows);

/* After the last block. */
void nnl_gram_finish(const nnl_gram *self);

/* Factors the lower triangle of `matrix`, with `ridge` added to its diagonal, into `factor`, which
 * may be the same array. False unless that is positive definite. */
bool nnl_cholesky(size_t size, const double *matrix, double ridge, double *factor);

/* Solves in place. */
void nnl_cholesky_solve(size_t size, const double *factor, double *x);

#endif
