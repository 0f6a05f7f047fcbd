/* The trainer `lm`: a descent, reported epoch by epoch. */
#include "core/text.h"
#include "nn/train/descent.h"
#include "nn/train/trainer.h"

typedef nnl_descent_settings settings;

static const nnl_param params[] = {
    NNL_REAL(settings, damping, 1e-3, NNL_POSITIVE, "", "At the start"),
    NNL_REAL(settings, decay, 0, NNL_NONNEGATIVE, "",
             "Adds this times the squared weights to the loss"),
    NNL_FLAG(settings, bayesian, false, "Finds the decay from the evidence (MacKay 1992)"),
    NNL_FLAG(settings, sampling, true, "Works on samples of many rows, which grow to all"),
    NNL_FLAG(settings, geodesic, true, "Bends each step to follow a curved valley"),
    {0},
};

static void train(const void *config, const nnl_objective *objective, double *weights,
                  const nnl_training *task) {
    settings given = *(const settings *)config;
    given.goal = task->goal;
    nnl_descent *descent = nnl_descent_new(given, objective, weights, task->arena);
    nnl_descent_result last;
    bool goes_on = true;
    do {
        last = nnl_descent_step(descent);
        goes_on = last.is_sampled ? nnl_training_partial_epoch(task, weights, last.loss)
                                  : nnl_training_epoch(task, weights, last.loss);
    } while (goes_on && !last.has_converged);
    nnl_training_stop(task, NNL_STOP_CONVERGED);
    if (objective->use_rows) {
        objective->use_rows(objective->self, objective->rows);
    }
    if (given.bayesian) {
        nnl_training_remark(task,
                            nnl_format(task->arena, "the data determines %.1f of the %zu weights",
                                       last.effective_weights, objective->size));
    }
}

static bool is_bayesian(const void *config) {
    return ((const settings *)config)->bayesian;
}

const nnl_trainer_type nnl_trainer_lm = {
    .info = {"lm", "Levenberg-Marquardt, with Bayesian regularisation if wanted", params,
             sizeof(settings)},
    .needs_slopes = true,
    .most_weights = NNL_MOST_JACOBIAN_WEIGHTS,
    .patience = 20,
    .regularises_itself = is_bayesian,
    .train = train,
};
