/* The `sweep` section: which runs there are, and how each differs from the scenario.
 *
 * Runs count through the grid like digits, with the repeats fastest. Axes that change more of the
 * scenario come first, so that runs which share a design lie together. */
#ifndef NNL_SIM_SWEEP_PLAN_H
#define NNL_SIM_SWEEP_PLAN_H

#include "sim/scenario/scenario.h"

typedef enum {
    NNL_AXIS_KNOWN,     /* to the controllers: each value has its own design */
    NNL_AXIS_HIDDEN,    /* from them: each value has its own world */
    NNL_AXIS_PARAMETER, /* of the plant: only a number in a lane */
    NNL_AXIS_INITIAL,   /* likewise, of a state */
} nnl_axis_kind;

typedef struct {
    const char *path;
    nnl_axis_kind kind;
    size_t target; /* the parameter or state */
    size_t count;
    size_t stride;          /* runs from one value to the next */
    const nnl_node *listed; /* the values, or nullptr if they are evenly spaced */
    double *numbers;        /* the same, NaN where one is no number */
    nnl_where at;
} nnl_axis;

/* From a list, or {from, to, count}. The axis holds its path. */
nnl_status nnl_axis_read_values(const nnl_node *node, nnl_axis *axis, nnl_arena *arena,
                                nnl_error *err);

typedef struct {
    const nnl_scenario *scenario;
    nnl_axis *axes;
    size_t n_axes;
    size_t n_runs;
    size_t runs_per_design, runs_per_world;
    const nnl_node *require;
} nnl_plan;

extern const nnl_param nnl_sweep_params[], nnl_sweep_range_params[];

nnl_status nnl_plan_read(const nnl_scenario *scenario, nnl_plan *plan, nnl_arena *arena,
                         nnl_error *err);

static inline size_t nnl_axis_index(const nnl_axis *axis, size_t run) {
    return run / axis->stride % axis->count;
}

const nnl_node *nnl_axis_value(const nnl_axis *axis, size_t index, nnl_arena *arena);

/* The scenario's tree with a run's values for the axes up to this kind. */
nnl_status nnl_plan_tree(const nnl_plan *plan, size_t run, nnl_axis_kind last_kind,
                         const nnl_node **root, nnl_arena *arena, nnl_error *err);

#endif
