/* Linear units that learn by Hebb's rule: each weight sums its input times its unit's target.
 *     w = sum(t x) / sum(x^2)
 * On standardised columns that is their correlation. */
#include "nn/networks/single_layer/single_layer.h"

static const nnl_param params[] = {{0}};

static nnl_status create(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    (void)err;
    nnl_single_layer_lay_out(net, arena);
    net->input_range = net->target_range = NNL_STANDARDISED;
    net->keeps_last_weights = true;
    return NNL_OK;
}

static nnl_status learn(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_dataset *data = task->data;
    double *ones = NNL_NEW(task->arena, double, data->rows);
    (void)err;
    for (size_t row = 0; row < data->rows; row++) {
        ones[row] = 1;
    }
    for (size_t i = 0; i <= net->n_inputs; i++) {
        const double *x = i < net->n_inputs ? data->inputs[i] : ones;
        const double squares = nnl_max(nnl_dot(data->rows, x, x), DBL_MIN);
        for (size_t j = 0; j < net->n_outputs; j++) {
            net->weights[i * net->n_outputs + j] =
                nnl_dot(data->rows, x, data->targets[j]) / squares;
        }
    }
    nnl_training_stop(task, NNL_STOP_DESIGNED);
    nnl_training_epoch(task, net->weights, NNL_UNKNOWN_LOSS);
    return NNL_OK;
}

const nnl_network_type nnl_network_hebb = {
    .info = {"hebb", "Linear units whose weights are correlations, by Hebb's rule", params, 0},
    .create = create,
    .start = nnl_single_layer_start,
    .learn = learn,
    NNL_MULTILAYER_FUNCTIONS,
};
