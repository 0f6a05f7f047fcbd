/* The direction in which nn_pid's exponents should move, from the closed loop's sensitivities. */
#ifndef NNL_CONTROLLERS_STEP_NN_PID_GRADIENT_H
#define NNL_CONTROLLERS_STEP_NN_PID_GRADIENT_H

#include "controllers/step/nn_pid.h"

/* One loop's constants and memory. */
typedef struct {
    const nnl_nn_pid *law;
    const nnl_pid_loop *pid;
    const nnl_nn_pid_loop *scales;
    nnl_nn_pid_state *state;
} nnl_nn_pid_channel;

static inline nnl_real nnl_nn_pid_clip(nnl_real x, nnl_real most) {
    return nnl_clamp(x, -most, most);
}

/* Both at the end of a stride, in this order. `error` and `u_move` are of the stride's means. */
void nnl_nn_pid_advance_sensitivities(const nnl_nn_pid_channel *self);
void nnl_nn_pid_find_steps(const nnl_nn_pid_channel *self, nnl_real error, nnl_real u_move,
                           nnl_real *steps);

#endif
