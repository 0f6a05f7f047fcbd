/* One path of a sweep, and its value in each run: from a grid, or drawn at random. */
#ifndef NNL_SIM_SWEEP_AXIS_H
#define NNL_SIM_SWEEP_AXIS_H

#include "core/config/param.h"
#include "core/step/random.h"

static constexpr double NNL_MOST_RUNS = 1e7;

typedef enum {
    NNL_AXIS_KNOWN,     /* to the controllers: each value has its own design */
    NNL_AXIS_HIDDEN,    /* from them: each value has its own world */
    NNL_AXIS_PARAMETER, /* of the plant: only a number in a lane */
    NNL_AXIS_INITIAL,   /* likewise, of a state */
} nnl_axis_kind;

typedef enum { NNL_GRID, NNL_CHOICE_OF, NNL_UNIFORM, NNL_NORMAL } nnl_axis_source;

typedef struct {
    const char *path;
    nnl_axis_kind kind;
    size_t target; /* the parameter or state */
    nnl_axis_source source;
    nnl_where at;
    bool has_equal_ratios;

    /* Of a grid or a choice. */
    size_t count;
    size_t stride;          /* runs from one value of a grid to the next */
    const nnl_node *listed; /* the values, or nullptr if they are evenly spaced */
    double *numbers;        /* the same, NaN where one is no number */

    /* Of a draw. */
    nnl_rng rng;
    nnl_range range; /* outside which none falls */
    double mean, deviation;
} nnl_axis;

extern const nnl_param nnl_sweep_range_params[], nnl_sweep_draw_params[];

/* From a list, or {from, to, count}. The axis holds its path. */
nnl_status nnl_axis_read_values(const nnl_node *node, nnl_axis *axis, nnl_arena *arena,
                                nnl_error *err);

/* From {uniform: [low, high]} and the like. Its stream comes from the seed and its path alone. */
nnl_status nnl_axis_read_draw(const nnl_node *node, size_t seed, nnl_axis *axis, nnl_arena *arena,
                              nnl_error *err);

/* Refuses values outside the range of the setting `name`. A normal distribution is cut off there.
 */
nnl_status nnl_axis_confine(nnl_axis *axis, const char *name, nnl_range range, nnl_arena *arena,
                            nnl_error *err);

/* `run` may lie beyond the plan's, and then has the same place in the grid but other draws. */
size_t nnl_axis_index(const nnl_axis *axis, size_t run);  /* if it has a count */
double nnl_axis_number(const nnl_axis *axis, size_t run); /* NaN if the value is none */
const nnl_node *nnl_axis_value(const nnl_axis *axis, size_t run, nnl_arena *arena);

static inline bool nnl_axis_is_logarithmic(const nnl_axis *axis) {
    return axis->has_equal_ratios && nnl_axis_number(axis, 0) > 0;
}

#endif
