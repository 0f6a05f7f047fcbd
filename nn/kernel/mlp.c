#include "nn/kernel/mlp.h"

size_t nnl_mlp_weights(const nnl_mlp *net, size_t n_layers) {
    size_t count = 0;
    for (size_t layer = 0; layer < n_layers; layer++) {
        count += (net->sizes[layer] + 1) * net->sizes[layer + 1];
    }
    return count;
}

size_t nnl_mlp_values(const nnl_mlp *net) {
    size_t count = 0;
    for (size_t layer = 0; layer <= net->n_layers; layer++) {
        count += net->sizes[layer];
    }
    return count;
}

NNL_CLONED const nnl_real *nnl_mlp_forward(const nnl_mlp *net, const nnl_real *weights,
                                           nnl_real *values) {
    for (size_t layer = 0; layer < net->n_layers; layer++) {
        const size_t inputs = net->sizes[layer];
        const size_t units = net->sizes[layer + 1];
        nnl_real *sums = values + inputs;
        for (size_t j = 0; j < units; j++) {
            sums[j] = weights[inputs * units + j];
        }
        for (size_t i = 0; i < inputs; i++) {
            for (size_t j = 0; j < units; j++) {
                sums[j] += weights[i * units + j] * values[i];
            }
        }
        if (layer + 1 < net->n_layers) {
            NNL_SIMD
            for (size_t j = 0; j < units; j++) {
                sums[j] = tanh(sums[j]);
            }
        }
        weights += (inputs + 1) * units;
        values = sums;
    }
    return values;
}

void nnl_mlp_backward(const nnl_mlp *net, const nnl_real *weights, const nnl_real *values,
                      const nnl_real *output_deltas, nnl_real *deltas, nnl_real *gradient) {
    size_t first_value = nnl_mlp_values(net) - net->sizes[net->n_layers];
    size_t first_weight = nnl_mlp_weights(net, net->n_layers);
    const nnl_real *above = output_deltas;
    for (size_t layer = net->n_layers; layer-- > 0;) {
        const size_t inputs = net->sizes[layer];
        const size_t units = net->sizes[layer + 1];
        first_value -= inputs;
        first_weight -= (inputs + 1) * units;
        for (size_t i = 0; i <= inputs; i++) {
            const nnl_real value = i < inputs ? values[first_value + i] : 1;
            const size_t row = first_weight + i * units;
            for (size_t j = 0; j < units; j++) {
                gradient[row + j] = value * above[j];
            }
            if (i < inputs) {
                deltas[first_value + i] =
                    nnl_dot(units, weights + row, above) * (layer > 0 ? 1 - value * value : 1);
            }
        }
        above = deltas + first_value;
    }
}
