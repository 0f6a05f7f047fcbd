#include "nn/dynamic/narx/model.h"

#include "core/text.h"

nnl_dynamic nnl_narx_dynamic(const nnl_dynamic *blank, const nnl_dynamic_type *type,
                             const nnl_narx_model *self, nnl_arena *arena) {
    nnl_dynamic model = *blank;
    nnl_narx *narx = &NNL_COPY(arena, nnl_narx_model, self, 1)->narx;
    narx->network = narx->n_seen > 0 ? nnl_network_trained(&self->network) : (nnl_trained){0};
    nnl_lagged_attach(&model, &narx->lags,
                      narx->lags.n_terms + narx->n_seen + nnl_narx_answers(narx) +
                          self->network.work_size);
    model.type = type;
    model.n_weights = narx->lags.n_outputs * narx->lags.n_terms + self->network.n_weights;
    model.is_linear = narx->n_seen == 0;
    return model;
}

const char *nnl_narx_describe(const nnl_dynamic *model, nnl_arena *arena) {
    const nnl_narx_model *self = model->self;
    const char *orders = nnl_lags_text(&self->narx.lags, arena);
    return model->is_linear ? orders
                            : nnl_format(arena, "%s, %s of %zu weights", orders,
                                         self->network.type->info.name, self->network.n_weights);
}

json_t *nnl_narx_save(const nnl_dynamic *model) {
    const nnl_narx_model *self = model->self;
    const nnl_narx *narx = &self->narx;
    const size_t n = narx->lags.n_terms;
    json_t *json = nnl_lags_save(&narx->lags);
    json_object_set_new(json, "linear", nnl_stored_numbers(narx->linear, model->n_outputs * n));
    json_object_set_new(json, "network_inputs", json_integer((json_int_t)narx->n_seen));
    if (narx->n_seen > 0) {
        json_object_set_new(json, "view", nnl_stored_numbers(narx->view, narx->n_seen * n));
        json_object_set_new(json, "scales",
                            nnl_stored_numbers(narx->scales, nnl_narx_answers(narx)));
        json_object_update_new(json, nnl_stored_network(&self->network));
    }
    return json;
}

static nnl_status load_network(const nnl_loader *loader, json_t *json, nnl_narx_model *self) {
    nnl_narx *narx = &self->narx;
    double *view = nullptr;
    double *scales = nullptr;
    self->network = (nnl_network){.n_inputs = narx->n_seen, .n_outputs = nnl_narx_answers(narx)};
    NNL_TRY(nnl_load_numbers(loader, json, "view", narx->n_seen * narx->lags.n_terms, &view));
    NNL_TRY(nnl_load_numbers(loader, json, "scales", nnl_narx_answers(narx), &scales));
    NNL_TRY(nnl_load_network(loader, json, &self->network));
    narx->view = view;
    narx->scales = scales;
    return self->network.type->is_recurrent || self->network.type->is_unsupervised
               ? NNL_FAIL_DAMAGED(loader, "its network is of the wrong kind")
               : NNL_OK;
}

nnl_status nnl_narx_load(nnl_dynamic *model, json_t *json, nnl_where at, nnl_arena *arena,
                         nnl_error *err) {
    const nnl_loader loader = {at, arena, err};
    nnl_narx_model self = {.narx.is_affine = model->type == &nnl_dynamic_narma_l2};
    nnl_narx *narx = &self.narx;
    double *linear = nullptr;
    NNL_TRY(nnl_lags_load(&loader, model, json, &narx->lags));
    const size_t n = narx->lags.n_terms;
    NNL_TRY(nnl_load_numbers(&loader, json, "linear", model->n_outputs * n, &linear));
    NNL_TRY(nnl_load_count(&loader, json, "network_inputs", 0,
                           model->type == &nnl_dynamic_arx ? 0 : n - 1, &narx->n_seen));
    if (narx->n_seen > 0) {
        NNL_TRY(load_network(&loader, json, &self));
    }
    narx->linear = linear;
    *model = nnl_narx_dynamic(model, model->type, &self, arena);
    return NNL_OK;
}
