#include "nn/networks/network.h"

#include <string.h>

const char *const nnl_activation_names[] = {"tanh",     "linear",     "logistic",
                                            "relu",     "saturating", "threshold",
                                            "gaussian", "softmax",    nullptr};

nnl_status nnl_network_read(const nnl_node *node, nnl_network *net, nnl_arena *arena,
                            nnl_error *err) {
    const char *name = nullptr;
    nnl_typed typed;
    NNL_TRY(nnl_typed_read(node, &nnl_network_registry, (void *)&name, &typed, arena, err));
    net->type = (const nnl_network_type *)typed.type;
    net->settings = typed.settings;
    net->at = node->at;
    if (net->n_outputs == 0 && !net->type->is_unsupervised) {
        return NNL_FAIL(err, node->at, "%s learns from targets; name their columns with --outputs",
                        typed.type->name);
    }
    return nnl_network_lay_out(net, arena, err);
}

nnl_status nnl_network_lay_out(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    net->n_trained = NNL_NONE;
    net->input_range = net->target_range = (nnl_range){-1, 1};
    NNL_TRY(net->type->create(net, arena, err));
    if (net->n_weights > NNL_MOST_WEIGHTS) {
        return NNL_FAIL(err, net->at,
                        "this network has %zu weights, and the limit is %d; make it smaller",
                        net->n_weights, NNL_MOST_WEIGHTS);
    }
    net->n_trained = net->n_trained == NNL_NONE ? net->n_weights : net->n_trained;
    net->weights = NNL_NEW(arena, double, net->n_weights);
    return NNL_OK;
}

/* One row's inputs and outputs follow the type's own work. */
double *nnl_network_work(const nnl_network *net, nnl_arena *arena) {
    return NNL_NEW(arena, double, net->work_size + net->n_inputs + net->n_outputs);
}

void nnl_network_rest(const nnl_network *net, double *work) {
    memset(work, 0, net->state_size * sizeof *work);
}

void nnl_network_slopes(const nnl_network *net, const double *weights, const double *x, double *y,
                        double *jacobian, double *input_slopes, double *work) {
    if (net->type->slopes) {
        net->type->slopes(net, weights, x, y, jacobian, input_slopes, work);
        return;
    }
    const double step = 1e-5; /* about the cube root of rounding, for inputs of size 1 */
    double *moved = memcpy(work + net->work_size, x, net->n_inputs * sizeof *x);
    double *below = moved + net->n_inputs;
    for (size_t i = 0; i < net->n_inputs; i++) {
        moved[i] = x[i] - step;
        net->type->evaluate(net->shape, weights, moved, work, below);
        moved[i] = x[i] + step;
        net->type->evaluate(net->shape, weights, moved, work, y);
        moved[i] = x[i];
        for (size_t o = 0; o < net->n_outputs; o++) {
            input_slopes[o * net->n_inputs + i] = (y[o] - below[o]) / (2 * step);
        }
    }
    net->type->differentiate(net, weights, x, y, jacobian, work);
}

void nnl_network_evaluate_block(const nnl_network *net, const double *weights, nnl_rows rows,
                                double *y, double *work) {
    if (net->type->evaluate_block) {
        net->type->evaluate_block(net, weights, rows, y, work);
        return;
    }
    double *x = work + net->work_size;
    double *outputs = x + net->n_inputs;
    for (size_t row = 0; row < rows.count; row++) {
        nnl_dataset_input_row(rows.data, rows.first + row, x);
        net->type->evaluate(net->shape, weights, x, work, outputs);
        for (size_t i = 0; i < net->n_outputs; i++) {
            y[i * NNL_BLOCK_ROWS + row] = outputs[i];
        }
    }
}
