#include "nn/dynamic/online/model.h"

nnl_dynamic nnl_online_dynamic(const nnl_dynamic *blank, const nnl_online_model *self,
                               nnl_arena *arena) {
    nnl_dynamic model = *blank;
    const nnl_rbf_narx *net = &self->net;
    nnl_lagged_attach(&model, &NNL_COPY(arena, nnl_online_model, self, 1)->lags,
                      self->lags.n_terms + net->n_states + net->n_taps + net->n_weights);
    model.type = &nnl_dynamic_online;
    model.n_weights = net->n_outputs * net->n_weights;
    model.is_linear = false;
    return model;
}

static double seen(const nnl_online_model *self, size_t signal, double value) {
    return (value - self->centres[signal]) / self->scales[signal];
}

/* From y(k-1), y(k-2)... to D_0, D_1..., in place. */
static void take_differences(size_t na, double *values) {
    for (size_t order = 1; order < na; order++) {
        for (size_t i = na - 1; i >= order; i--) {
            values[i] = values[i - 1] - values[i];
        }
    }
}

void nnl_online_step(const nnl_dynamic *model, const double *x, const double *u, double *y,
                     double *next, double *work) {
    const nnl_online_model *self = model->self;
    const nnl_rbf_narx *net = &self->net;
    const size_t m = net->n_inputs;
    const size_t p = net->n_outputs;
    double *differences = work + self->lags.n_terms;
    double *taps = differences + net->n_states;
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
                                     taps + net->n_taps, nullptr);
    }
    for (size_t o = 0; o < p; o++) {
        nnl_differences_advance(net->na, differences + o * net->na, y[o]);
        y[o] = self->centres[m + o] + self->scales[m + o] * differences[o * net->na];
    }
    nnl_lags_shift(&self->lags, x, u, y, next);
}

const char *nnl_online_describe(const nnl_dynamic *model, nnl_arena *arena) {
    return nnl_lags_text(model->self, arena);
}

json_t *nnl_online_save(const nnl_dynamic *model) {
    const nnl_online_model *self = model->self;
    const size_t signals = model->n_inputs + model->n_outputs;
    json_t *json = nnl_lags_save(&self->lags);
    json_object_set_new(json, "centres", nnl_stored_numbers(self->centres, signals));
    json_object_set_new(json, "scales", nnl_stored_numbers(self->scales, signals));
    json_object_set_new(json, "mix",
                        nnl_stored_numbers(self->net.mix, model->n_outputs * self->net.n_taps));
    json_object_set_new(json, "weights", nnl_stored_numbers(self->weights, model->n_weights));
    return json;
}

static bool suits_the_network(const nnl_lags *lags) {
    for (size_t j = 0; j < lags->n_inputs; j++) {
        if (lags->nb[j] != lags->nb[0]) {
            return false;
        }
    }
    return lags->na > 0 && lags->n_inputs > 0;
}

nnl_status nnl_online_load(nnl_dynamic *model, json_t *json, nnl_where at, nnl_arena *arena,
                           nnl_error *err) {
    const nnl_loader loader = {at, arena, err};
    const size_t p = model->n_outputs;
    nnl_lags lags;
    double *centres = nullptr;
    double *scales = nullptr;
    double *mix = nullptr;
    double *weights = nullptr;
    NNL_TRY(nnl_lags_load(&loader, model, json, &lags));
    if (!suits_the_network(&lags)) {
        return NNL_FAIL_DAMAGED(&loader, "its lags do not suit its network");
    }
    nnl_rbf_narx net = nnl_rbf_narx_shape(p, model->n_inputs, lags.na, lags.nb[0]);
    NNL_TRY(nnl_load_numbers(&loader, json, "centres", model->n_inputs + p, &centres));
    NNL_TRY(nnl_load_numbers(&loader, json, "scales", model->n_inputs + p, &scales));
    NNL_TRY(nnl_load_numbers(&loader, json, "mix", p * net.n_taps, &mix));
    NNL_TRY(nnl_load_numbers(&loader, json, "weights", p * net.n_weights, &weights));
    net.mix = mix;
    *model =
        nnl_online_dynamic(model, &(nnl_online_model){lags, net, weights, centres, scales}, arena);
    return NNL_OK;
}
