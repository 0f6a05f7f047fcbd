/* On-line identification of an nnl_rbf_narx from noisy outputs.
 *
 * One extended Kalman filter estimates the weights together with the outputs' true recent values.
 * Without noise that is recursive least squares; with it, noise does not bias the weights as it
 * does when measurements are the regressors. Nothing is forgotten while the model predicts well,
 * so idle data is safe. A surprise reopens the gain and the bias, and the rest a little.
 *
 * Each sample: nnl_identifier_observe with the outputs, then nnl_identifier_advance with the
 * inputs. `memory` is nnl_identifier_size() numbers, and starts with the differences D and then
 * each output's weights, and then the covariance of all these. */
#ifndef NNL_NN_KERNEL_IDENTIFIER_H
#define NNL_NN_KERNEL_IDENTIFIER_H

#include "nn/kernel/rbf_narx.h"

typedef struct {
    nnl_rbf_narx net;
    size_t nk;                        /* samples from an input to its first effect; at least 1 */
    const nnl_real *weights, *spread; /* each weight's start, and its deviation there */
    const nnl_real *noise;            /* each output's deviation; above 0 */
    const nnl_real *drift;            /* each output's deviation of w_0's move in a sample */
    const nnl_real *no_input;         /* each input's value when it is off */
    nnl_real agility;                 /* a surprise e reopens agility e^2 of the variance */
    nnl_real pace;                    /* the share of a sample in running means; up to 1 */
} nnl_identifier;

size_t nnl_identifier_size(const nnl_identifier *self);

/* Starts near rest at these outputs, after these inputs. */
void nnl_identifier_reset(const nnl_identifier *self, nnl_real *memory, const nnl_real *y,
                          const nnl_real *u);

/* The same after a break in the signals, but keeps what it has learned. */
void nnl_identifier_resume(const nnl_identifier *self, nnl_real *memory, const nnl_real *y,
                           const nnl_real *u);

/* After that: puts down to a load whatever would move the model from its rest. */
void nnl_identifier_settle(const nnl_identifier *self, nnl_real *memory);

/* While frozen it takes the weights as known, but for each w_0, which goes on following loads. */
void nnl_identifier_freeze(const nnl_identifier *self, nnl_real *memory, bool frozen);

/* Learns from the outputs, and writes each less its prediction. Starts afresh and returns false,
 * rather than keep an estimate that is not finite. */
bool nnl_identifier_observe(const nnl_identifier *self, nnl_real *memory, const nnl_real *y,
                            nnl_real *errors);

/* Takes this sample's inputs, and predicts the next outputs. */
void nnl_identifier_advance(const nnl_identifier *self, nnl_real *memory, const nnl_real *u);

/* The inputs given to nnl_identifier_advance, the newest first. */
const nnl_real *nnl_identifier_inputs(const nnl_identifier *self, const nnl_real *memory);

/* Between observe and advance: looks nk samples ahead, with the last inputs held. Writes D_0 to
 * D_na for each output, and for each a row of the slopes of D_na in D and u. */
void nnl_identifier_forecast(const nnl_identifier *self, nnl_real *memory, nnl_real *ahead,
                             nnl_real *slopes);

#endif
