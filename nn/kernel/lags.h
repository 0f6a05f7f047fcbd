/* The past that a difference equation reads, in MATLAB's convention:
 *
 *     phi(k) = y(k-1) .. y(k-na),  then for each input u(k-nk) .. u(k-nk-nb+1),  then 1
 *
 * Each y holds all the outputs. The state holds the same outputs, and then for each input u(k-1)
 * back to the oldest that is read. */
#ifndef NNL_NN_KERNEL_LAGS_H
#define NNL_NN_KERNEL_LAGS_H

#include "core/step/real.h"

typedef struct {
    size_t n_outputs, n_inputs, na;
    const size_t *nb, *nk;    /* of each input; nb is at least 1 */
    size_t n_states, n_terms; /* the sizes of the state and of phi */
} nnl_lags;

/* How many of an input's past values the state holds. */
static inline size_t nnl_lags_kept(const nnl_lags *lags, size_t input) {
    return lags->nk[input] + lags->nb[input] - 1;
}

/* Where an input's u(k-nk) lies in phi. */
size_t nnl_lags_newest(const nnl_lags *lags, size_t input);

/* phi(k), from the state and u(k). */
void nnl_lags_gather(const nnl_lags *lags, const nnl_real *x, const nnl_real *u, nnl_real *phi);

/* The next state, after u(k) and y(k). `next` may be `x`. */
void nnl_lags_shift(const nnl_lags *lags, const nnl_real *x, const nnl_real *u, const nnl_real *y,
                    nnl_real *next);

#endif
