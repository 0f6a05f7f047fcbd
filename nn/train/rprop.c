/* iRprop+ (Igel and Huesken 2000). Each weight has a step of its own, which grows while its slope
 * keeps its sign and shrinks when that turns. Then, if the loss rose, its last move is undone. */
#include "nn/train/point.h"
#include "nn/train/rate.h"
#include "nn/train/trainer.h"

static constexpr double SMALLEST_STEP = 1e-12;

typedef struct {
    double step, largest_step, increase, decrease;
} settings;

static const nnl_param params[] = {
    NNL_REAL(settings, step, NNL_AUTO, NNL_POSITIVE, "",
             "Each weight's first; default: from the curvature, and at most 0.1"),
    NNL_REAL(settings, largest_step, 50, NNL_POSITIVE, "", "No step grows beyond this"),
    NNL_REAL(settings, increase, 1.2, NNL_BETWEEN(1, 10), "",
             "Multiplies a step while its slope keeps its sign"),
    NNL_REAL(settings, decrease, 0.5, NNL_BETWEEN(0.01, 0.99), "",
             "Multiplies a step when its slope turns"),
    {0},
};

typedef struct {
    double step;
    double heading; /* of the last move: 1, -1, or 0 after a turn */
} walker;

static double next_move(const settings *rule, walker *self, double slope, bool loss_rose) {
    const double downhill = -nnl_sign(slope);
    if (downhill * self->heading < 0) {
        const double back = loss_rose ? downhill * self->step : 0;
        *self = (walker){nnl_max(self->step * rule->decrease, SMALLEST_STEP), 0};
        return back;
    }
    if (downhill * self->heading > 0) {
        self->step = nnl_min(self->step * rule->increase, rule->largest_step);
    }
    self->heading = downhill;
    return downhill * self->step;
}

static void train(const void *config, const nnl_objective *objective, double *weights,
                  const nnl_training *task) {
    const settings *rule = config;
    const size_t n = objective->size;
    const double first_step =
        isnan(rule->step) ? nnl_min(0.1, nnl_safe_stride(objective, weights, task)) : rule->step;
    walker *walkers = NNL_NEW(task->arena, walker, n);
    for (size_t j = 0; j < n; j++) {
        walkers[j].step = nnl_min(first_step, rule->largest_step);
    }
    nnl_point here = nnl_point_new(n, weights, task->arena);
    nnl_point trial = nnl_point_new(n, weights, task->arena);
    nnl_point_evaluate(&here, objective);
    for (bool goes_on = true, loss_rose = false; goes_on;) {
        bool can_move = false;
        for (size_t j = 0; j < n; j++) {
            trial.weights[j] =
                here.weights[j] + next_move(rule, &walkers[j], here.gradient[j], loss_rose);
            can_move |= here.gradient[j] != 0 && walkers[j].step > 10 * SMALLEST_STEP;
        }
        nnl_point_evaluate(&trial, objective);
        loss_rose = trial.loss > here.loss;
        if (isfinite(trial.loss) && nnl_all_finite(n, trial.gradient)) {
            nnl_point_swap(&here, &trial);
        } else {
            for (size_t j = 0; j < n; j++) {
                walkers[j] = (walker){walkers[j].step * rule->decrease, 0};
            }
        }
        goes_on = nnl_training_epoch(task, here.weights, here.loss) && can_move;
    }
    nnl_training_stop(task, NNL_STOP_CONVERGED);
}

const nnl_trainer_type nnl_trainer_rprop = {
    .info = {"rprop", "Resilient back-propagation (iRprop+)", params, sizeof(settings)},
    .needs_slopes = true,
    .patience = 100,
    .train = train,
};
