/* Drives a box with a log's inputs, through the one solver. Each lane runs from its own point. */
#ifndef NNL_SIM_IDENTIFY_GREY_BOX_REPLAY_H
#define NNL_SIM_IDENTIFY_GREY_BOX_REPLAY_H

#include "core/lanes.h"
#include "sim/identify/grey_box/box.h"

typedef struct {
    nnl_plant metered; /* the box's, with rates that spend `credit`; first, so that they find it */
    nnl_plant_ops ops;
    double credit;
    double alive[NNL_LANES]; /* 1, or 0 in a spare lane and after a failure */
    double lags[NNL_LANES];  /* the dead time, in samples */
    bool has_lag;
    const nnl_box *box;
    nnl_plant_lanes lanes;
    nnl_solver *solver;
    double *signals; /* the states first */
    double *outputs; /* the log's, scaled; NaN in a lane that is not alive */
    double *const *inputs;
    size_t first_input; /* row; it stands for those before it too */
} nnl_replay;

nnl_replay *nnl_replay_new(const nnl_box *box, size_t width, nnl_arena *arena);

/* `points` holds `count` of them. `inputs` are the log's columns, scaled. */
void nnl_replay_start(nnl_replay *self, const double *points, size_t count, double *const *inputs,
                      size_t first_input);

/* Sets the outputs of this row, and then moves on to the next. */
void nnl_replay_row(nnl_replay *self, size_t row);

#endif
