/* The design of state feedback, for `state_feedback`, `lqr` and the laws that build on them. */
#ifndef NNL_CONTROLLERS_STATE_FEEDBACK_H
#define NNL_CONTROLLERS_STATE_FEEDBACK_H

#include "controllers/controller.h"
#include "controllers/step/state_feedback.h"

/* Finishes a design, whose constants are then an nnl_state_feedback, from the linearised plant and
 * a gain with a row for each input. */
void nnl_state_feedback_design(const nnl_design *task, const nnl_linear *system, nnl_matrix gain);

/* "x, v, phi, w", for messages. */
const char *nnl_state_list(const nnl_design *task);

#endif
