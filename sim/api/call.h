/* What each function of the public API goes through. Every public object starts with the arena that
 * owns its parts. */
#ifndef NNL_SIM_API_CALL_H
#define NNL_SIM_API_CALL_H

#include "core/arena.h"
#include "sim/scenario/scenario.h"
#include <nnloop/nnloop.h>
#include <string.h>

struct nnloop_scenario {
    nnl_arena arena;
    nnl_scenario *scenario;
    const char *name;
};

/* Runs a job with GSL and OpenBLAS set as nnloop needs them. */
bool nnl_api_call(nnl_arena *arena, nnl_job job, void *context, nnloop_error *error);

/* Makes a zeroed object of this size, which is the arena that the job is given. */
void *nnl_api_make(size_t size, nnl_job job, void *context, nnloop_error *error);

/* Refuses an argument that is NULL. */
#define NNL_NEEDS(argument) \
    NNL_TRY((argument)      \
                ? NNL_OK    \
                : NNL_FAIL(err, NNL_NOWHERE, "%s is NULL", strrchr(">" #argument, '>') + 1))

#endif
