/* The network of nn_pid's `bp` form: from (set point, output, |error|) to an offset for each gain's
 * exponent. A tuner that was never started gives offsets of 0. */
#ifndef NNL_CONTROLLERS_STEP_NN_PID_TUNER_H
#define NNL_CONTROLLERS_STEP_NN_PID_TUNER_H

#include "controllers/step/nn_pid_margin.h"
#include "core/step/random.h"

enum {
    NNL_TUNER_INPUTS = 3,
    NNL_TUNER_UNITS = 5,
    NNL_TUNER_VALUES = NNL_TUNER_INPUTS + NNL_TUNER_UNITS + NNL_PID_TERMS,
    NNL_TUNER_HIDDEN_WEIGHTS = (NNL_TUNER_INPUTS + 1) * NNL_TUNER_UNITS,
    NNL_TUNER_WEIGHTS = NNL_TUNER_HIDDEN_WEIGHTS + (NNL_TUNER_UNITS + 1) * NNL_PID_TERMS
};

typedef struct {
    nnl_real learned[NNL_TUNER_WEIGHTS], weights[NNL_TUNER_WEIGHTS]; /* which follow them slowly */
    nnl_real values[NNL_TUNER_VALUES];
} nnl_tuner;

void nnl_tuner_start(nnl_tuner *self, nnl_rng *rng);

/* Back-propagates the steps that the exponents are to take. */
void nnl_tuner_train(nnl_tuner *self, const nnl_real *steps);

/* Moves the weights `share` of the way to those learned, and evaluates. y and error are in spans.
 */
void nnl_tuner_run(nnl_tuner *self, nnl_real share, nnl_real y, nnl_real error);

static inline const nnl_real *nnl_tuner_offsets(const nnl_tuner *self) {
    return self->values + NNL_TUNER_VALUES - NNL_PID_TERMS;
}

#endif
