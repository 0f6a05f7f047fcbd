/* A stretch of a sweep's runs, with their designs and worlds made and their blocks laid out.
 * Blocks depend on run numbers alone, so threads change no result. */
#ifndef NNL_SIM_SWEEP_BATCH_H
#define NNL_SIM_SWEEP_BATCH_H

#include "sim/loop/loop.h"
#include "sim/sweep/plan.h"

typedef struct {
    const nnl_plan *plan;
    size_t first, end; /* runs */
    const nnl_scenario **designs, **worlds;
    size_t *block_starts; /* and `end` after the last */
    size_t n_blocks;
} nnl_batch;

/* The batch that holds this run. It is short enough for its scenarios to fit in memory. */
nnl_status nnl_batch_prepare(const nnl_plan *plan, size_t run, size_t threads, nnl_batch *batch,
                             nnl_arena *arena, nnl_error *err);

/* One controller's runs in a block; returns how many. */
size_t nnl_batch_runs(const nnl_batch *batch, size_t block, size_t contender, nnl_run **runs,
                      nnl_arena *arena);

/* Finds what a swept value would break, by trying the first and last of each axis. */
nnl_status nnl_plan_check(const nnl_plan *plan, nnl_arena *arena, nnl_error *err);

#endif
