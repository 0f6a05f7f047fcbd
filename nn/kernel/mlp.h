/* A multilayer network with tanh hidden units and linear outputs.
 *
 * Weights are flat, layer by layer. A layer holds a row of its units for each of its inputs, then
 * a row of biases. `values` holds the inputs and then each layer's outputs, and `deltas` likewise.
 */
#ifndef NNL_NN_KERNEL_MLP_H
#define NNL_NN_KERNEL_MLP_H

#include "core/step/real.h"

typedef struct {
    size_t n_layers;
    const size_t *sizes; /* the inputs, then each layer */
} nnl_mlp;

/* The weights of the first `n_layers` layers, which is also where the next layer's begin. */
size_t nnl_mlp_weights(const nnl_mlp *net, size_t n_layers);
size_t nnl_mlp_values(const nnl_mlp *net);

/* From the inputs at the start of `values`. Returns the outputs, at its end. */
const nnl_real *nnl_mlp_forward(const nnl_mlp *net, const nnl_real *weights, nnl_real *values);

/* Back-propagates `output_deltas`, the slopes of a loss in the outputs. The start of `deltas` then
 * holds its slopes in the inputs, and `gradient` its slopes in the weights. */
void nnl_mlp_backward(const nnl_mlp *net, const nnl_real *weights, const nnl_real *values,
                      const nnl_real *output_deltas, nnl_real *deltas, nnl_real *gradient);

#endif
