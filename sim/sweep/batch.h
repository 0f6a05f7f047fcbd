/* A stretch of a sweep's runs, with their designs and worlds made.
 *
 * The unit of work is one controller on one piece: NNL_LANES runs in a row. Blocks never cross a
 * piece, and so depend on run numbers alone. */
#ifndef NNL_SIM_SWEEP_BATCH_H
#define NNL_SIM_SWEEP_BATCH_H

#include "core/lanes.h"
#include "sim/sweep/variant.h"

static inline size_t nnl_plan_pieces(const nnl_plan *plan) {
    return (plan->n_runs + NNL_LANES - 1) / NNL_LANES;
}

/* The run after a piece's last. */
static inline size_t nnl_piece_end(const nnl_plan *plan, size_t piece) {
    return (piece + 1) * NNL_LANES < plan->n_runs ? (piece + 1) * NNL_LANES : plan->n_runs;
}

typedef struct {
    size_t first, end; /* pieces */
    const nnl_scenario **items;
} nnl_variants;

typedef struct {
    const nnl_plan *plan;
    size_t threads;
    nnl_variants designs, worlds;
} nnl_batch;

/* Each makes those of the pieces from `first`, up to `end` or as far as is short enough to fit in
 * memory. The worlds' pieces lie within the designs'. */
nnl_status nnl_batch_make_designs(nnl_batch *batch, size_t first, size_t end, nnl_arena *arena,
                                  nnl_error *err);
nnl_status nnl_batch_make_worlds(nnl_batch *batch, size_t first, nnl_arena *arena, nnl_error *err);

const nnl_scenario *nnl_batch_design(const nnl_batch *batch, size_t run);

/* One controller's runs in a piece, but for those whose design was refused. Returns how many. */
size_t nnl_batch_runs(const nnl_batch *batch, size_t piece, size_t contender, nnl_run **runs,
                      nnl_arena *arena);

#endif
