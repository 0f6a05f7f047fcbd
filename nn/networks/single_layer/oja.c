/* Hebb's rule without targets, which finds principal components (Oja 1982; for several units,
 * Sanger 1989). With d = x - mean:
 *     w[j] += rate y[j] (d - sum over k <= j of y[k] w[k]) */
#include "core/text.h"
#include "nn/kernel/projection.h"
#include "nn/networks/single_layer/single_layer.h"
#include <gsl/gsl_statistics_double.h>

typedef struct {
    size_t hidden;
    double rate;
} settings;

static const nnl_param params[] = {
    NNL_WHOLE(settings, hidden, 1, 1, 1000, "Principal components"),
    NNL_REAL(settings, rate, NNL_AUTO, NNL_POSITIVE, "",
             "A steady rate; default: one that is safe for the data, and falls"),
    {0},
};

static size_t units_of(const nnl_network *net) {
    return ((const settings *)net->settings)->hidden;
}

static nnl_status create(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    const size_t units = units_of(net);
    if (units > net->n_inputs) {
        return NNL_FAIL(err, net->at, "%zu inputs have no %zu components; make hidden smaller",
                        net->n_inputs, units);
    }
    const char **names = NNL_NEW(arena, const char *, units + 1);
    for (size_t j = 0; j <= units; j++) {
        names[j] = j < units ? nnl_format(arena, "component%zu", j + 1) : "distance";
    }
    net->shape = NNL_COPY(arena, nnl_projection, (&(nnl_projection){units, net->n_inputs}), 1);
    net->output_names = names;
    net->n_outputs = units + 1;
    net->n_trained = units * net->n_inputs;
    net->n_weights = net->n_trained + net->n_inputs;
    net->input_range = NNL_STANDARDISED;
    net->keeps_last_weights = true; /* the distance does not tell the components apart */
    return NNL_OK;
}

static nnl_status start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    for (size_t i = 0; i < net->n_inputs; i++) {
        net->weights[net->n_trained + i] =
            gsl_stats_mean(task->data->inputs[i], 1, task->data->rows);
    }
    return nnl_single_layer_start(net, task, err);
}

/* NOLINTEND(readability-non-const-parameter) */

static void learn_row(nnl_network *net, const nnl_dataset *data, size_t row, double rate,
                      double *work) {
    const size_t n = net->n_inputs;
    double *y = work + n;
    (void)data;
    (void)row;
    nnl_projection_forward(net->shape, net->weights, work, nullptr, y);
    for (size_t i = 0; i < n; i++) {
        double rest = work[i] - net->weights[net->n_trained + i];
        for (size_t j = 0; j < units_of(net); j++) {
            rest -= y[j] * net->weights[j * n + i];
            net->weights[j * n + i] += rate * y[j] * rest;
        }
    }
}

/* A step multiplies an error in a unit's length by 1 - 2 rate y^2, and y^2 is at most |d|^2. */
static nnl_status learn(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const double largest = nnl_largest_squared_input(task->data, net->weights + net->n_trained);
    (void)err;
    nnl_single_layer_settle(net, task, learn_row, ((const settings *)net->settings)->rate,
                            0.5 / nnl_max(largest, DBL_MIN));
    return NNL_OK;
}

const nnl_network_type nnl_network_oja = {
    .info = {"oja", "Linear units that find principal components by Hebb's rule", params,
             sizeof(settings)},
    .is_unsupervised = true,
    .create = create,
    .start = start,
    .learn = learn,
    .evaluate = nnl_projection_forward,
};
