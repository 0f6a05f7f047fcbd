#include "sim/sweep/batch.h"

#include "core/parallel.h"

enum { MOST_VARIANTS = 8 * NNL_LANES };

static size_t first_index(nnl_variants variants, size_t runs_in_each) {
    return variants.first * NNL_LANES / runs_in_each;
}

const nnl_scenario *nnl_batch_design(const nnl_batch *batch, size_t run) {
    const size_t size = batch->plan->runs_per_design;
    return batch->designs.items[run / size - first_index(batch->designs, size)];
}

static const nnl_scenario *world_of(const nnl_batch *self, size_t run) {
    const size_t size = self->plan->runs_per_world;
    return self->worlds.items[run / size - first_index(self->worlds, size)];
}

static nnl_status make_design(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const nnl_batch *self = context;
    const size_t size = self->plan->runs_per_design;
    return nnl_plan_design(self->plan, (first_index(self->designs, size) + index) * size, NNL_NONE,
                           &self->designs.items[index], arena, err);
}

static nnl_status make_world(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const nnl_batch *self = context;
    const size_t size = self->plan->runs_per_world;
    const size_t run = (first_index(self->worlds, size) + index) * size;
    return nnl_plan_world(self->plan, run, nnl_batch_design(self, run), &self->worlds.items[index],
                          arena, err);
}

/* Returns how many there are. */
static size_t make_room(const nnl_plan *plan, nnl_variants *variants, size_t runs_in_each,
                        nnl_arena *arena) {
    const size_t furthest = variants->first + MOST_VARIANTS * runs_in_each / NNL_LANES;
    variants->end = variants->end < furthest ? variants->end : furthest;
    const size_t count = (nnl_piece_end(plan, variants->end - 1) - 1) / runs_in_each + 1 -
                         first_index(*variants, runs_in_each);
    variants->items = NNL_NEW(arena, const nnl_scenario *, count);
    return count;
}

nnl_status nnl_batch_make_designs(nnl_batch *batch, size_t first, size_t end, nnl_arena *arena,
                                  nnl_error *err) {
    batch->designs = (nnl_variants){.first = first, .end = end};
    const size_t count =
        make_room(batch->plan, &batch->designs, batch->plan->runs_per_design, arena);
    return nnl_jobs_run((nnl_jobs){make_design, batch, count, batch->threads}, arena, err);
}

nnl_status nnl_batch_make_worlds(nnl_batch *batch, size_t first, nnl_arena *arena, nnl_error *err) {
    batch->worlds = (nnl_variants){.first = first, .end = batch->designs.end};
    const size_t count = make_room(batch->plan, &batch->worlds, batch->plan->runs_per_world, arena);
    return nnl_jobs_run((nnl_jobs){make_world, batch, count, batch->threads}, arena, err);
}

size_t nnl_batch_runs(const nnl_batch *batch, size_t piece, size_t contender, nnl_run **runs,
                      nnl_arena *arena) {
    size_t count = 0;
    *runs = NNL_NEW(arena, nnl_run, NNL_LANES);
    for (size_t run = piece * NNL_LANES; run < nnl_piece_end(batch->plan, piece); run++) {
        const nnl_scenario *design = nnl_batch_design(batch, run);
        if (!design->contenders[contender].refusal) {
            (*runs)[count++] =
                nnl_plan_run(batch->plan, run, design, world_of(batch, run), contender, arena);
        }
    }
    return count;
}
