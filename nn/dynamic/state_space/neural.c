/* The default model: a linear search, a race of neural entrants that start from it, and an ensemble
 * of the winners, trained once more on all rows. */
#include "core/text.h"
#include "nn/dynamic/state_space/ensemble.h"
#include "nn/dynamic/state_space/linear.h"
#include "nn/dynamic/state_space/race.h"

enum { WINNERS_IN_FOLD = 3, REFITTING_STEPS = 45 };

#define RACE_SHARE 0.85
#define WORST_WINNER 2.0 /* times the best loss */

static const nnl_param params[] = {
    NNL_LINEAR_PARAMS,
    NNL_WHOLE(nnl_search_settings, hidden, NNL_AUTO, 1, NNL_MOST_UNITS,
              "The tanh units of each member"),
    NNL_REAL(nnl_search_settings, penalty, NNL_AUTO, NNL_NONNEGATIVE, "",
             "On the units' weights, in mean squared errors for each squared weight"),
    NNL_WHOLE(nnl_search_settings, members, NNL_AUTO, 1, NNL_MOST_MEMBERS,
              "The most models in the ensemble"),
    {0},
};

/* The winners were picked on the very rows that judge them, so they must win by more than chance:
 * a mean square over n independent errors varies by sqrt(2 / n). */
static bool beats_linear(const nnl_search *search, const nnl_identified *neural,
                         const nnl_entrants *fields, nnl_arena *arena) {
    double gain = 0;
    double errors = 0;
    for (size_t i = 0; i < search->n_folds; i++) {
        const bool holds_back = i < neural->n_folds;
        const nnl_dataset *rows =
            holds_back ? &search->folds[i].held_back : &search->whole.training;
        const double own = holds_back
                               ? nnl_search_mark(search, &neural->folds[i].model, rows, arena).loss
                               : fields[i].items[0]->held_loss;
        const double linear =
            nnl_search_mark(search,
                            holds_back ? &neural->linear->folds[i].model : &neural->linear->model,
                            rows, arena)
                .loss;
        gain += log((linear + 1e-10) / (own + 1e-10)) / (double)search->n_folds;
        errors += fields[i].items[0]->independent;
    }
    return gain > nnl_min(0.5, 0.005 + 16 / errors);
}

/* Each winner is judged on all rows as it is, and again after a lesson on them. */
static nnl_status refit(const nnl_search *search, nnl_entrants *winners, nnl_error *err) {
    nnl_arena *arena = search->task->arena;
    nnl_entrants all = {0};
    for (size_t i = 0; i < winners->count; i++) {
        const nnl_learner copy = nnl_learner_copy(&winners->items[i]->best, arena);
        nnl_entrants_add(&all, nnl_entrant_new(&search->whole, copy, arena), arena);
        all.items[i]->is_suspect = winners->items[i]->is_suspect;
    }
    NNL_TRY(nnl_search_teach(search, all, err));
    for (size_t i = 0; i < all.count; i++) {
        all.items[i]->steps = (size_t)REFITTING_STEPS;
        all.items[i]->work = (1 - RACE_SHARE) * search->budget / (double)all.count;
        all.items[i]->learner.rows = search->whole.training.rows;
    }
    NNL_TRY(nnl_search_teach(search, all, err));
    const double independent = nnl_entrants_rank(all);
    if (isfinite(all.items[0]->score) && !nnl_identification_is_interrupted(search->task)) {
        *winners = (nnl_entrants){
            all.items,
            nnl_entrants_leaders(all, 1 * independent / (double)search->n_folds, NNL_MOST_MEMBERS)};
    }
    return NNL_OK;
}

static nnl_status fall_back(const nnl_identified *linear, const char *reason,
                            nnl_identified *result, nnl_arena *arena) {
    *result = *linear;
    nnl_identified_remark(result, nnl_format(arena, "the model is linear, as %s", reason), arena);
    return NNL_OK;
}

static nnl_status identify(const void *settings, const nnl_identification *task,
                           nnl_identified *result, nnl_error *err) {
    nnl_arena *arena = task->arena;
    const nnl_search search = nnl_search_new(task, settings);
    const size_t most = search.given->members > 0 ? search.given->members : NNL_MOST_MEMBERS;
    nnl_identified *linear = NNL_NEW(arena, nnl_identified, 1);
    nnl_entrants *bases = NNL_NEW(arena, nnl_entrants, search.n_folds);
    nnl_entrants *fields = NNL_NEW(arena, nnl_entrants, search.n_folds);
    NNL_TRY(nnl_search_linear(&search, bases, linear, err));
    NNL_TRY(nnl_race(&search, bases, RACE_SHARE * search.budget, fields, err));

    *result = (nnl_identified){.linear = linear,
                               .folds = NNL_COPY(arena, nnl_fold, linear->folds, linear->n_folds),
                               .n_folds = linear->n_folds};
    nnl_entrants winners = {0};
    for (size_t i = 0; i < search.n_folds; i++) {
        const nnl_entrants own = {fields[i].items, fields[i].count < most ? fields[i].count : most};
        if (own.count == 0) {
            return fall_back(linear, "no neural one that stays bounded was found", result, arena);
        }
        if (i < result->n_folds) {
            NNL_TRY(nnl_search_assemble(&search, own, &result->folds[i].model, err));
        }
        for (size_t j = 0; j < own.count; j++) {
            nnl_entrants_add(&winners, own.items[j], arena);
        }
    }
    if (!beats_linear(&search, result, fields, arena) && !0) {
        return fall_back(linear, "no neural one was clearly better", result, arena);
    }
    result->curve = winners.items[0]->curve;
    result->n_points = winners.items[0]->n_points;
    if (result->n_folds > 0) {
        NNL_TRY(refit(&search, &winners, err));
    }
    winners.count = winners.count < most ? winners.count : most;
    return nnl_search_assemble(&search, winners, &result->model, err);
}

const nnl_dynamic_type nnl_dynamic_neural = {
    .info = {"neural", "Neural state space, trained on the free-run error; it chooses its own size",
             params, sizeof(nnl_search_settings)},
    .identify = identify,
    NNL_ENSEMBLE_FUNCTIONS,
};
