/* PID in parallel form, with the derivative on the measurement:
 *
 *     u = kp e + I + D,    D = (tf D - kd dy) / (tf + Ts),    I += ki Ts e
 *
 * I starts at the input before the first sample. It moves after the output, and not while that
 * would push further into a limit. */
#ifndef NNL_CONTROLLERS_STEP_PID_H
#define NNL_CONTROLLERS_STEP_PID_H

#include "controllers/step/law.h"

typedef struct {
    nnl_real kp, ki, kd;
} nnl_pid_gains;

typedef struct {
    size_t output, slot, input;
    bool is_angle;
    nnl_pid_gains gains;
    nnl_real tf, sample_time;
} nnl_pid_loop;

typedef struct {
    nnl_real error, proportional, integral, derivative;
    nnl_real last_y, wanted;
} nnl_pid_state;

/* One loop, with gains that the caller may change from sample to sample. */
void nnl_pid_start(const nnl_pid_loop *loop, nnl_pid_state *state, const nnl_sample *in,
                   const nnl_real *u);
void nnl_pid_resume(const nnl_pid_loop *loop, const nnl_pid_gains *gains, nnl_pid_state *state,
                    const nnl_sample *in, const nnl_real *u);
nnl_real nnl_pid_command(const nnl_pid_loop *loop, const nnl_pid_gains *gains, nnl_pid_state *state,
                         const nnl_sample *in);
void nnl_pid_integrate(const nnl_pid_loop *loop, const nnl_pid_gains *gains, nnl_pid_state *state,
                       nnl_real applied);

/* Its memory is an nnl_pid_state for each loop. An input without a loop stays at its bias. */
typedef struct {
    size_t n_loops, n_inputs;
    const nnl_pid_loop *loops;
    const nnl_real *bias;
} nnl_pid;

static inline void nnl_pid_hold_unpaired(const nnl_pid *self, nnl_real *u) {
    for (size_t i = 0; self->n_loops < self->n_inputs && i < self->n_inputs; i++) {
        u[i] = self->bias[i];
    }
}

extern const nnl_law nnl_pid_law;

#endif
