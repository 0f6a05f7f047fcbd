/* The plant model of nn_pid, identified on line. It moves once a stride of samples. With y and u
 * in spans about their centres,
 *
 *     y - y1 = w . (y1, y1 - y2, y2 - y3, 1, u(k - delay - 1..6), shape . u, Gaussians of y1)
 *
 * `shape` is the nominal plant's row of input weights, so a change of gain is one weight to learn.
 */
#ifndef NNL_CONTROLLERS_STEP_NN_PID_MODEL_H
#define NNL_CONTROLLERS_STEP_NN_PID_MODEL_H

#include "core/step/real.h"

enum {
    NNL_ARX_ORDER = 3,
    NNL_ARX_TAPS = 6,
    NNL_ARX_MOST_DELAY = 12,
    NNL_ARX_UNITS = 3,
    /* Places among the weights. */
    NNL_ARX_BIAS = NNL_ARX_ORDER,
    NNL_ARX_FIRST_TAP,
    NNL_ARX_GAIN = NNL_ARX_FIRST_TAP + NNL_ARX_TAPS,
    NNL_ARX_FIRST_UNIT,
    NNL_ARX_WEIGHTS = NNL_ARX_FIRST_UNIT + NNL_ARX_UNITS
};

typedef struct {
    size_t delay; /* in strides */
    bool has_gaussians;
    nnl_real nominal[NNL_ARX_WEIGHTS], shape[NNL_ARX_TAPS];
} nnl_arx;

/* The newest first. */
typedef struct {
    nnl_real y[NNL_ARX_ORDER], u[NNL_ARX_MOST_DELAY + NNL_ARX_TAPS];
} nnl_arx_past;

/* The model's slopes where it now stands:  y = a . past y + b . past u. */
typedef struct {
    nnl_real a[NNL_ARX_ORDER], b[NNL_ARX_TAPS];
} nnl_arx_slopes;

typedef struct {
    nnl_arx_past past;
    nnl_arx_slopes slopes;
    nnl_real weights[NNL_ARX_WEIGHTS], rls[NNL_ARX_WEIGHTS * (NNL_ARX_WEIGHTS + 1)];
    nnl_real usual_square; /* of the prediction error */
} nnl_arx_state;

void nnl_arx_push(nnl_arx_past *past, nnl_real y, nnl_real u);
void nnl_arx_regressors(const nnl_arx *model, const nnl_arx_past *past, nnl_real *phi);

/* Whether these weights have a real pole below -size. */
bool nnl_arx_alternates(const nnl_real *weights, nnl_real size);

/* The nominal model, at rest at (y, u). */
void nnl_arx_start(const nnl_arx *model, nnl_arx_state *state, nnl_real y, nnl_real u);

/* Learns that `y` followed the past. */
void nnl_arx_learn(const nnl_arx *model, nnl_arx_state *state, nnl_real y);

void nnl_arx_scale_gain(const nnl_arx *model, nnl_arx_state *state, nnl_real factor);

static inline nnl_real nnl_arx_respond(const nnl_arx *model, const nnl_arx_slopes *slopes,
                                       const nnl_arx_past *past) {
    return nnl_dot(NNL_ARX_ORDER, slopes->a, past->y) +
           nnl_dot(NNL_ARX_TAPS, slopes->b, past->u + model->delay);
}

#endif
