#include "nn/train/watch.h"

#include "nn/train/network_objective.h"
#include "nn/train/score.h"
#include <string.h>

enum { MOST_POINTS = 2000 };

static constexpr double DIVERGED_LOSS = 1e12; /* times the first; targets are scaled to about 1 */

static const char *const stops[][2] = {
    [NNL_STOP_NONE] = {"none", "it has not stopped"},
    [NNL_STOP_GOAL] = {"goal", "it reached the goal"},
    [NNL_STOP_EPOCHS] = {"epochs", "it used all its epochs"},
    [NNL_STOP_VALIDATION] = {"validation", "the validation error had stopped falling"},
    [NNL_STOP_CONVERGED] = {"converged", "no step lowered the error further"},
    [NNL_STOP_DESIGNED] = {"designed", "the design was complete"},
    [NNL_STOP_INSEPARABLE] = {"inseparable", "the classes are not linearly separable"},
    [NNL_STOP_DIVERGED] = {"diverged", "it diverged; lower the rate"},
    [NNL_STOP_INTERRUPTED] = {"interrupted", "it was interrupted"},
};

const char *nnl_stop_name(nnl_stop stop) {
    return stops[stop][0];
}

const char *nnl_stop_sentence(nnl_stop stop) {
    return stops[stop][1];
}

struct nnl_watch_state {
    nnl_watch_settings settings;
    double unit;       /* of the data, for each of the loss's */
    bool has_one_unit; /* for all outputs */
    nnl_objective train, validation;
    nnl_score *exact;
    double *best, *current;
    double best_score, first_loss;
    size_t n_calls, stride; /* of the curve */
    size_t design_steps;    /* which the curve counts as epochs, and the limit does not */
};

void nnl_watch_attach(nnl_training *task, nnl_watch_settings settings) {
    nnl_watch_state *self = task->watch = NNL_NEW(task->arena, nnl_watch_state, 1);
    const nnl_scaling *scaling = settings.target_scaling;
    *self = (nnl_watch_state){.settings = settings, .unit = 1, .has_one_unit = true, .stride = 1};
    if (scaling->count > 0) {
        self->unit = sqrt(nnl_dot(scaling->count, scaling->spreads, scaling->spreads) /
                          (double)scaling->count);
    }
    for (size_t i = 1; i < scaling->count; i++) {
        self->has_one_unit &= scaling->spreads[i] == scaling->spreads[0];
    }
    task->goal = pow(settings.goal / self->unit, 2);
    *settings.history = (nnl_history){
        .curve = NNL_NEW(task->arena, nnl_curve_point, MOST_POINTS + 1),
        .path = NNL_NEW(task->arena, double, (MOST_POINTS + 1) * (size_t)NNL_MOST_PATH_WEIGHTS),
    };
}

/* The last point is always the latest; it stays only if it falls on the stride. */
static void note(nnl_watch_state *self, double loss, double validation_loss,
                 const double *weights) {
    nnl_history *history = self->settings.history;
    const size_t n = weights ? self->settings.net->n_trained : 0;
    const size_t kept = n <= NNL_MOST_PATH_WEIGHTS ? n : 0;
    if (self->n_calls == MOST_POINTS * self->stride) {
        for (size_t i = 0; 2 * i < MOST_POINTS; i++) {
            history->curve[i] = history->curve[2 * i];
            memmove(history->path + i * kept, history->path + 2 * i * kept, kept * sizeof(double));
        }
        self->stride *= 2;
    }
    const size_t index = (self->n_calls++ + self->stride - 1) / self->stride;
    const nnl_curve_point point = {history->epochs, self->unit * sqrt(loss),
                                   self->unit * sqrt(validation_loss)};
    history->curve[index] = point;
    history->n_points = index + 1;
    for (size_t j = 0; j < kept; j++) {
        history->path[index * kept + j] = weights[j];
    }
    if (self->settings.progress.on_epoch) {
        self->settings.progress.on_epoch(self->settings.progress.context, point);
    }
}

/* All the weights: a learning rule may change those that no trainer would. */
static double *gather(const nnl_watch_state *self, const double *trained, double *all) {
    const nnl_network *net = self->settings.net;
    memcpy(all + net->n_trained, net->weights + net->n_trained,
           (net->n_weights - net->n_trained) * sizeof *all);
    return memcpy(all, trained, net->n_trained * sizeof *all);
}

static bool reaches_goal(const nnl_training *task, const double *weights, double loss) {
    const nnl_watch_state *self = task->watch;
    if (self->has_one_unit || self->settings.goal == 0) {
        return loss <= task->goal && self->settings.goal > 0;
    }
    nnl_network net = *self->settings.net;
    net.weights = gather(self, weights, self->current);
    nnl_score_fill(&net, task->data, self->settings.target_scaling, self->exact);
    return self->exact->rmse <= self->settings.goal;
}

static bool may_go_on(const nnl_training *task, const double *weights, double loss) {
    const nnl_watch_state *self = task->watch;
    if (!(loss <= DIVERGED_LOSS * nnl_max(self->first_loss, 1)) ||
        !nnl_all_finite(self->settings.net->n_trained, weights)) {
        nnl_training_stop(task, NNL_STOP_DIVERGED);
    } else if (nnl_training_is_interrupted(task)) {
        nnl_training_stop(task, NNL_STOP_INTERRUPTED);
    } else if (self->settings.history->epochs >= task->epochs + self->design_steps) {
        nnl_training_stop(task, NNL_STOP_EPOCHS);
    }
    return self->settings.history->stop == NNL_STOP_NONE;
}

static void keep(nnl_watch_state *self, const double *weights, double score) {
    gather(self, weights, self->best);
    self->best_score = score;
    self->settings.history->best_epoch = self->settings.history->epochs;
}

static bool judge(const nnl_training *task, const double *weights, double loss) {
    nnl_watch_state *self = task->watch;
    const nnl_history *history = self->settings.history;
    loss = loss < 0 ? self->train.loss(self->train.self, weights) : loss;
    const double held_back =
        task->validation ? self->validation.loss(self->validation.self, weights) : NAN;
    const double score = task->validation ? held_back : loss;
    note(self, loss, held_back, weights);
    const bool is_there = reaches_goal(task, weights, loss);
    if (score < self->best_score || is_there || (self->settings.keeps_last && isfinite(loss))) {
        keep(self, weights, score);
    }
    if (is_there) {
        nnl_training_stop(task, NNL_STOP_GOAL);
    } else if (task->validation && isfinite(loss) &&
               history->epochs - history->best_epoch >= self->settings.patience) {
        nnl_training_stop(task, loss > 100 * nnl_max(self->first_loss, 1) ? NNL_STOP_DIVERGED
                                                                          : NNL_STOP_VALIDATION);
    }
    return may_go_on(task, weights, loss);
}

bool nnl_watch_begin(const nnl_training *task) {
    nnl_watch_state *self = task->watch;
    const nnl_network *net = self->settings.net;
    self->train = nnl_network_objective(net, task->data, task->threads, task->arena);
    if (task->validation) {
        self->validation = nnl_network_objective(net, task->validation, task->threads, task->arena);
    }
    self->best = NNL_COPY(task->arena, double, net->weights, net->n_weights);
    self->current = NNL_NEW(task->arena, double, net->n_weights);
    self->exact = self->has_one_unit ? nullptr : nnl_score_new(net, task->arena);
    self->best_score = INFINITY;
    self->first_loss = self->train.loss(self->train.self, net->weights);
    return judge(task, net->weights, self->first_loss);
}

bool nnl_training_epoch(const nnl_training *task, const double *weights, double loss) {
    task->watch->settings.history->epochs++;
    return judge(task, weights, loss);
}

bool nnl_training_partial_epoch(const nnl_training *task, const double *weights, double loss) {
    nnl_watch_state *self = task->watch;
    self->settings.history->epochs++;
    note(self, loss, NAN, weights);
    if (isfinite(loss)) {
        keep(self, weights, INFINITY);
    }
    return may_go_on(task, weights, loss);
}

void nnl_training_note_loss(const nnl_training *task, double loss) {
    task->watch->settings.history->epochs++;
    task->watch->design_steps++;
    note(task->watch, loss, NAN, nullptr);
}

void nnl_watch_end(const nnl_training *task) {
    const nnl_watch_state *self = task->watch;
    const nnl_network *net = self->settings.net;
    nnl_history *history = self->settings.history;
    memcpy(net->weights, self->best, net->n_weights * sizeof *self->best);
    const double last = history->curve[history->n_points - 1].train / self->unit;
    if (history->stop == NNL_STOP_EPOCHS && last * last > 100 * nnl_max(self->first_loss, 1)) {
        history->stop = NNL_STOP_DIVERGED;
    }
    nnl_training_stop(task, history->epochs > 0 ? NNL_STOP_CONVERGED : NNL_STOP_DESIGNED);
}

void nnl_training_stop(const nnl_training *task, nnl_stop reason) {
    nnl_history *history = task->watch->settings.history;
    history->stop = history->stop == NNL_STOP_NONE ? reason : history->stop;
}

bool nnl_training_is_interrupted(const nnl_training *task) {
    const volatile sig_atomic_t *flag = task->watch->settings.progress.interrupted;
    return flag && *flag;
}

void nnl_training_remark(const nnl_training *task, const char *text) {
    nnl_history *history = task->watch->settings.history;
    *NNL_PUSH(task->arena, const char *, history->remarks, history->n_remarks) = text;
}
