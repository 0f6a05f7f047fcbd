/* The `sweep` section: which runs there are, and how each differs from the scenario.
 *
 * Runs count through the grid like digits, with the repeats fastest. Axes that change more of the
 * scenario come first, so that runs which share a design lie together. */
#ifndef NNL_SIM_SWEEP_PLAN_H
#define NNL_SIM_SWEEP_PLAN_H

#include "sim/formula.h"
#include "sim/sweep/axis.h"

typedef struct {
    const nnl_scenario *scenario;
    nnl_axis *axes;
    size_t n_axes;
    size_t n_runs;
    size_t runs_per_design, runs_per_world;
    nnl_formula metric;        /* ranks and compares the runs */
    const nnl_axis *mapped[2]; /* across and up the heat maps, or nullptr */
    const nnl_node *require;
} nnl_plan;

extern const nnl_param nnl_sweep_params[];

nnl_status nnl_plan_read(const nnl_scenario *scenario, nnl_plan *plan, nnl_arena *arena,
                         nnl_error *err);

/* So many runs that differ in their noise alone. */
nnl_plan nnl_plan_of_repeats(const nnl_scenario *scenario, size_t runs);

/* The scenario's tree with a run's values for the axes up to this kind. */
nnl_status nnl_plan_tree(const nnl_plan *plan, size_t run, nnl_axis_kind last_kind,
                         const nnl_node **root, nnl_arena *arena, nnl_error *err);

/* Run `index` of `count` that are spread over the plan, in rising order: one from each equal
 * stretch. */
size_t nnl_plan_spread(const nnl_plan *plan, size_t index, size_t count);

/* Whether all runs last equally long, so that one time axis serves them. */
bool nnl_plan_keeps_time(const nnl_plan *plan, nnl_arena *arena);

/* What follows `prefix` and its dot in `path`, or nullptr. */
const char *nnl_path_below(const char *path, const char *prefix, nnl_arena *arena);

#endif
