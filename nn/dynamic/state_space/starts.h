/* First guesses at a linear model. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_STARTS_H
#define NNL_NN_DYNAMIC_STATE_SPACE_STARTS_H

#include "nn/dynamic/state_space/search.h"

enum { NNL_ARX_LENGTHS = 2, NNL_MOST_TIMINGS = 2 };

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
    nnl_linear balanced[NNL_MOST_TIMINGS][NNL_ARX_LENGTHS];
} nnl_starts;

nnl_starts nnl_starts_new(const nnl_search *search, const nnl_course *course,
                          const nnl_timings *timings, nnl_arena *arena);

/* Each timing has a guess from a shorter and a longer ARX model, and then a chain of lags. */
static inline size_t nnl_starts_count(const nnl_timings *timings) {
    return timings->count * (NNL_ARX_LENGTHS + 1);
}

/* Where the records are too short for an ARX model, that guess is a chain too. */
nnl_entrant *nnl_start_entrant(const nnl_starts *self, size_t which, size_t order,
                               nnl_arena *arena);

#endif
