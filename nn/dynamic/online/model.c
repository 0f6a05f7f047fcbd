#include "nn/dynamic/online/model.h"

nnl_dynamic nnl_online_dynamic(const nnl_dynamic *blank, const nnl_online_model *self,
                               nnl_arena *arena) {
    nnl_dynamic model = *blank;
    const nnl_rbf_narx *net = &self->net;
    nnl_lagged_attach(&model, &NNL_COPY(arena, nnl_online_model, self, 1)->lags,
                      nnl_online_work(self));
    model.type = &nnl_dynamic_online;
    model.n_weights = net->n_outputs * net->n_weights;
    model.is_linear = false;
    return model;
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
