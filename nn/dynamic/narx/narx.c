/* The types narx and narma_l2. Starts with several lags and penalties learn one step at a time,
 * then short runs, and then race on long ones. */
#include "core/text.h"
#include "nn/dynamic/narx/search.h"
#include "nn/dynamic/narx/series_parallel.h"

enum { RUN_ROWS = 500, PRACTICE_ROWS = 16, MOST_FOUND_TERMS = 40, ROWS_PER_TERM = 5 };

typedef struct {
    nnl_order_settings orders;
    const nnl_node *network, *trainer;
    size_t epochs;
    bool parallel;
} settings;

static const nnl_param params[] = {
    NNL_ORDER_PARAMS,
    NNL_NODE(settings, network, NNL_AUTO, "A static network, as for train; default: mlp"),
    NNL_NODE(settings, trainer, NNL_AUTO,
             "Of the one-step training; default: the network's own rule, or lm"),
    NNL_WHOLE(settings, epochs, NNL_AUTO, 1, 1e9,
              "Of that training, at most; default: by the effort"),
    NNL_FLAG(settings, parallel, true, "Goes on to train on the free-run error"),
    {0},
};

/* An order of 0 stands for the best linear model's lags. */
typedef struct {
    size_t order;
    double penalty;
} start;

static const start starts[] = {{2, 1}, {4, 1}, {0, 1}, {3, 0.03}, {1, 1}, {6, 1}, {2, 30}, {4, 30}};

typedef struct {
    const settings *given;
    const nnl_dynamic_type *type;
    nnl_orders orders;
    nnl_arx_found linear;
    nnl_contest contest;
    nnl_trainee *trainees;
    size_t count;
} search;

static nnl_fit_settings fit_settings(const search *self, size_t index) {
    const nnl_identification *task = self->contest.task;
    const settings *given = self->given;
    nnl_fit_settings fit = nnl_fit_defaults(task->arena);
    fit.network = given->network;
    fit.trainer = given->trainer;
    fit.epochs = given->epochs > 0                    ? given->epochs
                 : given->parallel && !given->trainer ? nnl_by_effort(task, 10, 20, 40)
                                                      : nnl_by_effort(task, 30, 200, 1000);
    fit.seed = nnl_rng_branch((nnl_rng){task->seed}, index).state;
    fit.threads = task->threads;
    fit.progress.interrupted = task->progress.interrupted;
    return fit;
}

static nnl_status check_network(const search *self, nnl_error *err) {
    const nnl_identification *task = self->contest.task;
    const char *name = nullptr;
    nnl_typed typed;
    if (task->blank.n_inputs == 0 && self->type == &nnl_dynamic_narma_l2) {
        return NNL_FAIL(err, task->at, "narma_l2 needs an input; name one, or use narx");
    }
    if (!self->given->network) {
        return NNL_OK;
    }
    NNL_TRY(nnl_typed_read(self->given->network, &nnl_network_registry, (void *)&name, &typed,
                           task->arena, err));
    const nnl_network_type *type = (const nnl_network_type *)typed.type;
    return type->is_recurrent || type->is_unsupervised
               ? NNL_FAIL(
                     err, self->given->network->at,
                     "%s takes a static network that learns from targets, which %s is not; use %s",
                     self->type->info.name, type->info.name,
                     type->is_recurrent ? "the model type recurrent" : "mlp, rbf or anfis")
               : NNL_OK;
}

static nnl_lags lags_of(const search *self, size_t index) {
    const nnl_identification *task = self->contest.task;
    const nnl_dynamic *linear = &self->linear.identified.model;
    const nnl_lags *found = linear->self;
    const size_t order = starts[index % NNL_COUNT(starts)].order;
    if (order == 0 && found->n_terms <= MOST_FOUND_TERMS) {
        return *found;
    }
    const size_t *nk = nnl_arx_dead_times(&self->linear, index, task->arena);
    const size_t most = MOST_FOUND_TERMS / (found->n_inputs + found->n_outputs) + 1;
    const size_t lags = order > 0 && order < most ? order : most < 8 ? most : 8;
    return nnl_lags_from(&task->blank, &self->orders, lags, lags, nk, task->arena);
}

static nnl_status add_start(search *self, size_t index, nnl_error *err) {
    const nnl_contest *contest = &self->contest;
    const nnl_identification *task = contest->task;
    nnl_narx_learner *made = NNL_NEW(task->arena, nnl_narx_learner, 1);
    nnl_narx *narx = &made->start.narx;
    made->blank = &task->blank;
    made->type = self->type;
    narx->lags = lags_of(self, index);
    narx->is_affine = self->type == &nnl_dynamic_narma_l2;
    const size_t wanted = ROWS_PER_TERM * narx->lags.n_terms;
    const nnl_cutting some = {RUN_ROWS, nnl_lags_reach(&narx->lags), 2 * wanted};
    const nnl_dataset usable = nnl_records_cut(&contest->trial.training, some, task->arena);
    if (nnl_dataset_scored_rows(&usable) < wanted) {
        return NNL_FAIL(err, task->at, "a network on %s needs %zu training rows or more; use arx",
                        nnl_lags_text(&narx->lags, task->arena), wanted);
    }
    const nnl_fit_settings fit = fit_settings(self, index);
    NNL_TRY(nnl_series_parallel_fit(contest, &fit, made, err));
    nnl_trainee *trainee = NNL_PUSH(task->arena, nnl_trainee, self->trainees, self->count);
    *trainee = nnl_narx_trainee(made, task->arena);
    trainee->penalty = starts[index % NNL_COUNT(starts)].penalty;
    if (!self->given->parallel) {
        /* NARMA-L2's gains have still to learn, from single steps. */
        nnl_trainee_practise(contest, trainee, 1, narx->is_affine ? fit.epochs : 0);
        trainee->objective_on = nullptr;
    } else if (!contest->is_unstable) {
        nnl_trainee_practise(contest, trainee, PRACTICE_ROWS, nnl_by_effort(task, 4, 8, 16));
    }
    return NNL_OK;
}

/* Some lags may suit neither the network nor the rows. It is a mistake only if none do. */
static nnl_status add_starts(search *self, nnl_error *err) {
    const nnl_identification *task = self->contest.task;
    const size_t count = nnl_by_effort(task, 3, NNL_COUNT(starts), 2 * NNL_COUNT(starts));
    nnl_status first = NNL_OK;
    for (size_t i = 0; i < count && !nnl_identification_is_interrupted(task); i++) {
        nnl_error later;
        const nnl_status status = add_start(self, i, first == NNL_OK ? err : &later);
        first = first == NNL_OK ? status : first;
    }
    return self->count > 0 ? NNL_OK : first;
}

static nnl_dynamic as_own_type(const search *self, const nnl_dynamic *linear) {
    nnl_narx_model model = *(const nnl_narx_model *)linear->self;
    model.narx.is_affine = self->type == &nnl_dynamic_narma_l2;
    return nnl_narx_dynamic(linear, self->type, &model, self->contest.task->arena);
}

static void conclude(const search *self, double error, nnl_identified *result) {
    const nnl_contest *contest = &self->contest;
    nnl_arena *arena = contest->task->arena;
    const nnl_identified *linear = &self->linear.identified;
    const nnl_dynamic *rival = linear->n_folds > 0 ? &linear->folds->model : &linear->model;
    result->linear = NNL_COPY(arena, nnl_identified, linear, 1);
    if (!(error < nnl_trial_error(rival, &contest->trial.judged, contest->is_unstable, arena))) {
        nnl_fall_back(linear, "No network did better than the linear equation alone", result,
                      arena);
        result->model = as_own_type(self, &linear->model);
        return;
    }
    if (self->given->parallel && !nnl_narx_is_trainable(result->model.self)) {
        nnl_identified_remark(
            result,
            nnl_format(arena,
                       "The network learned single steps only, as free-run training needs "
                       "slopes and at most %d weights",
                       NNL_MOST_RACING_WEIGHTS),
            arena);
    }
    if (contest->is_unstable &&
        !nnl_dynamic_behaves(&result->model, &contest->task->records, arena)) {
        result->is_unstable = true;
    }
}

static nnl_status identify(const nnl_dynamic_type *type, const settings *given,
                           const nnl_identification *task, nnl_identified *result, nnl_error *err) {
    search self = {.given = given, .type = type, .contest.task = task};
    NNL_TRY(check_network(&self, err));
    NNL_TRY(
        nnl_orders_read(&given->orders, type == &nnl_dynamic_narma_l2, task, &self.orders, err));
    NNL_TRY(nnl_arx_search(task, &self.orders, true, &self.linear, err));
    self.contest =
        nnl_contest_new(task, &self.linear.identified, self.linear.is_unstable, RUN_ROWS);
    NNL_TRY(add_starts(&self, err));
    conclude(&self,
             self.count > 0 ? nnl_contest_run(&self.contest, self.trainees, self.count, result)
                            : INFINITY,
             result);
    return NNL_OK;
}

static nnl_status identify_narx(const void *config, const nnl_identification *task,
                                nnl_identified *result, nnl_error *err) {
    return identify(&nnl_dynamic_narx, config, task, result, err);
}

static nnl_status identify_narma_l2(const void *config, const nnl_identification *task,
                                    nnl_identified *result, nnl_error *err) {
    return identify(&nnl_dynamic_narma_l2, config, task, result, err);
}

const nnl_dynamic_type nnl_dynamic_narx = {
    .info = {"narx", "A static network on past inputs and outputs", params, sizeof(settings)},
    .identify = identify_narx,
    NNL_NARX_FUNCTIONS,
};

const nnl_dynamic_type nnl_dynamic_narma_l2 = {
    .info = {"narma_l2", "A NARX model that is affine in its newest input, and so can be inverted",
             params, sizeof(settings)},
    .identify = identify_narma_l2,
    NNL_NARX_FUNCTIONS,
};
