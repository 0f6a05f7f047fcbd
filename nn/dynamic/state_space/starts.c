#include "nn/dynamic/state_space/starts.h"

#include "core/math/gaussian.h"
#include "nn/dynamic/state_space/balanced.h"

enum { MOST_LAGS = 30, MOST_TERMS = 200, ROWS_PER_TERM = 6 };

static constexpr double LINEAR_PENALTY = 1.0;

/* The rows of a typical record: many short ones leave no room for long lags. */
static double usual_length(const nnl_dataset *records) {
    double rows = 0;
    double squares = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        rows += (double)records->stretches[i].count;
        squares += pow((double)records->stretches[i].count, 2);
    }
    return squares / rows;
}

nnl_starts nnl_starts_new(const nnl_model_search *search, const nnl_course *course,
                          nnl_arena *arena) {
    const nnl_dataset *records = &course->training;
    const double width = (double)(records->n_inputs + records->n_targets);
    const double terms =
        nnl_min(MOST_TERMS, (double)nnl_dataset_scored_rows(records) / ROWS_PER_TERM);
    const double least = ceil((double)search->given->order / (double)records->n_targets);
    const double longest =
        nnl_min(nnl_min(MOST_LAGS, usual_length(records) / 6), terms / width / 2);
    const double lags[NNL_ARX_LENGTHS] = {nnl_max(nnl_max(least, 1), nnl_min(6, longest / 2)),
                                          nnl_max(nnl_max(least, 2), longest)};
    nnl_starts self = {.search = search, .course = course};
    for (size_t i = 0; i < search->n_timings; i++) {
        for (size_t j = 0; j < NNL_ARX_LENGTHS; j++) {
            const nnl_long_arx form = {(size_t)lags[j], search->delays[i], search->feedthrough,
                                       (double)search->length};
            self.balanced[i][j] = nnl_balanced_model(records, form, arena);
        }
    }
    return self;
}

/* Lags in series, from the outputs' own pace down, with random ways in and out. It does not mind
 * noise or oversampling, which mislead a regression over a few samples. */
static nnl_linear chain_of_lags(const nnl_model_search *search, size_t order, nnl_rng rng,
                                nnl_arena *arena) {
    const nnl_dataset *records = &search->task->records;
    const nnl_linear system = {nnl_matrix_new(order, order, arena),
                               nnl_matrix_new(order, records->n_inputs, arena),
                               nnl_matrix_new(records->n_targets, order, arena),
                               nnl_matrix_new(records->n_targets, records->n_inputs, arena), true};
    for (size_t i = 0; i < order; i++) {
        const double share = 1 - exp(-pow(10, (double)i / (double)order) / search->time_scale);
        nnl_row(system.a, i)[i] = 1 - share;
        if (i + 1 < order) {
            nnl_row(system.a, i)[i + 1] = share;
        }
        for (size_t j = 0; j < records->n_inputs; j++) {
            nnl_row(system.b, i)[j] = share * nnl_rng_gaussian(&rng, i + 1 < order ? 0.3 : 1);
        }
        for (size_t o = 0; o < records->n_targets; o++) {
            nnl_row(system.c, o)[i] = nnl_rng_gaussian(&rng, 0.05);
        }
    }
    return system;
}

nnl_entrant *nnl_start_entrant(const nnl_starts *self, size_t which, size_t order,
                               nnl_arena *arena) {
    const nnl_model_search *search = self->search;
    const size_t timing = which / (NNL_ARX_LENGTHS + 1);
    const size_t kind = which % (NNL_ARX_LENGTHS + 1);
    const nnl_linear *balanced = kind < NNL_ARX_LENGTHS ? &self->balanced[timing][kind] : nullptr;
    nnl_arena *brief = nnl_arena_within(arena);
    const nnl_rng rng = nnl_rng_branch(nnl_rng_branch((nnl_rng){search->task->seed}, which), order);
    nnl_linear system = chain_of_lags(search, order, rng, brief);
    if (balanced && order <= balanced->a.rows) {
        const nnl_linear found = nnl_balanced_truncate(balanced, order, brief);
        const double radius = nnl_matrix_radius(found.a, brief);
        const double most = search->horizon > 0 ? INFINITY : 1 - 1e-9;
        if (radius > 0 && nnl_matrix_is_finite(found.b) && nnl_matrix_is_finite(found.c)) {
            system = found;
            system.a = nnl_matrix_scaled(nnl_min(1, most / radius), found.a, brief);
        }
    }
    nnl_learner learner =
        nnl_learner_new(&system, search->delays[timing], search->feedthrough, arena);
    nnl_arena_free(brief);
    learner.penalty = LINEAR_PENALTY;
    return nnl_entrant_new(self->course, learner, arena);
}
