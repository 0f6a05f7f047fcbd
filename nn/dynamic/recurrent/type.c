/* The type recurrent: several starts race, and then the winner's state filter is tuned. */
#include "nn/dynamic/contest.h"
#include "nn/dynamic/narx/search.h"
#include "nn/dynamic/recurrent/model.h"
#include "nn/train/network_objective.h"
#include "nn/train/training.h"

/* Each run starts from rest, so long runs lose least to that. */
enum { RUN_ROWS = 2000, TUNING_RUN_ROWS = 100, TUNING_ROWS = 1500 };

static constexpr double RACING_DOUBT = 1.0;

static const double variances[] = {0, 0.01, 1, 100, 1e4};
static const double penalties[] = {1, 0.03, 10};

typedef struct {
    const nnl_node *network, *nk;
} settings;

static const nnl_param params[] = {
    NNL_NODE(settings, network, NNL_AUTO,
             "elman, diagonal, jordan or fully_recurrent, as for train; default: fully_recurrent "
             "of 6 units"),
    NNL_NODE(settings, nk, NNL_AUTO,
             "Samples from an input to its first effect, for all inputs or each; default: found"),
    {0},
};

typedef struct {
    const nnl_dynamic *blank;
    nnl_recurrent_fit start;
} learner;

static nnl_dynamic model_at(const void *object, const double *weights, nnl_arena *arena) {
    const learner *self = object;
    nnl_recurrent_fit model = self->start;
    model.network.weights = NNL_COPY(arena, double, weights, model.network.n_weights);
    return nnl_recurrent_dynamic(self->blank, &model, arena);
}

/* A view in which each row holds u(k-nk) beside y(k). The pieces' leads give up the rows for it. */
static const nnl_dataset *delayed(const nnl_dataset *pieces, const nnl_lags *delays,
                                  nnl_arena *arena) {
    const size_t reach = nnl_lags_reach(delays);
    nnl_dataset view = nnl_dataset_rows(pieces, reach, pieces->rows - reach, arena);
    double **inputs = NNL_NEW(arena, double *, view.n_inputs);
    nnl_stretch *stretches = NNL_COPY(arena, nnl_stretch, pieces->stretches, pieces->n_stretches);
    for (size_t j = 0; j < view.n_inputs; j++) {
        inputs[j] = view.inputs[j] - delays->nk[j];
    }
    for (size_t i = 0; i < pieces->n_stretches; i++) {
        stretches[i].count -= reach;
        stretches[i].unscored -= reach;
    }
    view.inputs = inputs;
    view.stretches = stretches;
    view.n_stretches = pieces->n_stretches;
    return NNL_COPY(arena, nnl_dataset, &view, 1);
}

static nnl_objective objective_on(const void *object, const nnl_dataset *pieces, size_t threads,
                                  nnl_arena *arena) {
    const nnl_recurrent_fit *start = &((const learner *)object)->start;
    return nnl_network_objective(&start->network, delayed(pieces, &start->kernel.delays, arena),
                                 threads, arena);
}

static nnl_status read_network(const settings *given, const nnl_identification *task,
                               nnl_network *net, nnl_error *err) {
    const nnl_node *node = given->network;
    if (task->blank.n_inputs == 0) {
        return NNL_FAIL(err, task->at, "recurrent needs an input; name one, or use narx");
    }
    if (!node) {
        node = nnl_node_spelled_out(nnl_node_scalar("fully_recurrent", task->at, task->arena),
                                    task->arena);
        NNL_TRY(nnl_node_set(&node, "hidden", nnl_node_scalar("6", task->at, task->arena),
                             task->arena, err));
    }
    *net = (nnl_network){.n_inputs = task->blank.n_inputs, .n_outputs = task->blank.n_outputs};
    NNL_TRY(nnl_network_read(node, net, task->arena, err));
    if (!net->type->is_recurrent) {
        return NNL_FAIL(err, node->at, "%s is a static network; use the model type narx for it",
                        net->type->info.name);
    }
    return net->n_weights <= NNL_MOST_RACING_WEIGHTS
               ? NNL_OK
               : NNL_FAIL(err, node->at,
                          "this network has %zu weights, and a recurrent model takes at most %d; "
                          "use fewer units or delays",
                          net->n_weights, NNL_MOST_RACING_WEIGHTS);
}

static nnl_status start_trainee(const nnl_contest *contest, const nnl_recurrent_fit *start,
                                size_t index, nnl_trainee *made, nnl_error *err) {
    const nnl_identification *task = contest->task;
    learner *self = NNL_COPY(task->arena, learner, (&(learner){&task->blank, *start}), 1);
    nnl_network *net = &self->start.network;
    net->weights = NNL_NEW(task->arena, double, net->n_weights);
    *made = (nnl_trainee){
        .self = self,
        .size = net->n_weights,
        .weights = net->weights,
        .lead = nnl_lags_reach(&start->kernel.delays) + task->blank.warmup,
        .penalty = penalties[index % NNL_COUNT(penalties)],
        .model_at = model_at,
        .objective_on = objective_on,
    };
    const nnl_cutting cutting = {RUN_ROWS, made->lead, (size_t)4 * RUN_ROWS};
    const nnl_dataset pieces = nnl_records_cut(&contest->trial.training, cutting, task->arena);
    if (pieces.n_stretches == 0) {
        return NNL_FAIL(err, task->at,
                        "the warm-up and the dead time take %zu rows, which leaves none to train "
                        "on; give longer records",
                        made->lead);
    }
    nnl_rng rng = nnl_rng_branch((nnl_rng){task->seed}, index);
    const nnl_training training = {.data = delayed(&pieces, &start->kernel.delays, task->arena),
                                   .rng = &rng,
                                   .arena = task->arena};
    return net->type->start(net, &training, err);
}

static double one_step_squares(const nnl_dynamic *model, const nnl_dataset *pieces,
                               nnl_arena *arena) {
    double *work = nnl_dynamic_work(model, arena);
    double squares = 0;
    for (size_t i = 0; i < pieces->n_stretches; i++) {
        const nnl_stretch piece = pieces->stretches[i];
        const nnl_dataset rows = nnl_dataset_rows(pieces, piece.first, piece.count, arena);
        double *const *y = nnl_dataset_new(rows.rows, 0, rows.n_targets, arena).targets;
        nnl_recurrent_model_predict_ahead(model, &rows, rows.stretches[0], y, work);
        for (size_t o = 0; o < rows.n_targets; o++) {
            for (size_t row = piece.unscored; row < piece.count; row++) {
                squares += pow(y[o][row] - rows.targets[o][row], 2);
            }
        }
    }
    return squares;
}

/* On runs from many starts among the training rows: the doubt by their free-run error, and then the
 * drift by their one-step error. */
static nnl_dynamic tune_filter(const nnl_contest *contest, const nnl_dynamic *model,
                               const nnl_dataset *rows) {
    nnl_arena *arena = contest->task->arena;
    const nnl_dataset pieces =
        nnl_records_cut(rows, (nnl_cutting){TUNING_RUN_ROWS, 0, TUNING_ROWS}, arena);
    nnl_recurrent_fit best = *(const nnl_recurrent_fit *)model->self;
    for (size_t tunes_drift = 0; tunes_drift < 2; tunes_drift++) {
        double least = INFINITY;
        for (size_t i = 0; i < NNL_COUNT(variances); i++) {
            nnl_recurrent_fit other = best;
            *(tunes_drift ? &other.kernel.drift : &other.kernel.doubt) = variances[i];
            const nnl_dynamic tried = nnl_recurrent_dynamic(model, &other, arena);
            const double error = tunes_drift ? one_step_squares(&tried, &pieces, arena)
                                             : nnl_trial_error(&tried, &pieces, false, arena);
            if (error < least &&
                (tunes_drift || nnl_dynamic_behaves(&tried, &contest->task->records, arena))) {
                least = error;
                best = other;
            }
        }
    }
    return nnl_recurrent_dynamic(model, &best, arena);
}

static nnl_status race(const nnl_contest *contest, const nnl_network *net, const nnl_orders *orders,
                       const nnl_arx_found *linear, nnl_identified *result, nnl_error *err) {
    const nnl_identification *task = contest->task;
    const size_t count = nnl_by_effort(task, 2, 6, 12);
    nnl_trainee *trainees = NNL_NEW(task->arena, nnl_trainee, count);
    for (size_t i = 0; i < count; i++) {
        const nnl_recurrent_fit start = {
            .kernel.delays = nnl_lags_from(&task->blank, orders, 0, 1,
                                           nnl_arx_dead_times(linear, i, task->arena), task->arena),
            .network = *net,
            .kernel.doubt = RACING_DOUBT,
        };
        NNL_TRY(start_trainee(contest, &start, i, &trainees[i], err));
    }
    if (isinf(nnl_contest_run(contest, trainees, count, result))) {
        nnl_fall_back(&linear->identified, "No recurrent network stayed bounded in free run",
                      result, task->arena);
        return NNL_OK;
    }
    result->model = tune_filter(contest, &result->model, &task->records);
    if (result->n_folds > 0) {
        result->folds->model =
            tune_filter(contest, &result->folds->model, &contest->trial.training);
    }
    return NNL_OK;
}

static nnl_status identify(const void *config, const nnl_identification *task,
                           nnl_identified *result, nnl_error *err) {
    const settings *given = config;
    nnl_network net;
    nnl_orders orders;
    nnl_arx_found linear;
    NNL_TRY(read_network(given, task, &net, err));
    NNL_TRY(nnl_orders_read(&(nnl_order_settings){.nk = given->nk}, 0, task, &orders, err));
    NNL_TRY(nnl_arx_search(task, &orders, true, &linear, err));
    result->linear = NNL_COPY(task->arena, nnl_identified, &linear.identified, 1);
    if (linear.is_unstable) {
        nnl_fall_back(&linear.identified,
                      "A recurrent network learns from free runs, which this plant does not allow",
                      result, task->arena);
        return NNL_OK;
    }
    const nnl_contest contest = nnl_contest_new(task, &linear.identified, false, RUN_ROWS);
    return race(&contest, &net, &orders, &linear, result, err);
}

const nnl_dynamic_type nnl_dynamic_recurrent = {
    .info = {"recurrent", "An Elman, diagonal, Jordan or fully recurrent network", params,
             sizeof(settings)},
    .identify = identify,
    .step = nnl_recurrent_model_step,
    .estimate = nnl_recurrent_model_estimate,
    .predict_ahead = nnl_recurrent_model_predict_ahead,
    .describe = nnl_recurrent_model_describe,
    .save = nnl_recurrent_model_save,
    .load = nnl_recurrent_model_load,
};
