/* For a law without an integrator to take over from another without a bump: the gap between the
 * two commands is added to its own, and closes along a ramp.
 *
 * `state` is the samples that are left, and then each input's gap per sample left. */
#ifndef NNL_CONTROLLERS_STEP_HANDOVER_H
#define NNL_CONTROLLERS_STEP_HANDOVER_H

#include "core/step/real.h"

static inline size_t nnl_handover_size(size_t n_inputs) {
    return 1 + n_inputs;
}

/* Where the law's own command is to be written before nnl_handover_start(). Ends any ramp. */
static inline nnl_real *nnl_handover_command(nnl_real *state) {
    state[0] = 0;
    return state + 1;
}

static inline void nnl_handover_start(nnl_real *state, size_t n_inputs, const nnl_real *u,
                                      size_t samples) {
    for (size_t i = 0; i < n_inputs; i++) {
        state[1 + i] = (u[i] - state[1 + i]) / (nnl_real)samples;
    }
    state[0] = nnl_all_finite(n_inputs, state + 1) ? (nnl_real)samples : 0;
}

static inline void nnl_handover_add(nnl_real *state, size_t n_inputs, nnl_real *u) {
    if (state[0] > 0) {
        for (size_t i = 0; i < n_inputs; i++) {
            u[i] += state[0] * state[1 + i];
        }
        state[0]--;
    }
}

#endif
