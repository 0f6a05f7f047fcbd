#include "nn/networks/single_layer/single_layer.h"

#include "nn/train/network_objective.h"
#include <string.h>

static constexpr double SETTLED = 1e-5; /* an epoch's move, over the length of the weights */

void nnl_single_layer_lay_out(nnl_network *net, nnl_arena *arena) {
    const size_t sizes[] = {net->n_inputs, net->n_outputs};
    const nnl_mlp mlp = {.n_layers = 1, .sizes = NNL_COPY(arena, size_t, sizes, 2)};
    net->shape = NNL_COPY(arena, nnl_mlp, &mlp, 1);
    net->n_weights = nnl_mlp_weights(&mlp, 1);
    net->work_size = nnl_multilayer_block_work(&mlp);
    net->wants_every_row = true;
}

nnl_status nnl_single_layer_start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const double bound = 0.1 / sqrt((double)net->n_inputs);
    (void)err;
    for (size_t j = 0; j < net->n_trained; j++) {
        net->weights[j] = nnl_rng_uniform(task->rng, -bound, bound);
    }
    return NNL_OK;
}

double nnl_largest_squared_input(const nnl_dataset *data, const double *centre) {
    double largest = 0;
    for (size_t row = 0; row < data->rows; row++) {
        double squares = 0;
        for (size_t i = 0; i < data->n_inputs; i++) {
            const double x = data->inputs[i][row] - (centre ? centre[i] : 0);
            squares += x * x;
        }
        largest = nnl_max(largest, squares);
    }
    return largest;
}

static bool has_settled(size_t n, const double *before, const double *weights) {
    double squares = 0;
    for (size_t j = 0; j < n; j++) {
        squares += (weights[j] - before[j]) * (weights[j] - before[j]);
    }
    return squares <= SETTLED * SETTLED * nnl_dot(n, weights, weights);
}

/* The rows keep one order, so at a steady rate the epochs end ever nearer to one point. That point
 * lies off the optimum by an amount that shrinks with the rate. */
void nnl_single_layer_settle(nnl_network *net, const nnl_training *task, nnl_row_rule rule,
                             double rate, double safe_rate) {
    const nnl_objective objective =
        nnl_network_objective(net, task->data, task->threads, task->arena);
    const double first_loss = objective.loss(objective.self, net->weights);
    const bool falls = isnan(rate);
    double *work = nnl_network_work(net, task->arena);
    double *before = NNL_NEW(task->arena, double, net->n_trained);
    bool was_settled = false;
    rate = falls ? safe_rate : rate;
    for (size_t epoch = 1;; epoch++) {
        memcpy(before, net->weights, net->n_trained * sizeof *before);
        for (size_t row = 0; row < task->data->rows; row++) {
            nnl_dataset_input_row(task->data, row, work);
            rule(net, task->data, row, rate, work);
        }
        const double loss = objective.loss(objective.self, net->weights);
        const bool is_settled = has_settled(net->n_trained, before, net->weights);
        const bool is_done = is_settled && was_settled;
        if (!falls && (is_done || epoch == task->epochs) && !(loss < first_loss)) {
            nnl_training_stop(task, NNL_STOP_DIVERGED); /* however slowly */
        }
        if (!nnl_training_epoch(task, net->weights, loss) || is_done) {
            return;
        }
        rate /= falls && is_settled ? 2 : 1;
        was_settled = is_settled;
    }
}
