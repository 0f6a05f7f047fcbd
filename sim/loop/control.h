/* Each lane's controller, behind the guard and the actuator's limits. */
#ifndef NNL_SIM_LOOP_CONTROL_H
#define NNL_SIM_LOOP_CONTROL_H

#include "sim/loop/block.h"

/* A law wants one run's values side by side, so these arrays go lane by lane, unlike the block's.
 */
typedef struct {
    const nnl_block *block;
    struct nnl_lane_control *lanes;
    double *given; /* each lane's measurements and set points */
    const double **sources;
    size_t n_given;
    double *wanted, *applied, *lows, *highs, *most_moves; /* for each lane and input */
    bool is_routine; /* every law has started, and none held its input on the last sample */
    bool any_updates, any_previews;
    size_t weighings, next_weighing; /* those done, and the row of the next */
    double *commands; /* in the block's own order, if one law steps all lanes at once; or nullptr */
    double *own_signals; /* of the observed lane */
} nnl_control;

/* Once block->measured, block->references and block->targets are in place. */
nnl_control *nnl_control_new(const nnl_block *block);

/* Writes block->applied and block->saturated. */
void nnl_control_step(nnl_control *self);

#endif
