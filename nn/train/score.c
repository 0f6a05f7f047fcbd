#include "nn/train/score.h"

#include <string.h>

enum { ROWS = NNL_BLOCK_ROWS };

nnl_score *nnl_score_new(const nnl_network *net, nnl_arena *arena) {
    const size_t n = net->n_outputs;
    const nnl_score score = {
        .rmses = NNL_NEW(arena, double, n),
        .confusion = net->classifies ? NNL_NEW(arena, size_t, n *n) : nullptr,
        .outputs = NNL_NEW(arena, double, n *ROWS),
        .work = nnl_network_work(net, arena),
    };
    return NNL_COPY(arena, nnl_score, &score, 1);
}

static void add_row(const nnl_network *net, nnl_rows rows, size_t row, const nnl_scaling *targets,
                    nnl_score *score) {
    const size_t n = net->n_outputs;
    const double *outputs = score->outputs + row;
    if (net->type->is_unsupervised) {
        score->rmses[n - 1] += outputs[(n - 1) * ROWS] * outputs[(n - 1) * ROWS];
        return;
    }
    double *const *wanted = rows.data->targets;
    size_t truth = 0;
    size_t guess = 0;
    for (size_t i = 0; i < n; i++) {
        const double error =
            (outputs[i * ROWS] - wanted[i][rows.first + row]) * targets->spreads[i];
        score->rmses[i] += error * error;
        truth = wanted[i][rows.first + row] > wanted[truth][rows.first + row] ? i : truth;
        guess = outputs[i * ROWS] > outputs[guess * ROWS] ? i : guess;
    }
    if (score->confusion) {
        score->confusion[truth * n + guess]++;
        score->accuracy += truth == guess;
    }
}

void nnl_score_fill(const nnl_network *net, const nnl_dataset *data, const nnl_scaling *targets,
                    nnl_score *score) {
    const size_t n = net->n_outputs;
    memset(score->rmses, 0, n * sizeof *score->rmses);
    if (score->confusion) {
        memset(score->confusion, 0, n * n * sizeof *score->confusion);
    }
    score->rows = nnl_dataset_scored_rows(data);
    score->accuracy = score->confusion ? 0 : NAN;
    for (const nnl_stretch *stretch = data->stretches;
         stretch < data->stretches + data->n_stretches; stretch++) {
        const size_t end = stretch->first + stretch->count;
        nnl_network_rest(net, score->work);
        for (size_t first = stretch->first; first < end; first += ROWS) {
            const nnl_rows rows = nnl_rows_from(data, first, end);
            nnl_network_evaluate_block(net, net->weights, rows, score->outputs, score->work);
            for (size_t row = 0; row < rows.count; row++) {
                if (first + row >= stretch->first + stretch->unscored) {
                    add_row(net, rows, row, targets, score);
                }
            }
        }
    }
    score->mse = 0;
    for (size_t i = 0; i < n; i++) {
        score->mse +=
            score->rmses[i] / (double)(score->rows * (net->type->is_unsupervised ? 1 : n));
        score->rmses[i] = sqrt(score->rmses[i] / (double)score->rows);
    }
    score->rmse = sqrt(score->mse);
    score->accuracy /= (double)score->rows;
}
