/* Rosenblatt's perceptron. A unit that is wrong on a row moves by +-rate (x, 1). Of classes the
 * largest sum wins; if wrongly, the right unit moves up and the winner down. */
#include "nn/networks/single_layer/perceptron.h"

#include "core/text.h"
#include "nn/kernel/decision.h"
#include "nn/train/network_objective.h"

enum { PATIENCE = 50 }; /* epochs without better weights, before it asks whether any are right */

typedef struct {
    double rate;
} settings;

static const nnl_param params[] = {
    NNL_REAL(settings, rate, 0.1, NNL_POSITIVE, "", "The size of a correction"),
    {0},
};

static nnl_status create(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    (void)err;
    nnl_single_layer_lay_out(net, arena);
    const nnl_perceptron shape = {*(const nnl_mlp *)net->shape, net->classifies};
    net->shape = NNL_COPY(arena, nnl_perceptron, &shape, 1);
    net->n_trained = net->n_weights;
    net->n_weights += net->classifies ? 0 : 2 * net->n_outputs;
    net->target_range = NNL_UNSCALED;
    return NNL_OK;
}

static nnl_status start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_dataset *data = task->data;
    const nnl_scaling ends =
        nnl_scaling_fit(data->targets, data->n_targets, data, NNL_UNSCALED, task->arena);
    for (size_t j = 0; !net->classifies && j < net->n_outputs; j++) {
        net->weights[net->n_trained + 2 * j] = ends.lows[j];
        net->weights[net->n_trained + 2 * j + 1] = ends.highs[j];
        for (size_t row = 0; row < data->rows; row++) {
            const double target = data->targets[j][row];
            if (target != ends.lows[j] && target != ends.highs[j]) {
                return NNL_FAIL(err, net->at,
                                "a perceptron's target takes two values, and output %zu has %g, %g "
                                "and %g; train on classes, or use adaline",
                                j + 1, ends.lows[j], target, ends.highs[j]);
            }
        }
    }
    return nnl_single_layer_start(net, task, err);
}

static void learn_row(nnl_network *net, const nnl_dataset *data, size_t row, double *work) {
    const double rate = ((const settings *)net->settings)->rate;
    double *x = work + net->work_size;
    double *y = x + net->n_inputs;
    nnl_dataset_input_row(data, row, x);
    nnl_perceptron_forward(net->shape, net->weights, x, work, y);
    for (size_t j = 0; j < net->n_outputs; j++) {
        const double target = data->targets[j][row];
        if (y[j] != target) {
            nnl_single_layer_move(net, j, rate * nnl_sign(target - y[j]), x, net->weights);
        }
    }
}

static void explain(const nnl_training *task, nnl_separability verdict) {
    if (verdict == NNL_SEPARABLE) {
        nnl_training_remark(task, "the rows are linearly separable, but the rule needs more epochs "
                                  "to find so thin a margin");
    } else if (verdict == NNL_UNDECIDED) {
        nnl_training_remark(task,
                            nnl_format(task->arena,
                                       "whether the rows are linearly separable is not known; "
                                       "the test takes at most %d weights",
                                       NNL_MOST_WEIGHTS_TO_SEPARATE));
    }
}

static nnl_status learn(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_dataset *data = task->data;
    const nnl_objective objective = nnl_network_objective(net, data, task->threads, task->arena);
    double *work = nnl_network_work(net, task->arena);
    uint32_t *order = NNL_NEW(task->arena, uint32_t, data->rows);
    nnl_separability verdict = NNL_UNDECIDED;
    bool has_asked = false;
    double least = INFINITY;
    (void)err;
    for (size_t epoch = 1, best_epoch = 0;; epoch++) {
        nnl_permutation(order, data->rows, task->rng);
        for (size_t i = 0; i < data->rows; i++) {
            learn_row(net, data, order[i], work);
        }
        const double loss = objective.loss(objective.self, net->weights);
        best_epoch = loss < least ? epoch : best_epoch;
        least = nnl_min(least, loss);
        if (loss == 0) {
            nnl_training_stop(task, NNL_STOP_GOAL);
        } else if (epoch >= best_epoch + PATIENCE || epoch == task->epochs) {
            verdict = has_asked ? verdict : nnl_perceptron_separability(net, task);
            has_asked = true;
            if (verdict == NNL_INSEPARABLE) {
                nnl_training_stop(task, NNL_STOP_INSEPARABLE);
            } else if (epoch == task->epochs) {
                explain(task, verdict);
            }
        }
        if (!nnl_training_epoch(task, net->weights, loss)) {
            return NNL_OK;
        }
    }
}

const nnl_network_type nnl_network_perceptron = {
    .info = {"perceptron", "Threshold units that learn a separating plane", params,
             sizeof(settings)},
    .create = create,
    .start = start,
    .learn = learn,
    .evaluate = nnl_perceptron_forward,
};
