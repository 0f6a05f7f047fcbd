/* Gradient descent and its variants:  change = momentum change - rate gradient.
 *
 * A rate that is given is used as it is. One that is left out starts from the curvature, and is
 * guarded, because the curvature changes as the network learns. */
#include "nn/train/point.h"
#include "nn/train/rate.h"
#include "nn/train/trainer.h"
#include <string.h>

/* A key that a variant lacks is 0. */
typedef struct {
    double rate, momentum;
    double increase, decrease, tolerance;
    double halving;
    bool per_sample;
} settings;

#define RATE(help) \
    NNL_REAL(settings, rate, NNL_AUTO, NNL_POSITIVE, "", help "; default: from the curvature")
#define MOMENTUM(usual)                                             \
    NNL_REAL(settings, momentum, usual, NNL_BETWEEN(0, 0.9999), "", \
             "The share of the last change that is repeated")
#define PER_SAMPLE NNL_FLAG(settings, per_sample, false, "Steps after each row, not each epoch")
#define ADAPTATION                                                     \
    NNL_REAL(settings, increase, 1.05, NNL_BETWEEN(1, 10), "",         \
             "Multiplies the rate when the loss falls"),               \
        NNL_REAL(settings, decrease, 0.7, NNL_BETWEEN(0.01, 0.99), "", \
                 "Multiplies the rate when a step is undone"),         \
        NNL_REAL(settings, tolerance, 0.04, NNL_NONNEGATIVE, "",       \
                 "A step that raises the loss by more than this share is undone")

static const nnl_param gd_params[] = {RATE("Times the mean squared error's gradient"), {0}};
static const nnl_param sgd_params[] = {RATE("Times one row's gradient"), MOMENTUM(0), {0}};
static const nnl_param momentum_params[] = {
    RATE("Times the gradient"), MOMENTUM(0.9), PER_SAMPLE, {0}};
static const nnl_param adaptive_params[] = {RATE("At the start"), ADAPTATION, {0}};
static const nnl_param adaptive_momentum_params[] = {
    RATE("At the start"), MOMENTUM(0.9), ADAPTATION, {0}};
static const nnl_param falling_params[] = {
    RATE("At the start"),
    NNL_REAL(settings, halving, NNL_AUTO, NNL_POSITIVE, "",
             "Divides the rate by 1 + epoch / halving; default: half the epochs"),
    MOMENTUM(0),
    PER_SAMPLE,
    {0},
};

typedef struct {
    settings rule;
    const nnl_objective *objective;
    nnl_point here, trial;
    double *change;
    double rate;       /* before its fall */
    double epoch_rate; /* after it */
} descent;

NNL_CLONED static void step(void *context, const double *gradient, double *weights) {
    const descent *self = context;
    const size_t n = self->objective->size;
    const double momentum = self->rule.momentum;
    const double rate = self->epoch_rate;
    double *change = self->change;
    NNL_SIMD
    for (size_t j = 0; j < n; j++) {
        change[j] = nnl_decayed(momentum, change[j]) - rate * gradient[j];
        weights[j] += change[j];
    }
}

/* False if the weights stay where they are. */
static bool try_epoch(descent *self, nnl_rng *rng) {
    const nnl_objective *objective = self->objective;
    double *weights =
        memcpy(self->trial.weights, self->here.weights, objective->size * sizeof *weights);
    if (self->rule.per_sample) {
        objective->each_row(objective->self, weights, nnl_rng_next(rng), step, self);
        self->trial.loss = objective->loss(objective->self, weights);
    } else {
        step(self, self->here.gradient, weights);
        nnl_point_evaluate(&self->trial, objective);
    }
    return !nnl_same_weights(objective->size, self->here.weights, weights);
}

/* Sets the next rate, and says whether the epoch stands. */
static bool judge_epoch(descent *self, bool had_momentum) {
    const settings *rule = &self->rule;
    const bool adapts = rule->increase > 0;
    const bool fell = self->trial.loss < self->here.loss;
    if (adapts) {
        const bool stands = self->trial.loss <= self->here.loss * (1 + rule->tolerance);
        self->rate *= !stands ? rule->decrease : fell ? rule->increase : 1;
        return stands;
    }
    /* Noisy steps may raise the loss, and a rate is not to blame for what the momentum overshoots.
     */
    const bool stands = self->trial.loss <= self->here.loss * (rule->per_sample ? 4 : 1);
    const bool is_too_high = !stands && (rule->per_sample || !had_momentum);
    self->rate = is_too_high ? self->rate / 2 : nnl_calmed_rate(self->rate, rule->rate, fell);
    return stands;
}

static void descend(settings rule, const nnl_objective *objective, double *weights,
                    const nnl_training *task) {
    const size_t n = objective->size;
    const bool is_judged = isnan(rule.rate) || rule.increase > 0;
    rule.per_sample &= objective->each_row != nullptr;
    rule.halving = isnan(rule.halving) ? (double)task->epochs / 2 : rule.halving;
    if (isnan(rule.rate)) {
        rule.rate = rule.per_sample
                        ? 0.5 * (1 - rule.momentum) / nnl_row_curvature(objective, weights, task)
                        : 1 / nnl_curvature(objective, weights, task);
    }
    descent self = {
        .rule = rule,
        .objective = objective,
        .here = nnl_point_new(n, weights, task->arena),
        .trial = nnl_point_new(n, weights, task->arena),
        .change = NNL_NEW(task->arena, double, n),
        .rate = rule.rate,
    };
    nnl_point_evaluate(&self.here, objective);
    bool stands = false;
    bool goes_on = true;
    for (size_t epoch = 0; goes_on; epoch++) {
        self.epoch_rate = self.rate / (rule.halving > 0 ? 1 + (double)epoch / rule.halving : 1);
        const bool moves = try_epoch(&self, task->rng);
        stands = !is_judged || judge_epoch(&self, stands && rule.momentum > 0);
        if (stands) {
            nnl_point_swap(&self.here, &self.trial);
        } else {
            memset(self.change, 0, n * sizeof *self.change);
        }
        goes_on = nnl_training_epoch(task, self.here.weights, self.here.loss) && moves;
    }
    nnl_training_stop(task, NNL_STOP_CONVERGED);
}

static void train(const void *config, const nnl_objective *objective, double *weights,
                  const nnl_training *task) {
    descend(*(const settings *)config, objective, weights, task);
}

static void train_per_sample(const void *config, const nnl_objective *objective, double *weights,
                             const nnl_training *task) {
    settings rule = *(const settings *)config;
    rule.per_sample = true;
    descend(rule, objective, weights, task);
}

#define VARIANT(name, train_, patience_, summary)                  \
    const nnl_trainer_type nnl_trainer_##name = {                  \
        .info = {#name, summary, name##_params, sizeof(settings)}, \
        .needs_slopes = true,                                      \
        .patience = (patience_),                                   \
        .train = (train_),                                         \
    }

VARIANT(gd, train, 200, "Gradient descent, one step for each epoch");
VARIANT(sgd, train_per_sample, 100, "Gradient descent, one step for each row");
VARIANT(momentum, train, 200, "Gradient descent with momentum");
VARIANT(adaptive, train, 200, "Gradient descent with an adaptive rate");
VARIANT(adaptive_momentum, train, 200, "Gradient descent with an adaptive rate and momentum");
VARIANT(falling, train, 200, "Gradient descent with a falling rate");
