/* The first weights of a multilayer network. */
#include "nn/networks/multilayer.h"
#include "nn/train/training.h"

static void draw_uniform(const nnl_layer *layer, double bound, double *weights, nnl_rng *rng) {
    for (size_t i = 0; i < (layer->n_inputs + 1) * layer->n_units; i++) {
        weights[i] = nnl_rng_uniform(rng, -bound, bound);
    }
}

/* Nguyen and Widrow 1990: each unit's weights point in a random direction with length
 * 0.7 units^(1/inputs), and the biases spread the units' active regions over inputs in [-1, 1]. */
static void spread_units(const nnl_layer *layer, double *weights, nnl_rng *rng) {
    const size_t n = layer->n_inputs;
    const size_t units = layer->n_units;
    const double active_width = layer->activation == NNL_LOGISTIC ? 2 : 1;
    const double length = active_width * 0.7 * pow((double)units, 1 / (double)n);
    draw_uniform(layer, 1, weights, rng);
    for (size_t j = 0; j < units; j++) {
        double squares = DBL_MIN;
        for (size_t i = 0; i < n; i++) {
            squares += weights[i * units + j] * weights[i * units + j];
        }
        for (size_t i = 0; i < n; i++) {
            weights[i * units + j] *= length / sqrt(squares);
        }
        const double place = (2 * (double)j + 1) / (double)units - 1;
        weights[n * units + j] = length * place * nnl_sign(weights[j]);
    }
}

nnl_status nnl_multilayer_start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_mlp *mlp = net->shape;
    const nnl_init init = (nnl_init)((const nnl_multilayer_settings *)net->settings)->init;
    (void)err;
    for (size_t index = 0; index < mlp->n_layers; index++) {
        const nnl_layer layer = nnl_mlp_layer(mlp, index);
        double *weights = net->weights + layer.first_weight;
        const bool is_hidden = index + 1 < mlp->n_layers;
        if (init == NNL_INIT_SMALL) {
            draw_uniform(&layer, 0.5, weights, task->rng);
        } else if (init == NNL_INIT_NGUYEN_WIDROW && is_hidden) {
            spread_units(&layer, weights, task->rng);
        } else {
            /* Each sum then has about the variance of one input; ReLU passes only half of it. */
            const double gain = layer.activation == NNL_RELU ? 6 : is_hidden ? 3 : 1;
            draw_uniform(&layer, sqrt(gain / (double)layer.n_inputs), weights, task->rng);
        }
    }
    return NNL_OK;
}
