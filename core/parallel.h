/* Independent jobs on several cores. */
#ifndef NNL_CORE_PARALLEL_H
#define NNL_CORE_PARALLEL_H

#include "core/arena.h"

typedef struct {
    nnl_status (*run)(void *context, size_t index, nnl_arena *arena, nnl_error *err);
    void *context;
    size_t count;
    size_t threads; /* 0: one for each core */
} nnl_jobs;

/* How many threads to start for so many jobs, given `threads` as above. */
size_t nnl_team_size(size_t threads, size_t jobs);

/* Each job has an arena of its own. That lasts as long as `keeper`, or with nullptr, as the job.
 * Of several failures, the one with the lowest index is reported. */
nnl_status nnl_jobs_run(nnl_jobs jobs, nnl_arena *keeper, nnl_error *err);

#endif
