#include "nn/kernel/narx.h"

void nnl_narx_look(const nnl_narx *narx, const nnl_real *phi, nnl_real *seen) {
    const size_t n = narx->lags.n_terms;
    for (size_t i = 0; i < narx->n_seen; i++) {
        seen[i] = nnl_dot(n, narx->view + i * n, phi);
    }
}

static nnl_real learned_gain(const nnl_narx *narx, const nnl_real *answer, size_t output,
                             size_t input) {
    const size_t index = nnl_narx_gain_index(&narx->lags, output, input);
    return narx->n_seen > 0 ? narx->scales[index] * answer[index] : 0;
}

void nnl_narx_outputs(const nnl_narx *narx, const nnl_real *phi, const nnl_real *answer,
                      nnl_real *y) {
    const nnl_lags *lags = &narx->lags;
    for (size_t o = 0; o < lags->n_outputs; o++) {
        y[o] = nnl_dot(lags->n_terms, narx->linear + o * lags->n_terms, phi);
        y[o] += narx->n_seen > 0 ? narx->scales[o] * answer[o] : 0;
        for (size_t j = 0; narx->is_affine && j < lags->n_inputs; j++) {
            y[o] += learned_gain(narx, answer, o, j) * phi[nnl_lags_newest(lags, j)];
        }
    }
}

void nnl_narx_split(const nnl_narx *narx, const nnl_real *phi, const nnl_real *answer, nnl_real *f,
                    nnl_real *g) {
    const nnl_lags *lags = &narx->lags;
    nnl_narx_outputs(narx, phi, answer, f);
    for (size_t o = 0; o < lags->n_outputs; o++) {
        for (size_t j = 0; j < lags->n_inputs; j++, g++) {
            const size_t newest = nnl_lags_newest(lags, j);
            *g = narx->linear[o * lags->n_terms + newest] + learned_gain(narx, answer, o, j);
            f[o] -= *g * phi[newest];
        }
    }
}

static void predict(const nnl_narx *narx, const nnl_real *x, const nnl_real *u, nnl_real *y,
                    nnl_real *work) {
    const nnl_trained *net = &narx->network;
    nnl_real *seen = work + narx->lags.n_terms;
    nnl_real *answer = seen + narx->n_seen;
    nnl_lags_gather(&narx->lags, x, u, work);
    if (narx->n_seen > 0) {
        nnl_narx_look(narx, work, seen);
        net->forward(net->shape, net->weights, seen, answer + nnl_narx_answers(narx), answer);
    }
    nnl_narx_outputs(narx, work, answer, y);
}

void nnl_narx_step(const void *model, const nnl_real *x, const nnl_real *u, nnl_real *y,
                   nnl_real *next, nnl_real *work) {
    const nnl_narx *narx = model;
    predict(narx, x, u, y, work);
    nnl_lags_shift(&narx->lags, x, u, y, next);
}

static void observe(const void *model, nnl_real *x, const nnl_real *u, const nnl_real *measured,
                    nnl_real *y, nnl_real *work) {
    const nnl_narx *narx = model;
    predict(narx, x, u, y, work);
    nnl_lags_shift(&narx->lags, x, u, measured, x);
}

const nnl_recursion nnl_narx_recursion = {.step = nnl_narx_step, .observe = observe};
