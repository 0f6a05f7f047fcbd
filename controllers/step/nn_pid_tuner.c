#include "controllers/step/nn_pid_tuner.h"

#include "nn/kernel/mlp.h"

static nnl_mlp tuner(void) {
    static const size_t sizes[] = {NNL_TUNER_INPUTS, NNL_TUNER_UNITS, NNL_PID_TERMS};
    return (nnl_mlp){.n_layers = 2, .sizes = sizes};
}

void nnl_tuner_start(nnl_tuner *self, nnl_rng *rng) {
    for (size_t j = 0; j < NNL_TUNER_HIDDEN_WEIGHTS; j++) {
        self->weights[j] = self->learned[j] = nnl_rng_uniform(rng, -0.5, 0.5);
    }
}

/* The steps are normalised, and the output weights leak. */
void nnl_tuner_train(nnl_tuner *self, const nnl_real *steps) {
    const nnl_mlp net = tuner();
    const nnl_real *hidden = self->values + NNL_TUNER_INPUTS;
    const nnl_real norm = 1 + nnl_dot(NNL_TUNER_UNITS, hidden, hidden);
    nnl_real shares[NNL_PID_TERMS];
    nnl_real deltas[NNL_TUNER_VALUES];
    nnl_real gradient[NNL_TUNER_WEIGHTS];
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        shares[i] = steps[i] / norm;
    }
    nnl_mlp_backward(&net, self->weights, self->values, shares, deltas, gradient);
    /* The exponents stand in for the output biases, which stay 0. */
    for (size_t j = 0; j < NNL_TUNER_WEIGHTS - NNL_PID_TERMS; j++) {
        const nnl_real leak = j < NNL_TUNER_HIDDEN_WEIGHTS
                                  ? 0
                                  : 3 * fabs(steps[(j - NNL_TUNER_HIDDEN_WEIGHTS) % NNL_PID_TERMS]);
        self->learned[j] += gradient[j] - leak * self->learned[j];
    }
}

void nnl_tuner_run(nnl_tuner *self, nnl_real share, nnl_real y, nnl_real error) {
    const nnl_mlp net = tuner();
    for (size_t j = 0; j < NNL_TUNER_WEIGHTS; j++) {
        self->weights[j] += (self->learned[j] - self->weights[j]) * share;
    }
    self->values[0] = nnl_clamp(2 * (y + error), -2, 2);
    self->values[1] = nnl_clamp(2 * y, -2, 2);
    self->values[2] = nnl_min(fabs(error), 2);
    nnl_mlp_forward(&net, self->weights, self->values);
}
