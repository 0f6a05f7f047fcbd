#include "core/parallel.h"

#include <omp.h>

typedef struct {
    const nnl_jobs *jobs;
    size_t index;
} ticket;

static nnl_status run_ticket(void *context, nnl_arena *arena, nnl_error *err) {
    const ticket *self = context;
    return self->jobs->run(self->jobs->context, self->index, arena, err);
}

size_t nnl_team_size(size_t threads, size_t jobs) {
    threads = threads > 0 ? threads : (size_t)omp_get_max_threads();
    return jobs < threads ? jobs + (jobs == 0) : threads;
}

nnl_status nnl_jobs_run(nnl_jobs jobs, nnl_arena *keeper, nnl_error *err) {
    nnl_arena **kept = keeper ? NNL_NEW(keeper, nnl_arena *, jobs.count) : nullptr;
    for (size_t i = 0; kept && i < jobs.count; i++) {
        kept[i] = nnl_arena_within(keeper);
    }
    nnl_status status = NNL_OK;
    size_t first_failure = jobs.count;
#pragma omp parallel for schedule(dynamic) num_threads((int)nnl_team_size(jobs.threads, jobs.count))
    for (size_t i = 0; i < jobs.count; i++) {
        nnl_arena passing = {0};
        nnl_error own_err;
        const nnl_status own =
            nnl_arena_run(kept ? kept[i] : &passing, run_ticket, &(ticket){&jobs, i}, &own_err);
        nnl_arena_free(&passing);
        if (own != NNL_OK) {
#pragma omp critical(nnl_jobs_failure)
            if (i < first_failure) {
                first_failure = i;
                status = own;
                *err = own_err;
            }
        }
    }
    return status;
}
