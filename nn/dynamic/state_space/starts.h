/* First guesses at a linear model. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_STARTS_H
#define NNL_NN_DYNAMIC_STATE_SPACE_STARTS_H

#include "nn/dynamic/state_space/search.h"
#include "nn/dynamic/state_space/subspace.h"

enum { NNL_HORIZONS = 2, NNL_MOST_TIMINGS = 2 };

/* When the inputs act. */
typedef struct {
    const size_t *delays[NNL_MOST_TIMINGS];
    size_t count;
    bool feedthrough;
} nnl_timings;

/* As given; or those that the records show, and shorter ones in case they show too much. */
nnl_status nnl_timings_find(const nnl_search *search, nnl_timings *timings, nnl_error *err);

typedef struct {
    const nnl_search *search;
    const nnl_course *course;
    const nnl_timings *timings;
    nnl_subspace subspaces[NNL_MOST_TIMINGS][NNL_HORIZONS];
} nnl_starts;

nnl_starts nnl_starts_new(const nnl_search *search, const nnl_course *course,
                          const nnl_timings *timings, nnl_arena *arena);

/* Each timing has a guess from each subspace, and then a chain of lags. */
static inline size_t nnl_starts_count(const nnl_timings *timings) {
    return timings->count * (NNL_HORIZONS + 1);
}

/* Where the records are too short for a subspace, that guess is a chain too. */
nnl_entrant *nnl_start_entrant(const nnl_starts *self, size_t which, size_t order,
                               nnl_arena *arena);

#endif
