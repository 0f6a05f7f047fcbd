/* Each lane's controller, behind the guard and the actuator's limits. */
#ifndef NNL_SIM_LOOP_CONTROL_H
#define NNL_SIM_LOOP_CONTROL_H

#include "sim/loop/block.h"

typedef struct {
    const nnl_block *block;
    struct nnl_lane_control *lanes;
    double *own_signals; /* of the observed lane */
} nnl_control;

/* Once block->measured, block->references and block->targets are in place. */
nnl_control nnl_control_new(const nnl_block *block);

/* Writes block->applied and block->saturated. */
void nnl_control_step(const nnl_control *self);

#endif
