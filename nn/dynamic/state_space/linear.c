/* Order by order, each fold tries every first guess briefly and refines the best. The guesses also
 * compete as they are: where disturbances are large, they beat a fit to the free-run error. */
#include "nn/dynamic/state_space/linear.h"

#include "nn/dynamic/state_space/ensemble.h"
#include "nn/dynamic/state_space/starts.h"

enum { TRIAL_STEPS = 16, REFINING_STEPS = 45, ERRORS_PER_WEIGHT = 5, ORDERS_ALWAYS_TRIED = 6 };

static constexpr double LESSON_SHARE =
    0.02; /* of the budget, for refining one order in all folds */
static constexpr double WORTHWHILE =
    0.02; /* the fall in log loss that a further state must bring */
static constexpr double WORST_MEMBER = 0.25; /* the most that its log loss may lie above the best */

const char *const nnl_feedthrough_choices[] = {"auto", "never", "always", nullptr};

/* One way to a model, as each fold took it. */
typedef struct {
    nnl_entrant **by_fold;
    size_t start; /* the first guess that it is, or NNL_NONE once refined */
    double cost;
} recipe;

typedef struct {
    const nnl_model_search *search;
    nnl_starts *starts; /* of each fold */
    nnl_entrants *bases;
    recipe *recipes; /* the cheapest first */
    size_t n_recipes;
    bool seems_to_integrate;
    nnl_arena *arena;
} state;

static recipe refined_recipe(const state *self) {
    return (recipe){NNL_NEW(self->arena, nnl_entrant *, self->search->n_folds), NNL_NONE, 0};
}

/* The mean of logarithms, so that one fold that asks for extrapolation does not decide alone. */
static void consider(state *self, recipe added) {
    const size_t n_folds = self->search->n_folds;
    added.cost = WORTHWHILE * (double)nnl_entrant_order(added.by_fold[0]);
    if (added.by_fold[0]->learner.integrates && !self->seems_to_integrate) {
        added.cost +=
            2 * WORST_MEMBER; /* a wrong integrator drifts without end, so it must win clearly */
    }
    for (size_t i = 0; i < n_folds; i++) {
        const double loss = n_folds > 1 ? added.by_fold[i]->held.loss : added.by_fold[i]->score;
        added.cost += log(loss + 100 * NNL_EXACT_LOSS) / (double)n_folds;
    }
    recipe *place = NNL_PUSH(self->arena, recipe, self->recipes, self->n_recipes);
    for (; place > self->recipes && place[-1].cost > added.cost; place--) {
        place[0] = place[-1];
    }
    *place = added;
}

static void plan_lesson(const state *self, nnl_entrant *entrant, size_t steps) {
    entrant->steps = steps;
    entrant->work = LESSON_SHARE * self->search->budget * (double)steps /
                    (double)(REFINING_STEPS * self->search->n_folds);
}

static nnl_entrant *successor(const state *self, const nnl_course *course, const nnl_learner *from,
                              size_t steps) {
    nnl_entrant *next = nnl_entrant_new(course, nnl_learner_copy(from, self->arena), self->arena);
    plan_lesson(self, next, steps);
    return next;
}

static void add_base(const state *self, size_t fold, nnl_entrant *base) {
    base->is_suspect = self->seems_to_integrate && !base->learner.integrates;
    nnl_entrants_add(&self->bases[fold], base, self->arena);
}

/* Whether a real pole's time constant, growing or decaying, is longer than this. */
static bool has_pole_slower(const state *self, nnl_matrix a, double samples) {
    const nnl_matrix poles = nnl_matrix_eigenvalues(a, self->arena);
    bool is_slower = false;
    for (size_t i = 0; i < poles.rows; i++) {
        is_slower |= nnl_row(poles, i)[1] == 0 && fabs(nnl_row(poles, i)[0] - 1) * samples < 1;
    }
    return is_slower && self->search->horizon == 0;
}

static bool is_better(const nnl_entrant *a, const nnl_entrant *b) {
    return !b || a->score < b->score || (isinf(b->score) && a->learner.loss < b->learner.loss);
}

/* Leaves each fold's best after a short lesson in `leaders`. */
static nnl_status try_guesses(state *self, size_t order, nnl_entrant **leaders, nnl_error *err) {
    const nnl_model_search *search = self->search;
    const size_t n_folds = search->n_folds;
    nnl_entrants guesses = {0};
    nnl_entrants trials = {0};
    for (size_t i = 0; i < nnl_starts_count(search) * n_folds; i++) {
        nnl_entrants_add(
            &guesses,
            nnl_start_entrant(&self->starts[i % n_folds], i / n_folds, order, self->arena),
            self->arena);
    }
    NNL_TRY(nnl_model_search_teach(search, guesses, err));
    for (size_t i = 0; i < guesses.count; i++) {
        const nnl_entrant *guess = guesses.items[i];
        nnl_entrant *trial = successor(self, guess->course, &guess->learner, TRIAL_STEPS);
        trial->begins_briefly = nnl_model_search_is_slow(search);
        nnl_entrants_add(&trials, trial, self->arena);
        add_base(self, i % n_folds, trial);
        if (i % n_folds == 0) {
            consider(self, (recipe){guesses.items + i, i / n_folds, 0});
        }
    }
    NNL_TRY(nnl_model_search_teach(search, trials, err));
    for (size_t i = 0; i < trials.count; i++) {
        nnl_entrant **leader = &leaders[i % n_folds];
        *leader = is_better(trials.items[i], *leader) ? trials.items[i] : *leader;
    }
    return NNL_OK;
}

static nnl_status refine(state *self, recipe taken, nnl_error *err) {
    for (size_t i = 0; i < self->search->n_folds; i++) {
        plan_lesson(self, taken.by_fold[i], REFINING_STEPS);
    }
    NNL_TRY(nnl_model_search_teach(self->search,
                                   (nnl_entrants){taken.by_fold, self->search->n_folds}, err));
    consider(self, taken);
    nnl_model_search_show(self->search, self->recipes[0].by_fold[0]);
    return NNL_OK;
}

static nnl_status try_variant(state *self, recipe from, bool integrates, bool whitens,
                              nnl_error *err) {
    const recipe varied = refined_recipe(self);
    for (size_t i = 0; i < self->search->n_folds; i++) {
        nnl_entrant *next = successor(self, from.by_fold[i]->course, &from.by_fold[i]->learner, 0);
        next->learner.whitening = whitens ? nnl_model_search_whitening(self->search) : 0;
        if (integrates) {
            nnl_learner_integrate(&next->learner, self->arena);
        }
        add_base(self, i, varied.by_fold[i] = next);
    }
    return refine(self, varied, err);
}

static nnl_status try_order(state *self, size_t order, nnl_error *err) {
    const recipe refined = refined_recipe(self);
    NNL_TRY(try_guesses(self, order, refined.by_fold, err));
    NNL_TRY(refine(self, refined, err));
    bool may_integrate = self->seems_to_integrate;
    bool may_whiten = false;
    for (size_t i = 0; i < self->search->n_folds; i++) {
        const nnl_learner *learner = &refined.by_fold[i]->learner;
        may_integrate |= has_pole_slower(self, nnl_learner_dynamics(learner, self->arena),
                                         2 * self->search->time_scale);
        may_whiten |= learner->correlation > 0.5;
    }
    NNL_TRY(may_integrate ? try_variant(self, refined, true, may_whiten, err) : NNL_OK);
    return may_whiten ? try_variant(self, refined, false, true, err) : NNL_OK;
}

/* So that there is a model to end with, nothing interrupts the first order. */
static nnl_status try_first_order(state *self, size_t order, nnl_error *err) {
    const nnl_model_search *search = self->search;
    nnl_identification task = *search->task;
    nnl_model_search undisturbed = *search;
    task.progress.interrupted = nullptr;
    undisturbed.task = &task;
    self->search = &undisturbed;
    const nnl_status status = try_order(self, order, err);
    self->search = search;
    return status;
}

/* Low orders are all tried, since a nonlinear plant may need states that no linear model gains by.
 */
static nnl_status try_orders(state *self, nnl_error *err) {
    static const size_t orders[] = {2, 1, 3, 4, 5, 6, 8, 12, 16, 24};
    const nnl_identification *task = self->search->task;
    const size_t given = self->search->given->order;
    const size_t n_outputs = task->records.n_targets;
    const size_t most = nnl_dataset_scored_rows(&task->records) * n_outputs /
                        (ERRORS_PER_WEIGHT * (task->records.n_inputs + n_outputs));
    NNL_TRY(try_first_order(self, given > 0 ? given : most >= orders[0] ? orders[0] : 1, err));
    for (size_t i = 1; given == 0 && most >= orders[0] && i < NNL_COUNT(orders); i++) {
        const bool is_promising = orders[i] <= ORDERS_ALWAYS_TRIED ||
                                  nnl_entrant_order(self->recipes[0].by_fold[0]) >= orders[i - 2];
        if (!is_promising || orders[i] > most || nnl_identification_is_interrupted(task)) {
            break;
        }
        NNL_TRY(try_order(self, orders[i], err));
    }
    return NNL_OK;
}

static size_t count_members(const state *self, size_t most) {
    double independent = 0;
    for (size_t i = 0; i < self->search->n_folds; i++) {
        independent += self->recipes[0].by_fold[i]->held.independent;
    }
    const double worst = self->recipes[0].cost + nnl_min(WORST_MEMBER, 16 / independent);
    size_t count = 1;
    while (count < most && count < self->n_recipes && self->recipes[count].cost < worst) {
        count++;
    }
    return count;
}

/* The recipe on all rows. The first fold's model competes as it is, in case that goes wrong. */
static nnl_status refit(const state *self, recipe taken, const nnl_starts *starts,
                        nnl_entrant **final, nnl_error *err) {
    const nnl_model_search *search = self->search;
    nnl_entrant *first = taken.by_fold[0];
    nnl_entrants all = {0};
    nnl_entrants_add(&all, successor(self, search->whole, &first->best, 0), self->arena);
    if (taken.start != NNL_NONE) {
        nnl_entrants_add(
            &all, nnl_start_entrant(starts, taken.start, nnl_entrant_order(first), self->arena),
            self->arena);
    }
    for (size_t i = 0; taken.start == NNL_NONE && i < search->n_folds; i += 2) {
        nnl_entrants_add(&all,
                         successor(self, search->whole, &taken.by_fold[i]->best, REFINING_STEPS),
                         self->arena);
    }
    NNL_TRY(nnl_model_search_teach(search, all, err));
    nnl_entrants_rank(all);
    *final = isfinite(all.items[0]->score) ? all.items[0] : first;
    return NNL_OK;
}

static nnl_status conclude(const state *self, size_t count, nnl_identified *result,
                           nnl_error *err) {
    const nnl_model_search *search = self->search;
    const nnl_entrants members = {NNL_NEW(self->arena, nnl_entrant *, count), count};
    *result = (nnl_identified){.folds = NNL_NEW(self->arena, nnl_fold, search->n_folds),
                               .curve = self->recipes[0].by_fold[0]->curve,
                               .n_points = self->recipes[0].by_fold[0]->n_points};
    for (size_t fold = 0; fold < search->n_folds; fold++) {
        for (size_t i = 0; i < count; i++) {
            members.items[i] = self->recipes[i].by_fold[fold];
        }
        if (!nnl_course_holds_back(&search->folds[fold])) {
            return nnl_model_search_assemble(search, members, &result->model, err);
        }
        result->folds[result->n_folds++].held_back = search->folds[fold].held_back;
        NNL_TRY(nnl_model_search_assemble(search, members, &result->folds[fold].model, err));
    }
    const nnl_starts starts = nnl_starts_new(search, search->whole, self->arena);
    for (size_t i = 0; i < count; i++) {
        NNL_TRY(refit(self, self->recipes[i], &starts, &members.items[i], err));
    }
    return nnl_model_search_assemble(search, members, &result->model, err);
}

nnl_status nnl_model_search_linear(const nnl_model_search *search, size_t most_members,
                                   nnl_entrants *bases, nnl_identified *result, nnl_error *err) {
    nnl_arena *arena = search->task->arena;
    state self = {.search = search,
                  .starts = NNL_NEW(arena, nnl_starts, search->n_folds),
                  .bases = bases,
                  .arena = arena};
    for (size_t i = 0; i < search->n_folds; i++) {
        self.starts[i] = nnl_starts_new(search, &search->folds[i], arena);
    }
    self.seems_to_integrate =
        has_pole_slower(&self, self.starts[0].balanced[0][NNL_ARX_LENGTHS - 1].a,
                        (double)nnl_dataset_scored_rows(&search->task->records) / 4);
    NNL_TRY(try_orders(&self, err));
    NNL_TRY(conclude(&self, count_members(&self, most_members), result, err));
    nnl_model_search_end(search, result);
    return NNL_OK;
}

static nnl_status identify(const void *settings, const nnl_identification *task,
                           nnl_identified *result, nnl_error *err) {
    nnl_model_search search;
    NNL_TRY(nnl_model_search_begin(task, settings, &search, err));
    return nnl_model_search_linear(&search, 1, NNL_NEW(task->arena, nnl_entrants, search.n_folds),
                                   result, err);
}

static const nnl_param params[] = {NNL_LINEAR_PARAMS, {0}};

const nnl_dynamic_type nnl_dynamic_state_space = {
    .info = {"state_space", "Linear state space, from a reduced ARX model and the free-run error",
             params, sizeof(nnl_model_search_settings)},
    .identify = identify,
    NNL_ENSEMBLE_FUNCTIONS,
};
