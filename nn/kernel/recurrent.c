#include "nn/kernel/recurrent.h"

static nnl_real *layer_sums(const nnl_layer *layer, const nnl_real *weights, nnl_real *values) {
    const size_t sizes[2] = {layer->n_inputs, layer->n_units};
    const nnl_mlp linear = {1, sizes, NULL, false};
    nnl_mlp_forward(&linear, weights + layer->first_weight, values + layer->first_input);
    return values + layer->first_unit;
}

const nnl_real *nnl_recurrent_step(const nnl_recurrent *net, const nnl_real *weights,
                                   const nnl_real *x, nnl_real *values) {
    const bool has_started = nnl_recurrent_has_started(net, values);
    for (size_t i = 0; i < net->n_past; i++) {
        values[i] = has_started ? values[net->sources[i]] : weights[net->first_initial + i];
    }
    for (size_t i = 0; i < net->n_inputs; i++) {
        values[net->n_past + i] = x[i];
    }
    values[net->n_values - 1] = 1;
    nnl_real *sums = layer_sums(&net->hidden, weights, values);
    for (size_t j = 0; j < net->n_diagonal; j++) {
        sums[j] += weights[net->first_diagonal + j] * values[j];
    }
    nnl_activate(net->hidden.activation, net->hidden.n_units, sums);
    return layer_sums(&net->output, weights, values);
}

void nnl_recurrent_evaluate(const void *shape, const nnl_real *weights, const nnl_real *x,
                            nnl_real *work, nnl_real *y) {
    const nnl_recurrent *net = shape;
    nnl_put(y, nnl_recurrent_step(net, weights, x, work), net->output.n_units);
}
