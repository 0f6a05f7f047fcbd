/* Finds the first scored step of one output's reference in each lane, and follows the response.
 * A step is a change between two stretches in which the reference is still. */
#ifndef NNL_SIM_LOOP_STEPS_H
#define NNL_SIM_LOOP_STEPS_H

#include "sim/loop/block.h"
#include "sim/loop/step_response.h"

typedef struct {
    double past[3][NNL_LANES]; /* the reference one, two and three samples ago */
    double last_output[NNL_LANES];
    double following[NNL_LANES]; /* 0, or 1 plus the index of the response in progress */
    double flags[NNL_LANES];
    double largest[NNL_LANES];
    /* To the step at t = 0 and to the first later one: which counts is known only at the end. */
    nnl_step_response responses[NNL_LANES][2];
    const nnl_block *block;
    size_t output;
} nnl_steps;

nnl_steps *nnl_steps_new(const nnl_block *block, size_t output);
void nnl_steps_add(nnl_steps *self);
nnl_step_metrics nnl_steps_metrics(const nnl_steps *self, size_t lane);

#endif
