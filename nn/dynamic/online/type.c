/* The type online: nn_str's identifier, run over the records. The held-back rows choose its orders
 * and its trust in the data. */
#include "nn/dynamic/contest.h"
#include "nn/dynamic/narx/search.h"
#include "nn/dynamic/online/pass.h"

enum { FIRST_ROWS_PER_TERM = 30, PARTS = 4, MOST_UNKNOWNS = 600 };

typedef struct {
    size_t na, nb, nk;
    bool track;
} settings;

static const nnl_param params[] = {
    NNL_WHOLE(settings, na, NNL_AUTO, 1, NNL_ONLINE_MOST_NA,
              "Past outputs, y(k-1) to y(k-na); default: found"),
    NNL_WHOLE(settings, nb, NNL_AUTO, 1, NNL_ONLINE_MOST_NB,
              "Past inputs, u(k-nk) to u(k-nk-nb+1); default: found"),
    NNL_WHOLE(settings, nk, NNL_AUTO, 1, NNL_MOST_DEAD_TIME,
              "Samples from an input to its first effect; default: found"),
    NNL_FLAG(settings, track, false,
             "Follows a plant that changes, as nn_str does, rather than average over all rows"),
    {0},
};

static const struct {
    double bend, noise_share;
} trusts[] = {{0.3, 0.5}, {1e-3, 0.5}, {1, 0.1}};

typedef struct {
    const settings *given;
    nnl_orders orders;
    nnl_arx_found linear;
    nnl_contest contest;
    nnl_dataset rows; /* that each choice learns from */
    nnl_online_setup setup;
    nnl_identified best;
    double error; /* of `best`; infinite while there is none */
} search;

static nnl_orders orders_of(const settings *given, size_t n_inputs, nnl_arena *arena) {
    const nnl_orders orders = {given->na > 0 ? given->na : NNL_NONE,
                               NNL_NEW(arena, size_t, n_inputs), NNL_NEW(arena, size_t, n_inputs),
                               1};
    for (size_t j = 0; j < n_inputs; j++) {
        orders.nb[j] = given->nb > 0 ? given->nb : NNL_NONE;
        orders.nk[j] = given->nk > 0 ? given->nk : NNL_NONE;
    }
    return orders;
}

static size_t count_unknowns(const nnl_lags *lags) {
    const nnl_rbf_narx net =
        nnl_rbf_narx_shape(lags->n_outputs, lags->n_inputs, lags->na, lags->nb[0]);
    return net.n_states + net.n_outputs * net.n_weights;
}

/* All inputs share one window of lags, which spans their dead times if it can. */
static nnl_lags lags_of(const search *self, size_t order) {
    const nnl_identification *task = self->contest.task;
    const size_t m = task->blank.n_inputs;
    const size_t *found = self->linear.dead_times.found;
    size_t *nk = NNL_NEW(task->arena, size_t, m);
    size_t least = found[0];
    size_t most = found[0];
    for (size_t j = 0; j < m; j++) {
        least = found[j] < least ? found[j] : least;
        most = found[j] > most ? found[j] : most;
    }
    for (size_t j = 0; j < m; j++) {
        nk[j] = least;
    }
    size_t nb = order + most - least;
    for (nb = nb < NNL_ONLINE_MOST_NB ? nb : NNL_ONLINE_MOST_NB;; nb--) {
        const nnl_lags lags =
            nnl_lags_from(&task->blank, &self->orders, order, nb, nk, task->arena);
        if (nb == order || count_unknowns(&lags) <= MOST_UNKNOWNS / 2) {
            return lags;
        }
    }
}

/* The first so many scored rows. */
static nnl_dataset first_rows(const nnl_dataset *records, size_t rows, nnl_arena *arena) {
    nnl_stretch *stretches = NNL_COPY(arena, nnl_stretch, records->stretches, records->n_stretches);
    nnl_dataset view = *records;
    view.stretches = stretches;
    for (view.n_stretches = 0; view.n_stretches < records->n_stretches && rows > 0;
         view.n_stretches++) {
        nnl_stretch *own = &stretches[view.n_stretches];
        own->count = own->count < own->unscored + rows ? own->count : own->unscored + rows;
        rows -= own->count - own->unscored;
    }
    return view;
}

static void consider(search *self, const nnl_online_setup *setup, const nnl_identified *made) {
    const nnl_contest *contest = &self->contest;
    nnl_arena *arena = contest->task->arena;
    const double error =
        nnl_trial_error(&made->model, &contest->trial.judged, contest->is_unstable, arena);
    if (error < self->error &&
        (contest->is_unstable ||
         nnl_dynamic_behaves(&made->model, &contest->task->records, arena))) {
        self->setup = *setup;
        self->best = *made;
        self->error = error;
    }
}

static void try_lags(search *self, const nnl_lags *lags) {
    const nnl_identification *task = self->contest.task;
    const size_t part = nnl_dataset_scored_rows(&self->rows) / PARTS;
    const size_t least = FIRST_ROWS_PER_TERM * lags->n_terms + nnl_lags_reach(lags);
    const nnl_dataset first = first_rows(&self->rows, part > least ? part : least, task->arena);
    for (size_t i = 0; i < NNL_COUNT(trusts); i++) {
        const nnl_online_choice choice = {*lags, trusts[i].bend, trusts[i].noise_share,
                                          self->given->track};
        const nnl_online_setup setup = nnl_online_set_up(task, &choice, &first);
        nnl_identified made;
        nnl_online_pass(task, &setup, &self->rows, &made);
        consider(self, &setup, &made);
    }
}

static void try_orders(search *self) {
    const nnl_identification *task = self->contest.task;
    nnl_lags last = {0};
    for (size_t order = 1; order <= nnl_by_effort(task, 3, 4, 6); order++) {
        const nnl_lags lags = lags_of(self, order);
        if (order == 1 ||
            (!nnl_lags_equal(&lags, &last) && count_unknowns(&lags) <= MOST_UNKNOWNS &&
             !nnl_identification_is_interrupted(task))) {
            try_lags(self, &lags);
        }
        last = lags;
    }
}

/* A plant that changes is best described by the last weights, even if earlier rows disagree. */
static void conclude(const search *self, nnl_identified *result) {
    const nnl_contest *contest = &self->contest;
    const nnl_identification *task = contest->task;
    const nnl_dataset *checked = self->given->track ? &contest->trial.judged : &task->records;
    nnl_online_pass(task, &self->setup, &task->records, result);
    if (!nnl_refit_holds(&result->model, &self->best.model, checked, contest->is_unstable,
                         task->arena)) {
        result->model = self->best.model;
        nnl_identified_remark(result,
                              "The weights after the last row ran freely less well than earlier "
                              "ones, which were kept",
                              task->arena);
    }
    nnl_trial_note(&contest->trial, &self->best.model, result, task->arena);
    nnl_identified_remark(
        result, "The learning curve is the running error of one-step predictions, sample by sample",
        task->arena);
    if (contest->is_unstable && !nnl_dynamic_behaves(&result->model, &task->records, task->arena)) {
        result->is_unstable = true;
    }
}

static nnl_status identify(const void *config, const nnl_identification *task,
                           nnl_identified *result, nnl_error *err) {
    search self = {.given = config, .error = INFINITY};
    if (task->blank.n_inputs == 0) {
        return NNL_FAIL(err, task->at, "online needs an input; name one, or use narx");
    }
    self.orders = orders_of(self.given, task->blank.n_inputs, task->arena);
    nnl_arx_found linear;
    NNL_TRY(nnl_arx_search(task, &self.orders, true, &linear, err));
    self.linear = linear;
    self.contest = nnl_contest_new(task, &self.linear.identified, self.linear.is_unstable, 0);
    const nnl_lags least = lags_of(&self, 1);
    const double unknowns = (double)count_unknowns(&least);
    if (unknowns > MOST_UNKNOWNS) {
        return NNL_FAIL(err, task->at,
                        "online would have %g unknowns, and the limit is %d; use fewer signals or "
                        "lags, or narx",
                        unknowns, MOST_UNKNOWNS);
    }
    /* A sample's work grows with the square of the unknowns. */
    const double rows =
        (double)nnl_by_effort(task, 10000, 50000, 200000) * fmin(1, pow(50 / unknowns, 2));
    self.rows =
        first_rows(&self.contest.trial.training,
                   self.given->track ? task->records.rows : (size_t)fmax(rows, 2000), task->arena);
    try_orders(&self);
    if (isfinite(self.error)) {
        conclude(&self, result);
    } else {
        nnl_fall_back(&self.linear.identified, "No on-line model stayed bounded in free run",
                      result, task->arena);
    }
    result->linear = NNL_COPY(task->arena, nnl_identified, &self.linear.identified, 1);
    return NNL_OK;
}

const nnl_dynamic_type nnl_dynamic_online = {
    .info = {"online", "An RBF network that learns sample by sample, as in nn_str", params,
             sizeof(settings)},
    .identify = identify,
    .step = nnl_online_step,
    .estimate = nnl_lagged_estimate,
    .predict_ahead = nnl_lagged_predict_ahead,
    .describe = nnl_online_describe,
    .save = nnl_online_save,
    .load = nnl_online_load,
};
