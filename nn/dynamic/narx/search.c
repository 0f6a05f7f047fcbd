#include "nn/dynamic/narx/search.h"

#include "nn/dynamic/trial.h"
#include <stdlib.h>

enum {
    MOST_FOLDS = 4,
    MOST_ROWS_FOR_FOLDS = 6000,
    MOST_SEARCHED_ROWS = 30000,
    MOST_SEARCHED_TERMS = 250,
    MOST_SEARCHED_TAPS = 400,
    LONGEST_DEAD_TIME = 300,
    ROWS_PER_LAG = 6,
    ROWS_PER_TERM = 5,
    MOST_TRIES = 24,
};

static constexpr double ROUNDING = 1e-14; /* a squared error that counts as none */
static constexpr double LAG_PRICE =
    0.004; /* the share of the squared error that one more lag must remove */
/* Times the squared error. In closed loop u(k) always helps a little, and is still no cause. */
static constexpr double FEEDTHROUGH_PRICE = 1.3;
static constexpr double POOR_ERROR = 0.25; /* of the outputs' variance */

static const size_t ladder[] = {1, 2, 3, 4, 5, 6, 8, 10, 14, 20, 30};

typedef struct {
    nnl_lags lags;
    nnl_dynamic models[MOST_FOLDS];
    double error, short_error; /* with the price of its size */
} candidate;

typedef struct {
    const nnl_identification *task;
    const nnl_orders *given;
    bool has_offset;
    size_t n_folds;
    nnl_trial trials[MOST_FOLDS];
    nnl_lag_moments moments[MOST_FOLDS];
    candidate *candidates;
    size_t count;
} search;

static nnl_dynamic model_of(const search *self, const nnl_lag_moments *moments,
                            const nnl_lags *lags) {
    nnl_arena *arena = self->task->arena;
    const nnl_narx_model made = {
        .narx = {.lags = *lags, .linear = nnl_lag_moments_fit(moments, lags, arena)}};
    return nnl_narx_dynamic(&self->task->blank, &nnl_dynamic_arx, &made, arena);
}

static nnl_lag_moments moments_of(const search *self, const nnl_lags *lags,
                                  const nnl_dataset *rows) {
    return nnl_lag_moments_of(&self->task->blank, lags, rows, self->has_offset, self->task->arena);
}

static size_t usable_rows(const nnl_dataset *records, size_t reach) {
    size_t rows = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        rows += records->stretches[i].count > reach ? records->stretches[i].count - reach : 0;
    }
    return rows;
}

/* The length of the stretch that the average row lies in. */
static double usual_length(const nnl_dataset *records) {
    double squares = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        squares += pow((double)records->stretches[i].count, 2);
    }
    return squares / (double)usable_rows(records, 0);
}

/* Lags that include all the candidates', and still leave most of the rows usable. */
static nnl_lags widest_lags(const search *self, const nnl_lags *least) {
    const nnl_orders *given = self->given;
    const nnl_dynamic *blank = &self->task->blank;
    const size_t last = NNL_COUNT(ladder) - 1;
    const double by_rows = fmax(1, usual_length(&self->trials[0].training) / ROWS_PER_LAG);
    const double order =
        fmin(fmin(by_rows, (double)ladder[last]),
             ceil(MOST_SEARCHED_TERMS / (double)(blank->n_inputs + blank->n_outputs)));
    size_t *nb = NNL_NEW(self->task->arena, size_t, blank->n_inputs);
    for (size_t j = 0; j < blank->n_inputs; j++) {
        const double taps = given->nb[j] != NNL_NONE ? (double)given->nb[j] : order;
        const double dead_time =
            fmin(LONGEST_DEAD_TIME, MOST_SEARCHED_TAPS / (double)blank->n_inputs);
        const double wanted = taps + (given->nk[j] != NNL_NONE ? (double)given->nk[j] : dead_time);
        nb[j] = (size_t)fmax(fmin(wanted, by_rows) + 1, (double)(least->nk[j] + least->nb[j]));
    }
    return nnl_lags_new(blank, given->na != NNL_NONE ? given->na : (size_t)order, nb,
                        NNL_NEW(self->task->arena, size_t, blank->n_inputs));
}

static bool is_all_given(const nnl_orders *given, size_t n_inputs) {
    for (size_t j = 0; j < n_inputs; j++) {
        if (given->nb[j] == NNL_NONE || given->nk[j] == NNL_NONE) {
            return false;
        }
    }
    return given->na != NNL_NONE;
}

/* Few rows are each held back in turn. */
static void divide_rows(search *self, const nnl_lags *least) {
    const nnl_identification *task = self->task;
    const size_t least_rows = ROWS_PER_TERM * least->n_terms + 2 * nnl_lags_reach(least);
    const bool turns =
        isnan(task->validation) && nnl_dataset_scored_rows(&task->records) <= MOST_ROWS_FOR_FOLDS;
    for (size_t i = 0; i < (turns ? MOST_FOLDS : 1); i++) {
        nnl_trial *trial = &self->trials[i];
        *trial = nnl_trial_new(task, i, least_rows, task->arena);
        if (usable_rows(&trial->training, nnl_lags_reach(least)) < least->n_terms) {
            *trial = nnl_trial_new(task, i, SIZE_MAX, task->arena);
        }
        if (trial->held_back.n_stretches == 0) {
            self->n_folds += i == 0;
            return;
        }
        self->n_folds++;
    }
}

static void gather_moments(search *self, const nnl_lags *widest) {
    const nnl_cutting cutting = {MOST_SEARCHED_ROWS / 10, nnl_lags_reach(widest),
                                 MOST_SEARCHED_ROWS};
    for (size_t i = 0; i < self->n_folds; i++) {
        nnl_dataset rows = self->trials[i].training;
        if (usable_rows(&rows, cutting.lead) > MOST_SEARCHED_ROWS) {
            rows = nnl_records_cut(&rows, cutting, self->task->arena);
        }
        self->moments[i] = moments_of(self, widest, &rows);
        if (i > 0 && 2 * self->moments[i].moments.rows < self->moments[0].moments.rows) {
            self->n_folds = i;
        }
    }
}

static void try_lags(search *self, const nnl_lags *lags) {
    nnl_arena *arena = self->task->arena;
    const double rows = (double)self->moments[0].moments.rows;
    const double terms = (double)lags->n_terms;
    if (self->count > 0 &&
        (!nnl_lag_moments_cover(&self->moments[0], lags) || ROWS_PER_TERM * terms > rows)) {
        return;
    }
    for (size_t i = 0; i < self->count; i++) {
        if (nnl_lags_equal(lags, &self->candidates[i].lags)) {
            return;
        }
    }
    candidate *made = NNL_PUSH(arena, candidate, self->candidates, self->count);
    const double price =
        1 + terms * (2 * LAG_PRICE / (double)(lags->n_inputs + lags->n_outputs) + 1 / rows);
    made->lags = *lags;
    for (size_t i = 0; i < self->n_folds; i++) {
        const nnl_dataset *judged = &self->trials[i].judged;
        made->models[i] = model_of(self, &self->moments[i], lags);
        const double share = price * (made->models[i].has_feedthrough ? FEEDTHROUGH_PRICE : 1) /
                             (double)self->n_folds;
        made->error += share * (nnl_trial_error(&made->models[i], judged, false, arena) + ROUNDING);
        made->short_error +=
            share * (nnl_trial_error(&made->models[i], judged, true, arena) + ROUNDING);
    }
}

/* One-step fits can misplace the dead time of a smooth input, so none at all is tried too. */
static void try_orders(search *self, const nnl_dead_times *dead_times, const size_t *ones) {
    const nnl_identification *task = self->task;
    const size_t *const delays[] = {dead_times->found, dead_times->delayed, dead_times->least,
                                    ones};
    const size_t rungs = nnl_by_effort(task, 8, NNL_COUNT(ladder), NNL_COUNT(ladder));
    for (size_t a = 0; a < rungs && !nnl_identification_is_interrupted(task); a++) {
        for (size_t b = 0; b < rungs; b++) {
            for (size_t d = 0; d < NNL_COUNT(delays); d++) {
                const nnl_lags lags = nnl_lags_from(&task->blank, self->given, ladder[a], ladder[b],
                                                    delays[d], task->arena);
                try_lags(self, &lags);
            }
        }
    }
}

static int by_error(const void *a, const void *b) {
    const double first = ((const candidate *)a)->error;
    const double second = ((const candidate *)b)->error;
    return (first > second) - (first < second);
}

static bool behaves(const search *self, const nnl_dynamic *model) {
    return nnl_dynamic_behaves(model, &self->task->records, self->task->arena);
}

/* An unstable model wins only if those that behave are poor, and far worse over short runs. */
static const candidate *choose(search *self, bool *is_unstable) {
    const candidate *sound = nullptr;
    const candidate *briefly_best = self->candidates;
    qsort(self->candidates, self->count, sizeof *self->candidates, by_error);
    for (size_t i = 0; i < self->count; i++) {
        const candidate *each = &self->candidates[i];
        briefly_best = each->short_error < briefly_best->short_error ? each : briefly_best;
        if (!sound && i < MOST_TRIES && behaves(self, &each->models[0])) {
            sound = each;
        }
    }
    *is_unstable = !sound || (sound->error > POOR_ERROR &&
                              2 * briefly_best->short_error < sound->short_error &&
                              !behaves(self, &briefly_best->models[0]));
    return *is_unstable ? briefly_best : sound;
}

static void finish(const search *self, const candidate *best, nnl_arx_found *found) {
    const nnl_identification *task = self->task;
    nnl_identified *result = &found->identified;
    const nnl_lag_moments all = moments_of(self, &best->lags, &task->records);
    result->model = model_of(self, &all, &best->lags);
    /* Given orders ask for the plain least-squares fit. */
    const bool holds = self->count == 1
                           ? found->is_unstable || behaves(self, &result->model)
                           : nnl_refit_holds(&result->model, &best->models[0], &task->records,
                                             found->is_unstable, task->arena);
    if (!holds) {
        result->model = best->models[0];
    }
    for (size_t i = 0; i < self->n_folds; i++) {
        nnl_trial_note(&self->trials[i], &best->models[i], result, task->arena);
    }
    if (found->is_unstable && !behaves(self, &result->model)) {
        result->is_unstable = true;
    }
}

static nnl_status check_size(const search *self, const nnl_lags *least, nnl_error *err) {
    const nnl_identification *task = self->task;
    const size_t unknowns = least->n_terms - !self->has_offset;
    const size_t rows = usable_rows(&task->records, nnl_lags_reach(least));
    const char *orders = nnl_lags_text(least, task->arena);
    if (least->n_terms == 1) {
        return NNL_FAIL(err, task->at, "with na 0 and no inputs there is nothing to fit; raise na");
    }
    if (unknowns > NNL_MOST_TERMS) {
        return NNL_FAIL(err, task->at, "%s makes %zu terms, and the limit is %d; lower na or nb",
                        orders, unknowns, NNL_MOST_TERMS);
    }
    return rows >= unknowns
               ? NNL_OK
               : NNL_FAIL(err, task->at,
                          "%s has %zu coefficients for each output, and only %zu rows have all its "
                          "lags; give longer records, or lower orders",
                          orders, unknowns, rows);
}

nnl_status nnl_arx_search(const nnl_identification *task, const nnl_orders *given, bool has_offset,
                          nnl_arx_found *found, nnl_error *err) {
    const size_t m = task->blank.n_inputs;
    search self = {.task = task, .given = given, .has_offset = has_offset};
    size_t *ones = NNL_NEW(task->arena, size_t, m);
    for (size_t j = 0; j < m; j++) {
        ones[j] = 1;
    }
    const nnl_lags least = nnl_lags_from(&task->blank, given, 1, 1, ones, task->arena);
    NNL_TRY(check_size(&self, &least, err));
    divide_rows(&self, &least);
    const nnl_lags widest = widest_lags(&self, &least);
    const bool searches =
        !is_all_given(given, m) && widest.n_terms <= (size_t)2 * NNL_MOST_TERMS &&
        usable_rows(&self.trials[0].training, nnl_lags_reach(&widest)) > least.n_terms;
    gather_moments(&self, searches ? &widest : &least);
    *found = (nnl_arx_found){.dead_times = {ones, ones, ones}};
    try_lags(&self, &least);
    if (searches) {
        found->dead_times = nnl_dead_times_find(&task->blank, &self.moments[0], given, task->arena);
        try_orders(&self, &found->dead_times, ones);
    }
    finish(&self, choose(&self, &found->is_unstable), found);
    return NNL_OK;
}

const size_t *nnl_arx_dead_times(const nnl_arx_found *found, size_t index, nnl_arena *arena) {
    const nnl_lags *own = found->identified.model.self;
    const nnl_dead_times *times = &found->dead_times;
    const size_t *const turns[] = {times->found, times->least, times->found, own->nk};
    size_t *nk = NNL_COPY(arena, size_t, turns[index % NNL_COUNT(turns)], own->n_inputs);
    for (size_t j = 0; j < own->n_inputs; j++) {
        nk[j] = nk[j] == 0 && own->nk[j] > 0 ? 1 : nk[j];
    }
    return nk;
}
