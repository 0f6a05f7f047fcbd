/* Order by order, each fold tries every first guess briefly and refines the best. The guesses also
 * compete as they are: where disturbances are large, they beat a fit to the free-run error. */
#include "nn/dynamic/state_space/linear.h"

#include "nn/dynamic/state_space/ensemble.h"
#include "nn/dynamic/state_space/starts.h"

enum { TRIAL_STEPS = 8, REFINING_STEPS = 45, ERRORS_PER_WEIGHT = 5, ORDERS_ALWAYS_TRIED = 6 };

#define BUDGET_SHARE 0.25
#define WORTHWHILE 0.02 /* the fall in log loss that a further state must bring */

const char *const nnl_feedthrough_choices[] = {"auto", "never", "always", NULL};

/* One way to a model, as each fold took it. */
typedef struct {
    nnl_entrant **by_fold;
    size_t start; /* the first guess that it is, or NNL_NONE once refined */
    double cost;
} recipe;

typedef struct {
    const nnl_search *search;
    nnl_timings timings;
    nnl_starts *starts; /* of each fold */
    nnl_entrants *bases;
    recipe best;
    bool seems_to_integrate;
    double lesson_work;
    nnl_arena *arena;
} state;

static recipe new_recipe(const state *self, size_t start) {
    return (recipe){NNL_NEW(self->arena, nnl_entrant *, self->search->n_folds), start, 0};
}

/* The mean of logarithms, so that one fold that asks for extrapolation does not decide alone. */
static void consider(state *self, recipe candidate) {
    const size_t n_folds = self->search->n_folds;
    const nnl_member *member = &candidate.by_fold[0]->best.member;
    candidate.cost = WORTHWHILE * (double)nnl_member_order(member);
    for (size_t i = 0; i < n_folds; i++) {
        const nnl_entrant *entrant = candidate.by_fold[i];
        const double loss = n_folds > 1 ? entrant->held_loss : entrant->score;
        candidate.cost += log(nnl_max(loss, 1e-12)) / (double)n_folds;
    }
    if (!self->best.by_fold || candidate.cost < self->best.cost) {
        self->best = candidate;
    }
}

static nnl_entrant *successor(const state *self, const nnl_course *course, const nnl_learner *from,
                              size_t steps) {
    nnl_entrant *next = nnl_entrant_new(course, nnl_learner_copy(from, self->arena), self->arena);
    next->steps = steps;
    next->work = self->lesson_work * (double)steps / REFINING_STEPS;
    return next;
}

/* Whether a real pole's time constant, growing or decaying, is longer than this. */
static bool has_pole_slower(const state *self, nnl_matrix a, double samples) {
    const nnl_matrix poles = nnl_matrix_eigenvalues(a, self->arena);
    bool is_slower = false;
    for (size_t i = 0; i < poles.rows; i++) {
        is_slower |= nnl_row(poles, i)[1] == 0 && fabs(nnl_row(poles, i)[0] - 1) * samples < 1;
    }
    return is_slower && self->search->given->horizon == 0;
}

static nnl_status try_guesses(state *self, size_t order, nnl_entrants *trials, nnl_error *err) {
    const nnl_search *search = self->search;
    const size_t n_starts = nnl_starts_count(&self->timings);
    nnl_entrants guesses = {0};
    for (size_t i = 0; i < n_starts * search->n_folds; i++) {
        nnl_entrants_add(&guesses,
                         nnl_start_entrant(&self->starts[i % search->n_folds], i / search->n_folds,
                                           order, self->arena),
                         self->arena);
    }
    NNL_TRY(nnl_search_teach(search, guesses, err));
    for (size_t start = 0; start < n_starts; start++) {
        consider(self, (recipe){guesses.items + start * search->n_folds, start, 0});
    }
    for (size_t i = 0; i < guesses.count; i++) {
        const nnl_entrant *guess = guesses.items[i];
        nnl_entrant *trial = successor(self, guess->course, &guess->learner, 2 * TRIAL_STEPS);
        trial->begins_briefly =
            (double)search->length < 32 * search->time_scale && search->time_scale > 64;
        nnl_entrants_add(trials, trial, self->arena);
    }
    return nnl_search_teach(search, *trials, err);
}

static nnl_status try_variant(state *self, recipe from, bool integrates, bool whitens,
                              nnl_error *err) {
    const size_t n_folds = self->search->n_folds;
    const recipe varied = new_recipe(self, NNL_NONE);
    for (size_t i = 0; i < n_folds; i++) {
        varied.by_fold[i] =
            successor(self, from.by_fold[i]->course, &from.by_fold[i]->learner, REFINING_STEPS);
        varied.by_fold[i]->learner.whitening = whitens ? self->search->most_whitening : 0;
        if (integrates) {
            nnl_learner_integrate(&varied.by_fold[i]->learner, self->arena);
        }
        nnl_entrants_add(&self->bases[i], varied.by_fold[i], self->arena);
    }
    NNL_TRY(nnl_search_teach(self->search, (nnl_entrants){varied.by_fold, n_folds}, err));
    consider(self, varied);
    return NNL_OK;
}

static nnl_status try_order(state *self, size_t order, nnl_error *err) {
    const size_t n_folds = self->search->n_folds;
    nnl_entrants trials = {0};
    NNL_TRY(try_guesses(self, order, &trials, err));
    const recipe refined = new_recipe(self, NNL_NONE);
    for (size_t i = 0; i < trials.count; i++) {
        nnl_entrant **leader = &refined.by_fold[i % n_folds];
        const nnl_entrant *trial = trials.items[i];
        if (!*leader || trial->score < (*leader)->score ||
            (isinf((*leader)->score) && trial->learner.loss < (*leader)->learner.loss)) {
            *leader = trials.items[i];
        }
        nnl_entrants_add(&self->bases[i % n_folds], trials.items[i], self->arena);
    }
    for (size_t i = 0; i < n_folds; i++) {
        refined.by_fold[i]->steps = REFINING_STEPS;
        refined.by_fold[i]->work = self->lesson_work;
    }
    NNL_TRY(nnl_search_teach(self->search, (nnl_entrants){refined.by_fold, n_folds}, err));
    consider(self, refined);
    bool may_integrate = self->seems_to_integrate;
    bool may_whiten = false;
    for (size_t i = 0; i < n_folds; i++) {
        may_integrate |=
            has_pole_slower(self, nnl_learner_dynamics(&refined.by_fold[i]->learner, self->arena),
                            2 * self->search->time_scale);
        may_whiten |= refined.by_fold[i]->learner.correlation > 0.5;
    }
    NNL_TRY(may_integrate ? try_variant(self, refined, true, may_whiten, err) : NNL_OK);
    return may_whiten ? try_variant(self, refined, false, true, err) : NNL_OK;
}

/* Low orders are all tried, since a nonlinear plant may need states that no linear model gains by.
 */
static nnl_status try_orders(state *self, nnl_error *err) {
    static const size_t orders[] = {1, 2, 3, 4, 5, 6, 8, 12, 16, 24};
    const nnl_identification *task = self->search->task;
    const size_t n_outputs = task->records.n_targets;
    const size_t errors = nnl_dataset_scored_rows(&task->records) * n_outputs;
    if (self->search->given->order > 0) {
        return try_order(self, self->search->given->order, err);
    }
    NNL_TRY(try_order(self, orders[0], err));
    for (size_t i = 1; i < NNL_COUNT(orders) && !nnl_identification_is_interrupted(task); i++) {
        const size_t best_order = nnl_member_order(&self->best.by_fold[0]->best.member);
        const bool is_promising = orders[i] <= ORDERS_ALWAYS_TRIED || best_order >= orders[i - 2];
        if (!is_promising ||
            ERRORS_PER_WEIGHT * orders[i] * (task->records.n_inputs + n_outputs) > errors) {
            break;
        }
        NNL_TRY(try_order(self, orders[i], err));
    }
    return NNL_OK;
}

/* The best recipe on all rows, unless that goes wrong. */
static nnl_status refit(const state *self, nnl_entrant **final, nnl_error *err) {
    const nnl_search *search = self->search;
    nnl_entrant *first = self->best.by_fold[0];
    nnl_entrants all = {0};
    *final = first;
    if (!nnl_course_holds_back(first->course)) {
        return NNL_OK;
    }
    if (self->best.start != NNL_NONE) {
        const nnl_starts starts =
            nnl_starts_new(search, &search->whole, &self->timings, self->arena);
        nnl_entrants_add(&all,
                         nnl_start_entrant(&starts, self->best.start,
                                           nnl_member_order(&first->best.member), self->arena),
                         self->arena);
    }
    for (size_t i = 0; self->best.start == NNL_NONE && i < search->n_folds; i++) {
        nnl_entrants_add(
            &all, successor(self, &search->whole, &self->best.by_fold[i]->best, REFINING_STEPS),
            self->arena);
    }
    NNL_TRY(nnl_search_teach(search, all, err));
    nnl_entrants_rank(all);
    *final = all.items[0]->score < 2 * first->score || search->n_folds > 1 ? all.items[0] : first;
    *final = isfinite((*final)->score) ? *final : first;
    return NNL_OK;
}

nnl_status nnl_search_linear(const nnl_search *search, nnl_entrants *bases, nnl_identified *result,
                             nnl_error *err) {
    nnl_arena *arena = search->task->arena;
    state self = {.search = search,
                  .starts = NNL_NEW(arena, nnl_starts, search->n_folds),
                  .bases = bases,
                  .lesson_work = BUDGET_SHARE * search->budget / (double)(12 * search->n_folds),
                  .arena = arena};
    NNL_TRY(nnl_timings_find(search, &self.timings, err));
    for (size_t i = 0; i < search->n_folds; i++) {
        self.starts[i] = nnl_starts_new(search, &search->folds[i], &self.timings, arena);
    }
    self.seems_to_integrate =
        has_pole_slower(&self, self.starts[0].balanced[0][NNL_ARX_LENGTHS - 1].a,
                        (double)nnl_dataset_scored_rows(&search->task->records) / 4);
    NNL_TRY(try_orders(&self, err));
    for (size_t i = 0; i < search->n_folds; i++) {
        for (size_t j = 0; j < bases[i].count; j++) {
            bases[i].items[j]->is_suspect =
                self.seems_to_integrate && !bases[i].items[j]->best.integrates;
        }
    }
    nnl_entrant *final = NULL;
    NNL_TRY(refit(&self, &final, err));
    *result = (nnl_identified){.folds = NNL_NEW(arena, nnl_fold, search->n_folds),
                               .curve = self.best.by_fold[0]->curve,
                               .n_points = self.best.by_fold[0]->n_points};
    for (size_t i = 0; i < search->n_folds && nnl_course_holds_back(&search->folds[i]); i++) {
        nnl_fold *fold = &result->folds[result->n_folds++];
        fold->held_back = search->folds[i].held_back;
        NNL_TRY(nnl_search_assemble(search, (nnl_entrants){&self.best.by_fold[i], 1}, &fold->model,
                                    err));
    }
    return nnl_search_assemble(search, (nnl_entrants){&final, 1}, &result->model, err);
}

static nnl_status identify(const void *settings, const nnl_identification *task,
                           nnl_identified *result, nnl_error *err) {
    const nnl_search search = nnl_search_new(task, settings);
    return nnl_search_linear(&search, NNL_NEW(task->arena, nnl_entrants, search.n_folds), result,
                             err);
}

static const nnl_param params[] = {NNL_LINEAR_PARAMS, {0}};

const nnl_dynamic_type nnl_dynamic_state_space = {
    .info = {"state_space", "Linear state space, from a reduced ARX model and the free-run error",
             params, sizeof(nnl_search_settings)},
    .identify = identify,
    NNL_ENSEMBLE_FUNCTIONS,
};
