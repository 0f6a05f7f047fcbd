/* The first weights of a multilayer network. */
#include "nn/networks/dbn.h"
#include "nn/networks/multilayer.h"

/* Of a Gaussian visible unit, in its input's deviations. At 1, noise would explain uncorrelated
 * inputs entirely, and the weights would fade away. */
static constexpr double VISIBLE_NOISE = 0.5;

static void draw_uniform(const nnl_layer *layer, double bound, double *weights, nnl_rng *rng) {
    for (size_t i = 0; i < (layer->n_inputs + 1) * layer->n_units; i++) {
        weights[i] = nnl_rng_uniform(rng, -bound, bound);
    }
}

/* Units without bounds have no active region to share out, and only keep their input's size. */
static double unit_length(const nnl_layer *layer) {
    const double shared_out = 0.7 * pow((double)layer->n_units, 1 / (double)layer->n_inputs);
    switch (layer->activation) {
    case NNL_LINEAR:
        return 1;
    case NNL_RELU:
        return sqrt(2);
    case NNL_LOGISTIC:
        return 2 * shared_out;
    default:
        return shared_out;
    }
}

/* Nguyen and Widrow 1990: each unit's weights point in a random direction with length
 * 0.7 units^(1/inputs), and the biases spread the units' active regions over inputs in [-1, 1]. */
static void spread_units(const nnl_layer *layer, double *weights, nnl_rng *rng) {
    const size_t n = layer->n_inputs;
    const size_t units = layer->n_units;
    const double length = unit_length(layer);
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

/* How a method wants to see each input and hidden unit: Nguyen-Widrow within [-1, 1], and a
 * Boltzmann machine in units of its noise, or as a chance. */
static nnl_scaling view_values(const nnl_network *net, bool for_dbn, const nnl_training *task) {
    const nnl_mlp *mlp = net->shape;
    const nnl_activation kind = mlp->activations[0];
    const nnl_scaling inputs =
        nnl_scaling_fit(task->data->inputs, net->n_inputs, task->data,
                        for_dbn ? NNL_STANDARDISED : (nnl_range){-1, 1}, task->arena);
    const bool is_positive = kind == NNL_LOGISTIC || kind == NNL_GAUSSIAN || kind == NNL_THRESHOLD;
    const double lowest = is_positive ? 0 : -1;
    const size_t count = nnl_mlp_values(mlp);
    const nnl_scaling view = {.count = count,
                              .centres = NNL_NEW(task->arena, double, count),
                              .spreads = NNL_NEW(task->arena, double, count)};
    for (size_t i = 0; i < net->n_inputs; i++) {
        view.centres[i] = inputs.centres[i];
        view.spreads[i] = inputs.spreads[i] * (for_dbn ? VISIBLE_NOISE : 1);
    }
    for (size_t i = net->n_inputs; i < count; i++) {
        view.centres[i] = for_dbn ? lowest : (1 + lowest) / 2;
        view.spreads[i] = 1 - view.centres[i];
    }
    return view;
}

/* Makes weights that read the view read the values themselves, and scales each sum by `gain`. */
static void absorb_view(const nnl_layer *layer, const nnl_scaling *view, double gain,
                        double *weights) {
    double *biases = weights + layer->n_inputs * layer->n_units;
    for (size_t j = 0; j < layer->n_units; j++) {
        biases[j] *= gain;
        for (size_t i = 0; i < layer->n_inputs; i++) {
            double *weight = &weights[i * layer->n_units + j];
            *weight *= gain / view->spreads[layer->first_input + i];
            biases[j] -= *weight * view->centres[layer->first_input + i];
        }
    }
}

nnl_status nnl_multilayer_start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_mlp *mlp = net->shape;
    const nnl_activation kind = mlp->activations[0];
    const nnl_init init = (nnl_init)((const nnl_multilayer_settings *)net->settings)->init;
    (void)err;
    const bool has_view = init == NNL_INIT_NGUYEN_WIDROW || init == NNL_INIT_DBN;
    const nnl_scaling view =
        has_view ? view_values(net, init == NNL_INIT_DBN, task) : (nnl_scaling){0};
    for (size_t index = 0; index < mlp->n_layers; index++) {
        const nnl_layer layer = nnl_mlp_layer(mlp, index);
        double *weights = net->weights + layer.first_weight;
        const bool is_hidden = index + 1 < mlp->n_layers;
        if (init == NNL_INIT_SMALL) {
            draw_uniform(&layer, 0.5, weights, task->rng);
        } else if (init == NNL_INIT_NGUYEN_WIDROW && is_hidden) {
            spread_units(&layer, weights, task->rng);
            absorb_view(&layer, &view, 1, weights);
        } else if (init == NNL_INIT_DBN && is_hidden) {
            nnl_dbn_pretrain(net, index, &view, task);
            /* tanh(a / 2) = 2 logistic(a) - 1 */
            absorb_view(&layer, &view, kind == NNL_TANH ? 0.5 : 1, weights);
        } else {
            /* Each sum then has about the variance of one input; ReLU passes only half of it. */
            const double gain = layer.activation == NNL_RELU ? 6 : is_hidden ? 3 : 1;
            draw_uniform(&layer, sqrt(gain / (double)layer.n_inputs), weights, task->rng);
        }
    }
    return NNL_OK;
}
