/* How well the data determines a grey box's unknowns. */
#ifndef NNL_SIM_IDENTIFY_GREY_BOX_CONFIDENCE_H
#define NNL_SIM_IDENTIFY_GREY_BOX_CONFIDENCE_H

#include "sim/identify/grey_box/stage.h"

/* Each row's weighted errors and then its states, segment after segment. */
nnl_matrix nnl_stage_runs(const nnl_stage *stage, nnl_arena *arena);

/* Sets the result's estimates, and remarks on those that the data leaves open. */
void nnl_box_assess(const nnl_stage *stage, nnl_identified *result, nnl_arena *arena);

#endif
