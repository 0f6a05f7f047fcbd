/* The default model: a linear search, a race of neural entrants that start from it, and an ensemble
 * of the winners, trained once more on all rows. */
#include "nn/dynamic/state_space/ensemble.h"
#include "nn/dynamic/state_space/linear.h"
#include "nn/dynamic/state_space/race.h"
#include "nn/dynamic/trial.h"

enum { MOST_LINEAR_MEMBERS = 6, REFITTING_STEPS = 45 };

static constexpr double RACE_SHARE = 0.85; /* of the budget; the rest is for the refit */
static constexpr double WORST_REFIT = 4.0; /* times the median merit */
static constexpr double ROUNDING = 1e-10;  /* a loss that needs no network */

static const nnl_param params[] = {
    NNL_LINEAR_PARAMS,
    NNL_WHOLE(nnl_model_search_settings, hidden, NNL_AUTO, 1, NNL_MOST_UNITS,
              "The tanh units of each member"),
    NNL_REAL(nnl_model_search_settings, penalty, NNL_AUTO, NNL_NONNEGATIVE, "",
             "On the units' weights, in mean squared errors for each squared weight"),
    NNL_WHOLE(nnl_model_search_settings, members, NNL_AUTO, 1, NNL_MOST_MEMBERS,
              "The most models in the ensemble"),
    {0},
};

static size_t at_most(const nnl_model_search *search, size_t count) {
    const size_t most = search->given->members > 0 ? search->given->members : NNL_MOST_MEMBERS;
    return count < most ? count : most;
}

/* The winners were picked on the very rows that judge them, so they must win by more than chance.
 * Over n independent errors, a true gain g in log loss is measured to within 2 sqrt(g / n). */
static bool beats_linear(const nnl_model_search *search, const nnl_identified *neural,
                         const nnl_entrants *fields, nnl_arena *arena) {
    double gain = 0;
    double independent = 0;
    for (size_t i = 0; i < search->n_folds; i++) {
        const bool holds_back = i < neural->n_folds;
        const nnl_dataset *rows =
            holds_back ? &neural->folds[i].held_back : &search->whole->training;
        const nnl_mark own =
            holds_back ? nnl_model_search_mark(search, &neural->folds[i].model, rows, arena)
                       : fields[i].items[0]->held;
        const nnl_mark linear = nnl_model_search_mark(
            search, holds_back ? &neural->linear->folds[i].model : &neural->linear->model, rows,
            arena);
        gain += log((linear.loss + ROUNDING) / (own.loss + ROUNDING)) / (double)search->n_folds;
        independent += own.independent;
    }
    return gain > nnl_min(0.5, 0.005 + 16 / independent);
}

/* Each winner is judged on all rows as it is, and again after a lesson on them. The lowest of those
 * errors may be an overfit, so they only serve to drop failures. */
static nnl_status refit(const nnl_model_search *search, nnl_entrants *winners, nnl_error *err) {
    nnl_arena *arena = search->task->arena;
    nnl_entrants all = {0};
    for (size_t i = 0; i < winners->count; i++) {
        const nnl_learner copy = nnl_learner_copy(&winners->items[i]->best, arena);
        nnl_entrants_add(&all, nnl_entrant_new(search->whole, copy, arena), arena);
        all.items[i]->is_suspect = winners->items[i]->is_suspect;
    }
    NNL_TRY(nnl_model_search_teach(search, all, err));
    for (size_t i = 0; i < all.count; i++) {
        all.items[i]->steps = REFITTING_STEPS;
        all.items[i]->work = (1 - RACE_SHARE) * search->budget / (double)all.count;
        all.items[i]->learner.rows = search->whole->training.rows;
    }
    NNL_TRY(nnl_model_search_teach(search, all, err));
    nnl_entrants_rank(all);
    if (all.count == 0) {
        return NNL_OK;
    }
    const double usual = all.items[(all.count - 1) / 2]->merit;
    if (isfinite(usual) && !nnl_identification_is_interrupted(search->task)) {
        while (all.items[all.count - 1]->merit > WORST_REFIT * usual) {
            all.count--;
        }
        *winners = all;
    }
    return NNL_OK;
}

/* The verdict says that it is linear. */
static nnl_status keep_linear(nnl_identified *result) {
    *result = *result->linear;
    return NNL_OK;
}

static nnl_status identify(const void *settings, const nnl_identification *task,
                           nnl_identified *result, nnl_error *err) {
    nnl_arena *arena = task->arena;
    nnl_model_search search;
    NNL_TRY(nnl_model_search_begin(task, settings, &search, err));
    nnl_identified *linear = NNL_NEW(arena, nnl_identified, 1);
    nnl_entrants *bases = NNL_NEW(arena, nnl_entrants, search.n_folds);
    nnl_entrants *fields = NNL_NEW(arena, nnl_entrants, search.n_folds);
    NNL_TRY(nnl_model_search_linear(&search, at_most(&search, MOST_LINEAR_MEMBERS), bases, linear,
                                    err));
    *result = (nnl_identified){.linear = linear,
                               .folds = NNL_COPY(arena, nnl_fold, linear->folds, linear->n_folds),
                               .n_folds = linear->n_folds};
    if (nnl_model_search_mark(&search, &linear->model, &task->records, arena).loss < ROUNDING) {
        return keep_linear(result);
    }
    NNL_TRY(nnl_race(&search, bases, RACE_SHARE * search.budget, fields, err));
    nnl_entrants winners = {0};
    for (size_t i = 0; i < search.n_folds; i++) {
        const nnl_entrants own = {fields[i].items, at_most(&search, fields[i].count)};
        if (own.count == 0) {
            return keep_linear(result);
        }
        if (i < result->n_folds) {
            NNL_TRY(nnl_model_search_assemble(&search, own, &result->folds[i].model, err));
        }
        for (size_t j = 0; j < own.count; j++) {
            nnl_entrants_add(&winners, own.items[j], arena);
        }
    }
    if (!beats_linear(&search, result, fields, arena)) {
        return keep_linear(result);
    }
    result->curve = fields[0].items[0]->curve;
    result->n_points = fields[0].items[0]->n_points;
    NNL_TRY(result->n_folds > 0 ? refit(&search, &winners, err) : NNL_OK);
    winners.count = at_most(&search, winners.count);
    NNL_TRY(nnl_model_search_assemble(&search, winners, &result->model, err));
    nnl_model_search_end(&search, result);
    return NNL_OK;
}

const nnl_dynamic_type nnl_dynamic_neural = {
    .info = {"neural", "Neural state space, trained on the free-run error; it chooses its own size",
             params, sizeof(nnl_model_search_settings)},
    .identify = identify,
    NNL_ENSEMBLE_FUNCTIONS,
};
