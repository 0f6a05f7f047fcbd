/* Multilayer networks of any depth, and cascade-forward ones. */
#include "nn/networks/multilayer.h"

#include "core/text.h"
#include "nn/train/training.h"
#include <string.h>

enum { MOST_LAYERS = 100, MOST_UNITS = 10000, DEFAULT_UNITS = 10, INSPECTED_ROWS = 4096 };

typedef nnl_multilayer_settings settings;

static const char *const outputs[] = {"auto",       "tanh",      "linear",   "logistic", "relu",
                                      "saturating", "threshold", "gaussian", "softmax",  nullptr};
static const char *const inits[] = {"nguyen_widrow", "fan_in", "small", "dbn", nullptr};

static const nnl_param params[] = {
    NNL_VECTOR(settings, hidden, NNL_AUTO, NNL_BETWEEN(0, MOST_UNITS),
               "Units in each hidden layer; default 10, and 0 for none"),
    NNL_CHOICE(settings, activation, nnl_activation_names, "Of the hidden units"),
    NNL_CHOICE(settings, output, outputs,
               "The outputs' activation: softmax for classes, or else linear"),
    NNL_CHOICE(settings, init, inits, "How the weights start"),
    {0},
};

/* Squashing outputs reach their ends only with endless weights, so targets keep clear of them. */
static nnl_range target_range(nnl_activation output, bool classifies) {
    switch (output) {
    case NNL_LOGISTIC:
    case NNL_GAUSSIAN:
    case NNL_RELU:
        return (nnl_range){0.1, 0.9};
    case NNL_TANH:
    case NNL_SATURATING:
        return (nnl_range){-0.8, 0.8};
    case NNL_THRESHOLD:
        return (nnl_range){0, 1};
    case NNL_SOFTMAX:
        return NNL_UNSCALED;
    default:
        return classifies ? NNL_UNSCALED : (nnl_range){-1, 1};
    }
}

static nnl_status lay_out(nnl_network *net, bool cascades, nnl_arena *arena, nnl_error *err) {
    settings *given = net->settings;
    if (given->hidden.count == 0) {
        given->hidden = (nnl_vector){1, NNL_COPY(arena, double, &(double){DEFAULT_UNITS}, 1)};
    }
    size_t *sizes = NNL_NEW(arena, size_t, given->hidden.count + 2);
    nnl_activation *activations = NNL_NEW(arena, nnl_activation, given->hidden.count + 1);
    nnl_mlp mlp = {.sizes = sizes, .activations = activations, .cascades = cascades};
    sizes[0] = net->n_inputs;
    for (size_t i = 0; i < given->hidden.count; i++) {
        const double units = given->hidden.values[i];
        if (units != floor(units) || i == MOST_LAYERS) {
            return NNL_FAIL(err, net->at,
                            "hidden takes a whole number of units for each of at most %d layers",
                            MOST_LAYERS);
        }
        if (units > 0) {
            activations[mlp.n_layers++] = (nnl_activation)given->activation;
            sizes[mlp.n_layers] = (size_t)units;
        }
    }
    const nnl_activation automatic = net->classifies ? NNL_SOFTMAX : NNL_LINEAR;
    const nnl_activation output =
        given->output > 0 ? (nnl_activation)(given->output - 1) : automatic;
    if (output == NNL_SOFTMAX && net->n_outputs < 2) {
        return NNL_FAIL(err, net->at,
                        "one softmax output is always 1; use logistic, or train on classes");
    }
    if (given->init == NNL_INIT_DBN && mlp.n_layers > 0 && given->activation != NNL_TANH &&
        given->activation != NNL_LOGISTIC) {
        return NNL_FAIL(err, net->at,
                        "init: dbn trains units that are on or off by chance, which %s units "
                        "cannot stand for; use tanh or logistic units, or another init",
                        nnl_activation_names[given->activation]);
    }
    activations[mlp.n_layers++] = output;
    sizes[mlp.n_layers] = net->n_outputs;
    net->shape = NNL_COPY(arena, nnl_mlp, &mlp, 1);
    net->n_weights = nnl_mlp_weights(&mlp, mlp.n_layers);
    net->mixes_inputs = mlp.n_layers > 1;
    net->work_size = nnl_multilayer_block_work(&mlp);
    net->target_range = target_range(output, net->classifies);
    net->is_flat =
        output == NNL_THRESHOLD || (mlp.n_layers > 1 && given->activation == NNL_THRESHOLD);
    return NNL_OK;
}

static nnl_status create_mlp(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    return lay_out(net, false, arena, err);
}

static nnl_status create_cascade(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    return lay_out(net, true, arena, err);
}

void nnl_multilayer_slopes(const nnl_network *net, const double *weights, const double *x,
                           double *y, double *jacobian, double *input_slopes, double *work) {
    const size_t n_values = nnl_mlp_values(net->shape);
    double *deltas = work + n_values;
    double *picked = memset(deltas + n_values, 0, net->n_outputs * sizeof *work);
    nnl_mlp_evaluate(net->shape, weights, x, work, y);
    for (size_t i = 0; i < net->n_outputs; i++) {
        picked[i] = 1;
        nnl_mlp_backward(net->shape, weights, work, picked, deltas, jacobian + i * net->n_trained);
        picked[i] = 0;
        if (input_slopes) {
            memcpy(input_slopes + i * net->n_inputs, deltas, net->n_inputs * sizeof *deltas);
        }
    }
}

void nnl_multilayer_differentiate(const nnl_network *net, const double *weights, const double *x,
                                  double *y, double *jacobian, double *work) {
    nnl_multilayer_slopes(net, weights, x, y, jacobian, nullptr, work);
}

/* A unit whose slope is under a fiftieth of its best on nearly every row can no longer learn. */
static void inspect(const nnl_network *net, const nnl_training *task) {
    const nnl_mlp *mlp = net->shape;
    const nnl_activation kind = mlp->activations[0];
    const size_t end = nnl_mlp_values(mlp) - net->n_outputs;
    const size_t n_rows = task->data->rows < INSPECTED_ROWS ? task->data->rows : INSPECTED_ROWS;
    const double least_slope = kind == NNL_LOGISTIC ? 0.005 : 0.02;
    double *work = nnl_network_work(net, task->arena);
    size_t *lively_rows = NNL_NEW(task->arena, size_t, end);
    for (size_t first = 0; first < n_rows; first += NNL_BLOCK_ROWS) {
        const nnl_rows rows = nnl_rows_from(task->data, first, n_rows);
        nnl_multilayer_forward_block(mlp, net->weights, rows, work);
        for (size_t i = net->n_inputs * NNL_BLOCK_ROWS; i < end * NNL_BLOCK_ROWS; i++) {
            const double slope =
                kind == NNL_GAUSSIAN ? work[i] : nnl_activation_slope(kind, 0, work[i]);
            lively_rows[i / NNL_BLOCK_ROWS] +=
                i % NNL_BLOCK_ROWS < rows.count && slope >= least_slope;
        }
    }
    size_t saturated = 0;
    for (size_t i = net->n_inputs; i < end && !net->is_flat; i++) {
        saturated += 100 * lively_rows[i] <= n_rows;
    }
    if (saturated > 0) {
        nnl_training_remark(task, nnl_format(task->arena,
                                             "%zu of %zu hidden units are saturated on 99%% of the "
                                             "rows; fewer units, or regularisation, may do as well",
                                             saturated, end - net->n_inputs));
    }
}

#define MULTILAYER_TYPE(name, summary, create_)            \
    {                                                      \
        .info = {name, summary, params, sizeof(settings)}, \
        .create = (create_),                               \
        .start = nnl_multilayer_start,                     \
        NNL_MULTILAYER_FUNCTIONS,                          \
        .inspect = inspect,                                \
    }

const nnl_network_type nnl_network_mlp =
    MULTILAYER_TYPE("mlp", "A multilayer network of any depth", create_mlp);
const nnl_network_type nnl_network_cascade = MULTILAYER_TYPE(
    "cascade", "A multilayer network in which each layer reads all that came before",
    create_cascade);
