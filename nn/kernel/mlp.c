#include "nn/kernel/mlp.h"

#include "core/attributes.h"

enum { GROUP = 8 };

size_t nnl_mlp_weights(const nnl_mlp *net, size_t n_layers) {
    if (n_layers == 0) {
        return 0;
    }
    const nnl_layer last = nnl_mlp_layer(net, n_layers - 1);
    return last.first_weight + (last.n_inputs + 1) * last.n_units;
}

size_t nnl_mlp_values(const nnl_mlp *net) {
    const nnl_layer last = nnl_mlp_layer(net, net->n_layers - 1);
    return last.first_unit + last.n_units;
}

NNL_INLINE nnl_real unit_sum(const nnl_layer *layer, const nnl_real *weights,
                             const nnl_real *inputs, size_t unit) {
    nnl_real sum = weights[layer->n_inputs * layer->n_units + unit];
    for (size_t i = 0; i < layer->n_inputs; i++) {
        sum += weights[i * layer->n_units + unit] * inputs[i];
    }
    return sum;
}

/* A vector of units at a time. The last vector overlaps the one before, rather than run short. */
NNL_INLINE void layer_sums(const nnl_layer *layer, const nnl_real *weights, const nnl_real *inputs,
                           nnl_real *sums) {
    const size_t units = layer->n_units;
    for (size_t j = 0; units < GROUP && j < units; j++) {
        sums[j] = unit_sum(layer, weights, inputs, j);
    }
    for (size_t next = 0; units >= GROUP && next < units; next += GROUP) {
        const size_t first = next + GROUP <= units ? next : units - GROUP;
        nnl_real group[GROUP];
        NNL_SIMD
        for (size_t j = 0; j < GROUP; j++) {
            group[j] = weights[layer->n_inputs * units + first + j];
        }
        for (size_t i = 0; i < layer->n_inputs; i++) {
            NNL_SIMD
            for (size_t j = 0; j < GROUP; j++) {
                group[j] += weights[i * units + first + j] * inputs[i];
            }
        }
        NNL_SIMD
        for (size_t j = 0; j < GROUP; j++) {
            sums[first + j] = group[j];
        }
    }
}

NNL_CLONED const nnl_real *nnl_mlp_forward(const nnl_mlp *net, const nnl_real *weights,
                                           nnl_real *values) {
    nnl_real *outputs = values;
    for (size_t index = 0; index < net->n_layers; index++) {
        const nnl_layer layer = nnl_mlp_layer(net, index);
        outputs = values + layer.first_unit;
        layer_sums(&layer, weights + layer.first_weight, values + layer.first_input, outputs);
        if (layer.activation != NNL_LINEAR) {
            nnl_activate(layer.activation, layer.n_units, outputs);
        }
    }
    return outputs;
}

/* From slopes in a layer's outputs to slopes in its sums. */
NNL_INLINE void through_activation(const nnl_layer *layer, const nnl_real *weights,
                                   const nnl_real *values, nnl_real *deltas) {
    const nnl_activation kind = layer->activation;
    const nnl_real *outputs = values + layer->first_unit;
    const nnl_real shared = kind == NNL_SOFTMAX ? nnl_dot(layer->n_units, deltas, outputs) : 0;
    for (size_t j = 0; j < layer->n_units; j++) {
        const nnl_real sum =
            kind == NNL_GAUSSIAN ? unit_sum(layer, weights, values + layer->first_input, j) : 0;
        deltas[j] = kind == NNL_SOFTMAX ? outputs[j] * (deltas[j] - shared)
                                        : deltas[j] * nnl_activation_slope(kind, sum, outputs[j]);
    }
}

NNL_CLONED void nnl_mlp_backward(const nnl_mlp *net, const nnl_real *weights,
                                 const nnl_real *values, const nnl_real *output_deltas,
                                 nnl_real *deltas, nnl_real *gradient) {
    const nnl_layer last = nnl_mlp_layer(net, net->n_layers - 1);
    for (size_t i = 0; i < last.first_unit + last.n_units; i++) {
        deltas[i] = i < last.first_unit ? 0 : output_deltas[i - last.first_unit];
    }
    for (size_t index = net->n_layers; index-- > 0;) {
        const nnl_layer layer = nnl_mlp_layer(net, index);
        nnl_real *own = deltas + layer.first_unit;
        through_activation(&layer, weights + layer.first_weight, values, own);
        for (size_t i = 0; i <= layer.n_inputs; i++) {
            const nnl_real input = i < layer.n_inputs ? values[layer.first_input + i] : 1;
            const size_t row = layer.first_weight + i * layer.n_units;
            NNL_SIMD
            for (size_t j = 0; j < layer.n_units; j++) {
                gradient[row + j] = input * own[j];
            }
            if (i < layer.n_inputs) {
                deltas[layer.first_input + i] += nnl_dot(layer.n_units, weights + row, own);
            }
        }
    }
}

void nnl_mlp_evaluate(const void *shape, const nnl_real *weights, const nnl_real *x, nnl_real *work,
                      nnl_real *y) {
    const nnl_mlp *net = shape;
    nnl_put(work, x, net->sizes[0]);
    nnl_put(y, nnl_mlp_forward(net, weights, work), net->sizes[net->n_layers]);
}
