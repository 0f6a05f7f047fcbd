#include "controllers/step/nn_pid_model.h"

#include "nn/kernel/rbf.h"
#include "nn/kernel/rls.h"

#define DOUBT 1.0       /* P at the start */
#define RELAPSE 1e-3    /* the share of the way back to that, at each update */
#define SURPRISE 16.0   /* times the usual squared error */
#define BIAS_HEIGHT 3.0 /* a large regressor learns first */
#define UNIT_HEIGHT 0.1 /* the Gaussians learn more slowly than the linear terms */

static nnl_rls estimator(const nnl_arx *model) {
    return (nnl_rls){model->has_gaussians ? NNL_ARX_WEIGHTS : NNL_ARX_FIRST_UNIT, DOUBT, 1};
}

static nnl_rbf_axis centres(void) {
    return (nnl_rbf_axis){.count = NNL_ARX_UNITS, .first = -0.5, .spacing = 0.5, .width = 0.5};
}

static void copy_weights(const nnl_real *from, nnl_real *to) {
    for (size_t j = 0; j < NNL_ARX_WEIGHTS; j++) {
        to[j] = from[j];
    }
}

void nnl_arx_push(nnl_arx_past *past, nnl_real y, nnl_real u) {
    for (size_t j = NNL_ARX_ORDER - 1; j > 0; j--) {
        past->y[j] = past->y[j - 1];
    }
    for (size_t j = NNL_ARX_MOST_DELAY + NNL_ARX_TAPS - 1; j > 0; j--) {
        past->u[j] = past->u[j - 1];
    }
    past->y[0] = y;
    past->u[0] = u;
}

void nnl_arx_regressors(const nnl_arx *model, const nnl_arx_past *past, nnl_real *phi) {
    const nnl_real *u = past->u + model->delay;
    phi[0] = past->y[0];
    phi[1] = past->y[0] - past->y[1];
    phi[2] = past->y[1] - past->y[2];
    phi[NNL_ARX_BIAS] = BIAS_HEIGHT;
    for (size_t j = 0; j < NNL_ARX_TAPS; j++) {
        phi[NNL_ARX_FIRST_TAP + j] = u[j];
    }
    phi[NNL_ARX_GAIN] = nnl_dot(NNL_ARX_TAPS, model->shape, u);
    if (model->has_gaussians) {
        const nnl_rbf_axis axis = centres();
        nnl_real work[NNL_ARX_UNITS];
        nnl_rbf_activate(&(nnl_rbf_grid){1, &axis}, past->y, work, phi + NNL_ARX_FIRST_UNIT);
        for (size_t j = NNL_ARX_FIRST_UNIT; j < NNL_ARX_WEIGHTS; j++) {
            phi[j] *= UNIT_HEIGHT;
        }
    }
}

bool nnl_arx_alternates(const nnl_real *weights, nnl_real size) {
    const nnl_real *w = weights;
    const nnl_real z = -size;
    return ((z - 1 - w[0] - w[1]) * z + w[1] - w[2]) * z + w[2] > 0;
}

static void find_slopes(const nnl_arx *model, nnl_arx_state *state, const nnl_real *phi) {
    const nnl_real *w = state->weights;
    nnl_arx_slopes *slopes = &state->slopes;
    *slopes = (nnl_arx_slopes){.a = {1 + w[0] + w[1], w[2] - w[1], -w[2]}};
    for (size_t j = 0; j < NNL_ARX_TAPS; j++) {
        slopes->b[j] = w[NNL_ARX_FIRST_TAP + j] + w[NNL_ARX_GAIN] * model->shape[j];
    }
    if (model->has_gaussians) {
        const nnl_rbf_axis axis = centres();
        slopes->a[0] += nnl_rbf_slope(&(nnl_rbf_grid){1, &axis}, state->past.y,
                                      phi + NNL_ARX_FIRST_UNIT, w + NNL_ARX_FIRST_UNIT, 0);
    }
}

void nnl_arx_start(const nnl_arx *model, nnl_arx_state *state, nnl_real y, nnl_real u) {
    const nnl_rls rls = estimator(model);
    nnl_real phi[NNL_ARX_WEIGHTS];
    nnl_rls_reset(&rls, state->rls);
    state->usual_square = 0;
    copy_weights(model->nominal, state->weights);
    for (size_t j = 0; j < NNL_ARX_MOST_DELAY + NNL_ARX_TAPS; j++) {
        nnl_arx_push(&state->past, y, u);
    }
    nnl_arx_regressors(model, &state->past, phi);
    find_slopes(model, state, phi);
}

/* P relapses towards its start: unlike a forgetting factor, that bounds it in every direction.
 * A surprise is first put down to a new load or gain, so that it does not spoil the dynamics. */
void nnl_arx_learn(const nnl_arx *model, nnl_arx_state *state, nnl_real y) {
    const nnl_rls rls = estimator(model);
    nnl_real phi[NNL_ARX_WEIGHTS];
    nnl_arx_regressors(model, &state->past, phi);
    const nnl_real error = y - state->past.y[0] - nnl_dot(rls.size, state->weights, phi);
    if (error * error > SURPRISE * state->usual_square) {
        state->rls[NNL_ARX_BIAS * (rls.size + 1)] += DOUBT;
        state->rls[NNL_ARX_GAIN * (rls.size + 1)] += DOUBT;
    }
    state->usual_square += (error * error - state->usual_square) / 100;
    nnl_real weights[NNL_ARX_WEIGHTS];
    copy_weights(state->weights, weights);
    nnl_rls_update(&rls, state->rls, phi, error, weights);
    if (!nnl_arx_alternates(weights, 0.7) || nnl_arx_alternates(model->nominal, 0.7)) {
        copy_weights(weights, state->weights);
    }
    NNL_SIMD
    for (size_t i = 0; i < rls.size * rls.size; i++) {
        state->rls[i] *= 1 - RELAPSE;
    }
    for (size_t i = 0; i < rls.size; i++) {
        state->rls[i * (rls.size + 1)] += RELAPSE * DOUBT;
    }
    find_slopes(model, state, phi);
    if (!nnl_all_finite(rls.size, state->weights)) {
        nnl_arx_start(model, state, 0, 0);
    }
}

void nnl_arx_scale_gain(const nnl_arx *model, nnl_arx_state *state, nnl_real factor) {
    nnl_real phi[NNL_ARX_WEIGHTS];
    for (size_t j = NNL_ARX_FIRST_TAP; j <= NNL_ARX_GAIN; j++) {
        state->weights[j] *= factor;
    }
    nnl_arx_regressors(model, &state->past, phi);
    find_slopes(model, state, phi);
}
