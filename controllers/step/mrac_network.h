/* The network of nn_mrac, with its update. Each channel has weights of its own:
 *
 *     output = W . phi(z),    W <- keep W + step phi / (phi . phi, if normalised)
 *
 * A normalised network thus moves its output at z by `step`. For a hidden layer, phi is the
 * output's gradient in the weights. */
#ifndef NNL_CONTROLLERS_STEP_MRAC_NETWORK_H
#define NNL_CONTROLLERS_STEP_MRAC_NETWORK_H

#include "controllers/step/law.h"
#include "nn/kernel/mlp.h"
#include "nn/kernel/rbf.h"

typedef struct {
    size_t n_channels, n_inputs;
    size_t n_ranged; /* the first inputs, whose range the user can set */
    bool has_hidden_layer;
    nnl_rbf_table rbf; /* over the first inputs */
    nnl_mlp mlp;
    /* Whether the inputs, scaled to about +-1, are clipped, and phi also has them and a bias. */
    bool has_linear_part;
    bool is_normalised;
    nnl_real keep;           /* 1 - the sigma-modification of one sample */
    nnl_real e_modification; /* the share of W that is lost for a step of 1 */
    nnl_real dead_zone;      /* in the units of `error` below */
    nnl_real bound;          /* on each channel's |W|; may be infinite */
    size_t n_weights;        /* of one channel, padded, with the linear part last */
    size_t n_unit_weights;   /* those before the linear part */
    size_t work_size;        /* the memory is this, and then each channel's weights */
} nnl_mrac_network;

void nnl_mrac_network_reset(const nnl_mrac_network *self, nnl_real *memory, nnl_rng *rng);

/* Gives each channel's output at z, which it may clip, and then learns unless `in` is frozen. */
void nnl_mrac_network_step(const nnl_mrac_network *self, nnl_real *memory, const nnl_sample *in,
                           nnl_real *z, const nnl_real *steps, nnl_real error, nnl_real *outputs);

/* Over all channels. */
nnl_real nnl_mrac_network_norm(const nnl_mrac_network *self, const nnl_real *memory);

#endif
