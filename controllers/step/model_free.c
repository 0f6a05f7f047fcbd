#include "controllers/step/model_free.h"

#include "nn/kernel/rbf.h"

enum { MOST_WEIGHTS = NNL_MODEL_FREE_MOST_UNITS * NNL_MODEL_FREE_TERMS };

static size_t features(const nnl_model_free *self, const nnl_real *setpoint, nnl_real *phi) {
    const size_t n = self->n_units;
    nnl_rbf_shares(n, setpoint[0], phi);
    for (size_t j = 0; j < n; j++) {
        phi[n + j] = phi[j] * (setpoint[0] + setpoint[1] / self->magnification);
        phi[2 * n + j] = phi[j] * setpoint[1];
    }
    return NNL_MODEL_FREE_TERMS * n;
}

static nnl_real error_of(const nnl_model_free *self, const nnl_sample *in) {
    return nnl_difference(in->setpoint[0], in->measured[self->output.slot], self->output.is_angle);
}

static void take_setpoint(const nnl_model_free *self, nnl_model_free_memory *state,
                          const nnl_sample *in) {
    const nnl_real move = nnl_guide_look(&self->guide, state->guide, in, 0, self->delay + 1, NULL) -
                          nnl_guide_look(&self->guide, state->guide, in, 0, self->delay, NULL);
    const nnl_real now[] = {nnl_clamp(nnl_channel_scale(&self->output, in->setpoint[0]),
                                      self->output.low, self->output.high),
                            self->magnification * move / self->output.spread};
    nnl_shift_in(state->past, self->delay + 2, now, 2);
}

static void start(const nnl_model_free *self, nnl_model_free_memory *state, const nnl_sample *in) {
    nnl_guide_start(&self->guide, state->guide, in);
    take_setpoint(self, state, in);
    for (size_t i = 2; i < 2 * (self->delay + 2); i++) {
        state->past[i] = state->past[i - 2];
    }
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_model_free *self = constants;
    nnl_model_free_memory *state = memory;
    (void)rng;
    start(self, state, in);
    state->wanted = *u;
    for (size_t j = 0; j < self->n_units; j++) {
        state->weights[j] = *u - self->bias;
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    (void)u;
    start(constants, memory, in);
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_model_free *self = constants;
    nnl_model_free_memory *state = memory;
    nnl_real phi[MOST_WEIGHTS];
    take_setpoint(self, state, in);
    state->learned = nnl_dot(features(self, state->past, phi), state->weights, phi);
    *u = state->wanted = self->bias + self->kp * error_of(self, in) + state->learned;
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_model_free *self = constants;
    nnl_model_free_memory *state = memory;
    const nnl_real move = self->rate * error_of(self, in);
    nnl_real phi[MOST_WEIGHTS];
    if ((state->wanted - nnl_heeded(in, 0, state->wanted, applied)) * move > 0) {
        nnl_raise(in, NNL_PAUSED);
    } else if (!in->frozen) {
        const size_t n = features(self, state->past + 2 * (self->delay + 1), phi);
        nnl_add_scaled(n, move / nnl_dot(n, phi, phi), phi, state->weights);
    }
    nnl_guide_advance(&self->guide, state->guide, in);
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    (void)constants;
    *signals = ((const nnl_model_free_memory *)memory)->learned;
}

const nnl_law nnl_model_free_law = {
    .reset = reset, .resume = resume, .step = step, .update = update, .report = report};
