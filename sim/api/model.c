#include "nn/model/model.h"
#include "core/config/load.h"
#include "core/libraries.h"
#include "core/text.h"
#include "nn/dynamic/file.h"
#include "nn/dynamic/identification.h"
#include "nn/dynamic/identify.h"
#include "nn/model/fit.h"
#include "sim/api/call.h"
#include "sim/identify/registry.h"

struct nnloop_model {
    nnl_arena arena;
    nnl_model network;
    nnl_dynamic dynamic; /* if it has a type */
    nnloop_data about;
    const char *text;
    double *x, *next, *u, *work;
    bool needs_state; /* which the first step then takes from its inputs, as `predict` does */
    nnl_dataset first_row;
};

typedef struct {
    const nnloop_data *data;
    const char *settings; /* or the path of a file */
    nnloop_model *model;
} request;

static nnl_status take_columns(const double *values, size_t rows, size_t count, const char *side,
                               double *const *columns, nnl_error *err) {
    if (rows * count > 0 && !values) {
        return NNL_FAIL(err, NNL_IN_FILE("data"), "%s is NULL", side);
    }
    for (size_t i = 0; i < rows * count; i++) {
        if (!isfinite(values[i])) {
            return NNL_FAIL(err, NNL_IN_FILE("data"),
                            "%s[%zu] is not finite; fill the gap, or leave its row out", side, i);
        }
        columns[i % count][i / count] = values[i];
    }
    return NNL_OK;
}

static nnl_status take_rows(const nnloop_data *data, nnl_dataset *rows, nnl_arena *arena,
                            nnl_error *err) {
    *rows = nnl_dataset_new(data->rows, data->n_inputs, data->n_outputs, arena);
    NNL_TRY(take_columns(data->inputs, data->rows, data->n_inputs, "inputs", rows->inputs, err));
    return take_columns(data->outputs, data->rows, data->n_outputs, "outputs", rows->targets, err);
}

static const char *const *names_for(const char *const *given, char letter, size_t count,
                                    nnl_arena *arena) {
    const char **names = NNL_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = given        ? nnl_format(arena, "%s", given[i])
                   : count == 1 ? nnl_format(arena, "%c", letter)
                                : nnl_format(arena, "%c%zu", letter, i + 1);
    }
    return names;
}

/* Fills `settings` from the request's text, by `table`. */
static nnl_status take_request(const request *given, const nnl_param *table, void *settings,
                               nnl_samples *samples, nnl_arena *arena, nnl_error *err) {
    const nnloop_data *data = given->data;
    const nnl_node *map = nullptr;
    NNL_NEEDS(given->data);
    if (data->rows == 0 || data->n_inputs == 0) {
        return NNL_FAIL(err, NNL_IN_FILE("data"), "it needs rows, and at least one input");
    }
    *samples =
        (nnl_samples){.input_names = names_for(data->input_names, 'u', data->n_inputs, arena),
                      .target_names = names_for(data->output_names, 'y', data->n_outputs, arena)};
    NNL_TRY(take_rows(data, &samples->data, arena, err));
    NNL_TRY(given->settings && *given->settings
                ? nnl_config_parse(given->settings, "settings", &map, arena, err)
                : NNL_OK);
    return nnl_params_read(map, "settings", table, settings, arena, err);
}

static void finish_network(nnloop_model *self) {
    const nnl_model *model = &self->network;
    self->about = (nnloop_data){.n_inputs = model->network.n_inputs,
                                .n_outputs = model->network.n_outputs,
                                .input_names = model->input_names,
                                .output_names = model->output_names};
    self->text = nnl_model_text(model, &self->arena);
    self->work = nnl_model_work(model, &self->arena);
}

static void finish_dynamic(nnloop_model *self) {
    const nnl_dynamic *model = &self->dynamic;
    nnl_arena *arena = &self->arena;
    self->about = (nnloop_data){.n_inputs = model->n_inputs,
                                .n_outputs = model->n_outputs,
                                .input_names = model->input_names,
                                .output_names = model->output_names,
                                .sample_time = isnan(model->sample_time) ? 0 : model->sample_time};
    self->text = nnl_dynamic_text(model, arena);
    self->work = nnl_dynamic_work(model, arena);
    self->x = NNL_NEW(arena, double, model->n_states);
    self->next = NNL_NEW(arena, double, model->n_states);
    self->u = NNL_NEW(arena, double, model->n_inputs);
    self->first_row = nnl_dataset_new(1, model->n_inputs, model->n_outputs, arena);
    self->needs_state = true;
}

static nnl_status train(void *context, nnl_arena *arena, nnl_error *err) {
    nnloop_model *self = (nnloop_model *)arena;
    nnl_fit_settings settings = nnl_fit_defaults(arena);
    nnl_samples samples;
    nnl_fit fit;
    NNL_TRY(take_request(context, nnl_fit_params, &settings, &samples, arena, err));
    NNL_TRY(nnl_fit_run(&settings, &samples, &fit, arena, err));
    self->network = fit.model;
    finish_network(self);
    return NNL_OK;
}

static nnl_status identify(void *context, nnl_arena *arena, nnl_error *err) {
    const request *given = context;
    nnloop_model *self = (nnloop_model *)arena;
    nnl_identify_settings settings = nnl_identify_defaults(arena);
    nnl_samples samples;
    nnl_identified result;
    NNL_TRY(take_request(given, nnl_identify_params, &settings, &samples, arena, err));
    if (given->data->n_outputs == 0) {
        return NNL_FAIL(err, NNL_IN_FILE("data"), "it needs at least one output");
    }
    settings.sample_time = given->data->sample_time > 0 ? given->data->sample_time : NAN;
    settings.registry = &nnl_model_registry;
    settings.at = NNL_IN_FILE("data");
    NNL_TRY(nnl_identify(&settings, &samples, &result, arena, err));
    self->dynamic = result.model;
    finish_dynamic(self);
    return NNL_OK;
}

static nnl_status load(void *context, nnl_arena *arena, nnl_error *err) {
    const char *path = ((const request *)context)->settings;
    nnloop_model *self = (nnloop_model *)arena;
    nnl_model_kind kind = NNL_STATIC_MODEL;
    json_t *json = nullptr;
    NNL_NEEDS(path);
    const nnl_loader loader = {NNL_IN_FILE(nnl_format(arena, "%s", path)), arena, err};
    NNL_TRY(nnl_load_file(&loader, &json, &kind));
    NNL_TRY(kind == NNL_STATIC_MODEL
                ? nnl_model_restore(&loader, json, &self->network)
                : nnl_dynamic_restore(&loader, json, &nnl_model_registry, &self->dynamic));
    (kind == NNL_STATIC_MODEL ? finish_network : finish_dynamic)(self);
    return NNL_OK;
}

nnloop_model *nnloop_train(const nnloop_data *data, const char *settings, nnloop_error *error) {
    return nnl_api_make(sizeof(nnloop_model), train, &(request){data, settings, nullptr}, error);
}

nnloop_model *nnloop_identify(const nnloop_data *data, const char *settings, nnloop_error *error) {
    return nnl_api_make(sizeof(nnloop_model), identify, &(request){data, settings, nullptr}, error);
}

nnloop_model *nnloop_model_load(const char *path, nnloop_error *error) {
    return nnl_api_make(sizeof(nnloop_model), load, &(request){.settings = path}, error);
}

const char *nnloop_model_json(const nnloop_model *model) {
    return model->text;
}

const nnloop_data *nnloop_model_about(const nnloop_model *model) {
    return &model->about;
}

static void step_dynamic(nnloop_model *self, const double *inputs, double *outputs) {
    const nnl_dynamic *model = &self->dynamic;
    nnl_scaling_apply(&model->inputs, inputs, self->u);
    if (self->needs_state) {
        for (size_t i = 0; i < model->n_inputs; i++) {
            self->first_row.inputs[i][0] = self->u[i];
        }
        model->type->estimate(model, &self->first_row, 0, 0, self->x, self->work);
        self->needs_state = false;
    }
    model->type->step(model->self, self->x, self->u, outputs, self->next, self->work);
    nnl_put(self->x, self->next, model->n_states);
    nnl_scaling_undo(&model->outputs, outputs, nullptr);
}

void nnloop_model_step(nnloop_model *model, const double *inputs, double *outputs) {
    if (!model->dynamic.type) {
        nnl_model_evaluate(&model->network, inputs, outputs, model->work);
    } else if (model->dynamic.type->needs_solver) {
        nnl_borrow_libraries();
        step_dynamic(model, inputs, outputs);
        nnl_return_libraries();
    } else {
        step_dynamic(model, inputs, outputs);
    }
}

static nnl_status restart(void *context, nnl_arena *arena, nnl_error *err) {
    const request *given = context;
    const nnloop_data *past = given->data;
    nnloop_model *self = given->model;
    const nnl_dynamic *model = &self->dynamic;
    const size_t rows = past ? past->rows : 0;
    nnl_dataset data;
    if (past && (past->n_inputs != self->about.n_inputs ||
                 (model->type && past->n_outputs != model->n_outputs))) {
        return NNL_FAIL(err, NNL_IN_FILE("past"), "the model has %zu inputs and %zu outputs",
                        self->about.n_inputs, self->about.n_outputs);
    }
    NNL_TRY(past ? take_rows(past, &data, arena, err) : NNL_OK);
    self->needs_state = rows == 0;
    if (!model->type) {
        double *unused = NNL_NEW(arena, double, self->about.n_outputs);
        nnl_network_rest(&self->network.network, self->work);
        for (size_t row = 0; row < rows; row++) {
            nnloop_model_step(self, past->inputs + row * past->n_inputs, unused);
        }
    } else if (rows > 0) {
        const nnl_dataset records = nnl_dynamic_records(model, &data, 0, arena);
        model->type->estimate(model, &records, 0, rows, self->x, self->work);
    }
    return NNL_OK;
}

bool nnloop_model_restart(nnloop_model *model, const nnloop_data *past, nnloop_error *error) {
    nnl_arena arena = {0};
    const bool is_done = nnl_api_call(&arena, restart, &(request){past, nullptr, model}, error);
    nnl_arena_free(&arena);
    return is_done;
}
