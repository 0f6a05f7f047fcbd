#include "nn/dynamic/recurrent/model.h"

#include "core/text.h"

nnl_dynamic nnl_recurrent_dynamic(const nnl_dynamic *blank, const nnl_recurrent_fit *self,
                                  nnl_arena *arena) {
    nnl_recurrent_model *kernel = &NNL_COPY(arena, nnl_recurrent_fit, self, 1)->kernel;
    kernel->shape = self->network.shape;
    kernel->weights = self->network.weights;
    nnl_dynamic model = *blank;
    nnl_lagged_attach(&model, &kernel->delays, 0);
    model.type = &nnl_dynamic_recurrent;
    model.n_states += kernel->shape->n_past;
    model.work_size =
        nnl_recurrent_model_work(kernel) + model.n_states + model.n_inputs + 2 * model.n_outputs;
    model.n_weights = self->network.n_weights;
    model.is_linear = false;
    return model;
}

/* Gives the state after the rows. Their predicted outputs go to `y` unless that is nullptr. */
static const double *filter(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                            size_t count, double *const *y, double *work) {
    nnl_recurrent_model kernel = *(const nnl_recurrent_model *)model->self;
    double *x = work + nnl_recurrent_model_work(&kernel);
    double *u = x + model->n_states;
    double *measured = u + model->n_inputs;
    double *expected = measured + model->n_outputs;
    kernel.drift = y ? kernel.drift : 0;
    nnl_lagged_estimate(model, records, first, 0, x, nullptr);
    nnl_recurrent_recursion.start(&kernel, x, work);
    for (size_t row = first; row < first + count; row++) {
        nnl_dataset_input_row(records, row, u);
        for (size_t o = 0; o < model->n_outputs; o++) {
            measured[o] = records->targets[o][row];
        }
        nnl_recurrent_recursion.observe(&kernel, x, u, measured, expected, work);
        for (size_t o = 0; y && o < model->n_outputs; o++) {
            y[o][row] = expected[o];
        }
    }
    return x;
}

void nnl_recurrent_model_estimate(const nnl_dynamic *model, const nnl_dataset *records,
                                  size_t first, size_t count, double *x, double *work) {
    nnl_put(x, filter(model, records, first, count, nullptr, work), model->n_states);
}

void nnl_recurrent_model_predict_ahead(const nnl_dynamic *model, const nnl_dataset *records,
                                       nnl_stretch stretch, double *const *y, double *work) {
    filter(model, records, stretch.first, stretch.count, y, work);
}

const char *nnl_recurrent_model_describe(const nnl_dynamic *model, nnl_arena *arena) {
    const nnl_recurrent_fit *self = model->self;
    return nnl_format(arena, "%s of %zu units, nk %s", self->network.type->info.name,
                      ((const nnl_recurrent *)self->network.shape)->hidden.n_units,
                      nnl_orders_text(self->kernel.delays.nk, model->n_inputs, arena));
}

json_t *nnl_recurrent_model_save(const nnl_dynamic *model) {
    const nnl_recurrent_fit *self = model->self;
    json_t *json = nnl_lags_save(&self->kernel.delays);
    json_object_update_new(json, nnl_stored_network(&self->network));
    json_object_set_new(json, "filter",
                        nnl_stored_numbers((double[]){self->kernel.doubt, self->kernel.drift}, 2));
    return json;
}

nnl_status nnl_recurrent_model_load(nnl_dynamic *model, json_t *json, nnl_where at,
                                    nnl_arena *arena, nnl_error *err) {
    const nnl_loader loader = {at, arena, err};
    nnl_recurrent_fit self = {
        .network = {.n_inputs = model->n_inputs, .n_outputs = model->n_outputs}};
    double *variances = nullptr;
    NNL_TRY(nnl_lags_load(&loader, model, json, &self.kernel.delays));
    if (model->n_inputs == 0 || self.kernel.delays.n_terms != model->n_inputs + 1) {
        return NNL_FAIL_DAMAGED(&loader, "its lags do not suit its network");
    }
    NNL_TRY(nnl_load_network(&loader, json, &self.network));
    NNL_TRY(nnl_load_numbers(&loader, json, "filter", 2, &variances));
    if (!self.network.type->is_recurrent || variances[0] < 0 || variances[1] < 0) {
        return NNL_FAIL_DAMAGED(&loader, "its network is static, or a variance is negative");
    }
    self.kernel.doubt = variances[0];
    self.kernel.drift = variances[1];
    *model = nnl_recurrent_dynamic(model, &self, arena);
    return NNL_OK;
}
