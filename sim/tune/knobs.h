/* The numbers of one controller that a search turns. A point has a coordinate from 0 to 1 for each.
 */
#ifndef NNL_SIM_TUNE_KNOBS_H
#define NNL_SIM_TUNE_KNOBS_H

#include "sim/scenario/scenario.h"

typedef struct {
    const char *path; /* within the controller's settings */
    double start;     /* NaN if it has no value yet */
    nnl_range range;
    nnl_range allowed;
    bool has_equal_ratios, is_whole, is_range_given;
} nnl_knob;

typedef struct {
    const nnl_scenario *scenario;
    size_t contender;
    nnl_knob *items;
    size_t count;
} nnl_knobs;

extern const nnl_param nnl_knob_range_params[];

/* `wanted` is a list of paths or a map of their ranges. Without it, the knobs are those that the
 * design offers, or else the type's real keys. */
nnl_status nnl_knobs_read(const nnl_node *wanted, const nnl_scenario *scenario, size_t contender,
                          nnl_knobs *knobs, nnl_arena *arena, nnl_error *err);

/* To four digits, so that the settings which are written are those which were tried. */
double nnl_knob_value(const nnl_knob *knob, double coordinate);

double nnl_knob_coordinate(const nnl_knob *knob, double value);

/* Sets the knobs in a scenario's tree, and beside them all else that the design chose. */
nnl_status nnl_knobs_apply(const nnl_knobs *knobs, const double *point, const nnl_node **root,
                           nnl_arena *arena, nnl_error *err);

#endif
