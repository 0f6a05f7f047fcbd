/* A restricted Boltzmann machine with binary hidden units, trained by contrastive divergence (CD-1,
 * Hinton 2002). Its first visible units are Gaussian, with a noise of 1, and the rest binary. */
#ifndef NNL_NN_NETWORKS_RBM_H
#define NNL_NN_NETWORKS_RBM_H

#include "core/arena.h"
#include "core/step/random.h"

enum { NNL_RBM_BATCH = 32 };

/* Arrays over a batch are [unit * NNL_RBM_BATCH + row]. */
typedef struct {
    size_t n_visible, n_gaussian, n_hidden;
    double
        *weights; /* as a layer's: a row of hidden units for each visible one, then their biases */
    double *visible_biases;
    double *visible; /* the batch, for the caller to fill */
    double *hidden, *dreamt_visible, *dreamt_hidden;
} nnl_rbm;

/* It starts `weights` small, and trains them in place. */
nnl_rbm nnl_rbm_new(size_t n_visible, size_t n_gaussian, size_t n_hidden, double *weights,
                    nnl_rng *rng, nnl_arena *arena);

/* One step on the batch. Returns the mean squared error of its reconstruction before that step. */
double nnl_rbm_learn(const nnl_rbm *self, nnl_rng *rng);

#endif
