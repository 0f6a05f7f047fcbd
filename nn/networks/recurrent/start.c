/* The first weights of a recurrent network: a bank of lags, from quick to as slow as the targets,
 * and the outputs that best fit them.
 *
 * Each unit feeds back only to itself, with a weight below 1, and no activation is steeper than 1.
 * So the network starts as a contraction, whatever its input. Slow targets get gentler units, which
 * are nearly linear: over many steps, a small bend adds up to a wrong time constant. */
#include "nn/networks/recurrent/recurrent.h"
#include "nn/train/gram.h"
#include "nn/train/training.h"
#include <cblas.h>
#include <string.h>

/* Where the weight by which a hidden unit reads its own past lies, or NNL_NONE. */
static size_t own_loop(const nnl_recurrent *shape, size_t unit) {
    for (size_t i = 0; i < shape->n_past; i++) {
        if (shape->sources[i] == shape->hidden.first_unit + unit) {
            return shape->n_diagonal > 0 ? shape->first_diagonal + unit
                                         : i * shape->hidden.n_units + unit;
        }
    }
    return NNL_NONE;
}

/* The inputs, past and present, are the last values that the hidden units read. */
static size_t count_taps(const nnl_recurrent *shape) {
    size_t first = shape->n_past;
    while (first > 0 && shape->sources[first - 1] < shape->hidden.first_unit) {
        first--;
    }
    return shape->hidden.first_unit - first;
}

/* The steps that the targets take to move by their own deviation, at their RMS rate. */
static double time_scale(const nnl_dataset *data, nnl_arena *arena) {
    const nnl_scaling sizes =
        nnl_scaling_fit(data->targets, data->n_targets, data, NNL_STANDARDISED, arena);
    double squares = DBL_MIN;
    for (const nnl_stretch *stretch = data->stretches;
         stretch < data->stretches + data->n_stretches; stretch++) {
        for (size_t row = stretch->first + stretch->unscored + 1;
             row < stretch->first + stretch->count; row++) {
            for (size_t i = 0; i < data->n_targets; i++) {
                squares +=
                    pow((data->targets[i][row] - data->targets[i][row - 1]) / sizes.spreads[i], 2);
            }
        }
    }
    const double rows = (double)nnl_dataset_scored_rows(data);
    return nnl_min(rows, sqrt(rows * (double)data->n_targets / squares));
}

/* Nothing is fed back from the outputs yet, so the outputs are linear in their weights. */
static void fit_outputs(nnl_network *net, const nnl_dataset *data, double ridge, nnl_arena *arena) {
    const nnl_recurrent *shape = net->shape;
    const size_t n = shape->output.n_inputs + 1;
    double *values = nnl_network_work(net, arena);
    double *x = values + net->work_size;
    double *read = NNL_NEW(arena, double, n);
    double *products = NNL_NEW(arena, double, n *n);
    const nnl_matrix sums = nnl_matrix_new(net->n_outputs, n, arena);
    read[n - 1] = 1;
    for (const nnl_stretch *stretch = data->stretches;
         stretch < data->stretches + data->n_stretches; stretch++) {
        nnl_network_rest(net, values);
        for (size_t row = stretch->first; row < stretch->first + stretch->count; row++) {
            nnl_dataset_input_row(data, row, x);
            nnl_recurrent_step(shape, net->weights, x, values);
            if (row < stretch->first + stretch->unscored) {
                continue;
            }
            memcpy(read, values + shape->output.first_input, (n - 1) * sizeof *read);
            cblas_dsyr(CblasRowMajor, CblasLower, (int)n, 1, read, 1, products, (int)n);
            for (size_t i = 0; i < net->n_outputs; i++) {
                cblas_daxpy((int)n, data->targets[i][row], read, 1, nnl_row(sums, i), 1);
            }
        }
    }
    if (nnl_cholesky(n, products, ridge * (double)nnl_dataset_scored_rows(data), products)) {
        for (size_t i = 0; i < net->n_outputs; i++) {
            nnl_cholesky_solve(n, products, nnl_row(sums, i));
            cblas_dcopy((int)n, nnl_row(sums, i), 1, net->weights + shape->output.first_weight + i,
                        (int)net->n_outputs);
        }
    }
}

nnl_status nnl_recurrent_start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_recurrent *shape = net->shape;
    const size_t units = shape->hidden.n_units;
    const size_t n_taps = count_taps(shape);
    double *from_inputs = net->weights + shape->output.first_weight - (n_taps + 1) * units;
    const double steps = 1 + time_scale(task->data, task->arena);
    (void)err;
    for (size_t j = 0; j < units; j++) {
        const double place = ((double)j + 0.5) / (double)units;
        const size_t loop = own_loop(shape, j);
        const double pole = loop == NNL_NONE ? 0 : 1 - pow(steps, -place);
        const double gain = 4 * pow(0.3, place) / steps;
        const double bound = (1 - pole) * gain / sqrt((double)n_taps);
        for (size_t i = 0; i <= n_taps; i++) {
            from_inputs[i * units + j] = nnl_rng_uniform(task->rng, -bound, bound);
        }
        if (loop != NNL_NONE) {
            net->weights[loop] = pole;
        }
    }
    /* The ridge shrinks faster than the units' variance, so the more linear, the closer the fit. */
    fit_outputs(net, task->data, 0.3 / pow(steps, 3), task->arena);
    return NNL_OK;
}
