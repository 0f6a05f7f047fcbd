#include "nn/kernel/online.h"

static nnl_real seen(const nnl_online_model *self, size_t signal, nnl_real value) {
    return (value - self->centres[signal]) / self->scales[signal];
}

/* From y(k-1), y(k-2)... to D_0, D_1..., in place. */
static void take_differences(size_t na, nnl_real *values) {
    for (size_t order = 1; order < na; order++) {
        for (size_t i = na - 1; i >= order; i--) {
            values[i] = values[i - 1] - values[i];
        }
    }
}

static void predict(const nnl_online_model *self, const nnl_real *x, const nnl_real *u, nnl_real *y,
                    nnl_real *work) {
    const nnl_rbf_narx *net = &self->net;
    const size_t m = net->n_inputs;
    const size_t p = net->n_outputs;
    nnl_real *differences = work + self->lags.n_terms;
    nnl_real *taps = differences + net->n_states;
    nnl_lags_gather(&self->lags, x, u, work);
    for (size_t o = 0; o < p; o++) {
        for (size_t lag = 0; lag < net->na; lag++) {
            differences[o * net->na + lag] = seen(self, m + o, work[lag * p + o]);
        }
        take_differences(net->na, differences + o * net->na);
    }
    for (size_t j = 0; j < m; j++) {
        for (size_t tap = 0; tap < net->nb; tap++) {
            taps[tap * m + j] = seen(self, j, work[net->n_states + j * net->nb + tap]);
        }
    }
    for (size_t o = 0; o < p; o++) {
        y[o] = nnl_rbf_narx_evaluate(net, o, self->weights + o * net->n_weights, differences, taps,
                                     taps + net->n_taps, NULL);
    }
    for (size_t o = 0; o < p; o++) {
        nnl_differences_advance(net->na, differences + o * net->na, y[o]);
        y[o] = self->centres[m + o] + self->scales[m + o] * differences[o * net->na];
    }
}

void nnl_online_step(const void *model, const nnl_real *x, const nnl_real *u, nnl_real *y,
                     nnl_real *next, nnl_real *work) {
    const nnl_online_model *self = model;
    predict(self, x, u, y, work);
    nnl_lags_shift(&self->lags, x, u, y, next);
}

static void observe(const void *model, nnl_real *x, const nnl_real *u, const nnl_real *measured,
                    nnl_real *y, nnl_real *work) {
    const nnl_online_model *self = model;
    predict(self, x, u, y, work);
    nnl_lags_shift(&self->lags, x, u, measured, x);
}

const nnl_recursion nnl_online_recursion = {.step = nnl_online_step, .observe = observe};
