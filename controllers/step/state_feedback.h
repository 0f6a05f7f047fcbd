/* u = u_ref - K (x - x_ref), where (x_ref, u_ref) is the linearised plant's equilibrium at the set
 * point. Its memory is x, and then x - x_ref. */
#ifndef NNL_CONTROLLERS_STEP_STATE_FEEDBACK_H
#define NNL_CONTROLLERS_STEP_STATE_FEEDBACK_H

#include "controllers/step/state_reader.h"

typedef struct {
    nnl_state_reader reader;
    size_t n_inputs, n_outputs;
    const nnl_real *gain; /* a row for each input */
    const nnl_real *x0, *u0, *y0;
    /* A row for each state and then each input: its change with each output's set point. */
    const nnl_real *equilibria;
    const bool *is_angle; /* for each state and then each output */
    /* Without angles the law is u = bias + feedforward r - K x. */
    const nnl_real *bias, *feedforward;
} nnl_state_feedback;

/* Also leaves x - x_ref in `offset`. */
void nnl_state_feedback_command(const nnl_state_feedback *self, const nnl_real *x,
                                const nnl_real *setpoint, nnl_real *offset, nnl_real *u);

/* The second is quicker, for plants with no angles and no past values among their states. */
extern const nnl_law nnl_state_feedback_law, nnl_affine_feedback_law;

#endif
