/* Adam (Kingma and Ba 2015):  weights -= rate m / (sqrt(v) + epsilon),  where m and v are running
 * means of the gradient and its square, corrected for their start at 0. */
#include "nn/train/point.h"
#include "nn/train/rate.h"
#include "nn/train/trainer.h"
#include <cblas.h>
#include <string.h>

enum { USUAL_BATCH = 32, MOST_ROWS_IN_ONE_BATCH = 256 };

typedef struct {
    double rate, beta1, beta2, epsilon;
    size_t batch;
} settings;

static const nnl_param params[] = {
    NNL_REAL(settings, rate, NNL_AUTO, NNL_POSITIVE, "",
             "Default: from the curvature, and falling when the loss stops falling"),
    NNL_WHOLE(settings, batch, NNL_AUTO, 1, 1e9,
              "Rows for each step; default 32, or all of up to 256"),
    NNL_REAL(settings, beta1, 0.9, NNL_BETWEEN(0, 0.9999), "", "The mean gradient's memory"),
    NNL_REAL(settings, beta2, 0.999, NNL_BETWEEN(0, 0.999999), "", "The mean square's memory"),
    NNL_REAL(settings, epsilon, 1e-8, NNL_POSITIVE, "", "Added to the root mean square"),
    {0},
};

typedef struct {
    settings rule;
    size_t size;
    double *mean, *square;
    double mean_filled, square_filled; /* 1 - beta^steps */
    double *batch_gradient;
    size_t batch_rows; /* so far; an epoch's last rows join the next one's first */
} moments;

NNL_CLONED static void step(moments *self, const double *gradient, double *weights) {
    const settings rule = self->rule;
    const size_t n = self->size;
    self->mean_filled += (1 - rule.beta1) * (1 - self->mean_filled);
    self->square_filled += (1 - rule.beta2) * (1 - self->square_filled);
    const double rate = rule.rate * sqrt(self->square_filled) / self->mean_filled;
    const double epsilon = rule.epsilon * sqrt(self->square_filled);
    double *mean = self->mean;
    double *square = self->square;
    NNL_SIMD
    for (size_t j = 0; j < n; j++) {
        mean[j] = nnl_decayed(rule.beta1, mean[j]) + (1 - rule.beta1) * gradient[j];
        square[j] =
            nnl_decayed(rule.beta2, square[j]) + (1 - rule.beta2) * gradient[j] * gradient[j];
        weights[j] -= rate * mean[j] / (sqrt(square[j]) + epsilon);
    }
}

static void add_row(void *context, const double *gradient, double *weights) {
    moments *self = context;
    cblas_daxpy((int)self->size, 1 / (double)self->rule.batch, gradient, 1, self->batch_gradient,
                1);
    if (++self->batch_rows == self->rule.batch) {
        step(self, self->batch_gradient, weights);
        memset(self->batch_gradient, 0, self->size * sizeof *gradient);
        self->batch_rows = 0;
    }
}

static void forget(moments *self) {
    memset(self->mean, 0, self->size * sizeof *self->mean);
    memset(self->square, 0, self->size * sizeof *self->square);
    memset(self->batch_gradient, 0, self->size * sizeof *self->batch_gradient);
    self->mean_filled = self->square_filled = 0;
    self->batch_rows = 0;
}

static void train(const void *config, const nnl_objective *objective, double *weights,
                  const nnl_training *task) {
    const size_t n = objective->size;
    settings rule = *(const settings *)config;
    const bool is_automatic = isnan(rule.rate);
    if (is_automatic) {
        rule.rate = nnl_min(0.05, nnl_safe_stride(objective, weights, task));
    }
    if (rule.batch == 0) {
        rule.batch = objective->rows > MOST_ROWS_IN_ONE_BATCH ? USUAL_BATCH : objective->rows;
    }
    const bool in_batches = rule.batch < objective->rows && objective->each_row;
    moments self = {
        .rule = rule,
        .size = n,
        .mean = NNL_NEW(task->arena, double, n),
        .square = NNL_NEW(task->arena, double, n),
        .batch_gradient = NNL_NEW(task->arena, double, n),
    };
    nnl_point here = nnl_point_new(n, weights, task->arena);
    nnl_point trial = nnl_point_new(n, weights, task->arena);
    nnl_point_evaluate(&here, objective);
    for (bool goes_on = true; goes_on;) {
        memcpy(trial.weights, here.weights, n * sizeof *weights);
        if (in_batches) {
            objective->each_row(objective->self, trial.weights, nnl_rng_next(task->rng), add_row,
                                &self);
            trial.loss = objective->loss(objective->self, trial.weights);
        } else {
            step(&self, here.gradient, trial.weights);
            nnl_point_evaluate(&trial, objective);
        }
        const bool moves = !nnl_same_weights(n, here.weights, trial.weights);
        if (is_automatic) {
            self.rule.rate = nnl_calmed_rate(self.rule.rate, rule.rate, trial.loss < here.loss);
        }
        if (!is_automatic || isfinite(trial.loss)) {
            nnl_point_swap(&here, &trial);
        } else {
            forget(&self);
        }
        goes_on = nnl_training_epoch(task, here.weights, here.loss) && moves;
    }
    nnl_training_stop(task, NNL_STOP_CONVERGED);
}

const nnl_trainer_type nnl_trainer_adam = {
    .info = {"adam", "Adam, on mini-batches when there are many rows", params, sizeof(settings)},
    .needs_slopes = true,
    .patience = 100,
    .train = train,
};
