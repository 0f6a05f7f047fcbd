/* What stands between every law and the plant. */
#ifndef NNL_CONTROLLERS_STEP_GUARD_H
#define NNL_CONTROLLERS_STEP_GUARD_H

#include "controllers/step/law.h"

typedef struct {
    const nnl_law *law;
    const void *constants;
    size_t n_measured, n_outputs, n_inputs;
} nnl_guarded;

static inline bool nnl_guard_admits(const nnl_guarded *self, const nnl_sample *in) {
    return nnl_all_finite(self->n_measured, in->measured) &&
           nnl_all_finite(self->n_outputs, in->setpoint);
}

static inline void nnl_guarded_start(const nnl_guarded *self, void *memory, bool *started,
                                     const nnl_sample *in, const nnl_real *last, nnl_rng *rng) {
    if (!*started) {
        nnl_law_reset(self->law, self->constants, memory, in, last, rng);
    }
    *started = true;
}

/* A law never sees a value that is not finite, and the plant never gets one. On false, hold the
 * last input and skip `update`. The law is reset on the first sample that it can use. */
static inline bool nnl_guarded_step(const nnl_guarded *self, void *memory, bool *started,
                                    const nnl_sample *in, const nnl_real *last, nnl_rng *rng,
                                    nnl_real *u) {
    if (!nnl_guard_admits(self, in)) {
        return false;
    }
    nnl_guarded_start(self, memory, started, in, last, rng);
    self->law->step(self->constants, memory, in, u);
    return nnl_all_finite(self->n_inputs, u);
}

/* The bounds come last, so that they hold even when the input before t = 0 lay outside them. */
static inline nnl_real nnl_limit_input(nnl_real wanted, nnl_real last, nnl_real low, nnl_real high,
                                       nnl_real most_move) {
    return nnl_clamp(nnl_clamp(wanted, last - most_move, last + most_move), low, high);
}

#endif
