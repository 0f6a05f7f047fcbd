/* A multilayer network, one row at a time.
 *
 * Weights are flat, layer by layer. A layer holds a row of its units for each of its inputs, then
 * a row of biases. `values` holds the inputs and then each layer's outputs, and `deltas` likewise.
 */
#ifndef NNL_NN_KERNEL_MLP_H
#define NNL_NN_KERNEL_MLP_H

#include "nn/kernel/activation.h"

typedef struct {
    size_t n_layers;
    const size_t *sizes;               /* the inputs, then each layer */
    const nnl_activation *activations; /* of each layer; NULL is tanh, with linear outputs */
    bool cascades;                     /* each layer reads the inputs and all layers before it */
} nnl_mlp;

/* Where one layer lies among the values and the weights. */
typedef struct {
    size_t first_input, n_inputs, first_unit, n_units, first_weight;
    nnl_activation activation;
} nnl_layer;

static inline nnl_layer nnl_mlp_layer(const nnl_mlp *net, size_t index) {
    nnl_layer layer = {0, net->sizes[0], net->sizes[0], net->sizes[1], 0, NNL_TANH};
    for (size_t i = 1; i <= index; i++) {
        layer.first_weight += (layer.n_inputs + 1) * layer.n_units;
        layer.first_input = net->cascades ? 0 : layer.first_unit;
        layer.first_unit += layer.n_units;
        layer.n_inputs = layer.first_unit - layer.first_input;
        layer.n_units = net->sizes[i + 1];
    }
    layer.activation = net->activations            ? net->activations[index]
                       : index + 1 < net->n_layers ? NNL_TANH
                                                   : NNL_LINEAR;
    return layer;
}

/* The weights of the first `n_layers` layers, which is also where the next layer's begin. */
size_t nnl_mlp_weights(const nnl_mlp *net, size_t n_layers);
size_t nnl_mlp_values(const nnl_mlp *net);

/* From the inputs at the start of `values`. Returns the outputs, at its end. */
const nnl_real *nnl_mlp_forward(const nnl_mlp *net, const nnl_real *weights, nnl_real *values);

/* Back-propagates `output_deltas`, the slopes of a loss in the outputs. The start of `deltas` then
 * holds its slopes in the inputs, and `gradient` its slopes in the weights. */
void nnl_mlp_backward(const nnl_mlp *net, const nnl_real *weights, const nnl_real *values,
                      const nnl_real *output_deltas, nnl_real *deltas, nnl_real *gradient);

/* As an nnl_forward, whose work is the values. */
void nnl_mlp_evaluate(const void *shape, const nnl_real *weights, const nnl_real *x, nnl_real *work,
                      nnl_real *y);

#endif
