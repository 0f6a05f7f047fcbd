/* First guesses at a linear model. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_STARTS_H
#define NNL_NN_DYNAMIC_STATE_SPACE_STARTS_H

#include "nn/dynamic/state_space/entrant.h"

enum { NNL_ARX_LENGTHS = 2 };

typedef struct {
    const nnl_model_search *search;
    const nnl_course *course;
    nnl_linear balanced[NNL_MOST_TIMINGS][NNL_ARX_LENGTHS];
} nnl_starts;

nnl_starts nnl_starts_new(const nnl_model_search *search, const nnl_course *course,
                          nnl_arena *arena);

/* Each timing has a guess from a shorter and a longer ARX model, and then a chain of lags. */
static inline size_t nnl_starts_count(const nnl_model_search *search) {
    return search->n_timings * (NNL_ARX_LENGTHS + 1);
}

/* Where the records are too short for an ARX model, that guess is a chain too. */
nnl_entrant *nnl_start_entrant(const nnl_starts *self, size_t which, size_t order,
                               nnl_arena *arena);

#endif
