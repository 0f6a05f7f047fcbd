#include "nn/dynamic/file.h"

enum { MOST_WARMUP = 1000000 };

static json_t *signals_json(const char *const *names, const char *const *units,
                            const nnl_scaling *scaling) {
    json_t *json = nnl_stored_columns(names, scaling);
    json_t *list = json_array();
    for (size_t i = 0; i < scaling->count; i++) {
        json_t *unit = units ? json_string(units[i]) : nullptr;
        json_array_append_new(list, unit ? unit : json_null());
    }
    json_object_set_new(json, "units", list);
    return json;
}

const char *nnl_dynamic_text(const nnl_dynamic *model, nnl_arena *arena) {
    json_t *body =
        json_pack("{s:s, s:o?, s:I, s:o, s:o, s:o}", "type", model->type->info.name, "sample_time",
                  json_real(model->sample_time), "warmup", (json_int_t)model->warmup, "inputs",
                  signals_json(model->input_names, model->input_units, &model->inputs), "outputs",
                  signals_json(model->output_names, model->output_units, &model->outputs), "model",
                  model->type->save(model));
    return nnl_stored_text(NNL_DYNAMIC_MODEL, body, arena);
}

static nnl_status load_signals(const nnl_loader *loader, json_t *json, const char *const **names,
                               const char *const **units, nnl_scaling *scaling) {
    NNL_TRY(nnl_load_columns(loader, json, names, scaling));
    const char **texts = NNL_NEW(loader->arena, const char *, scaling->count);
    for (size_t i = 0; i < scaling->count; i++) {
        texts[i] = json_string_value(json_array_get(json_object_get(json, "units"), i));
        if (scaling->mixing || scaling->spreads[i] <= 0) {
            return NNL_FAIL_DAMAGED(loader, "its scaling is wrong");
        }
    }
    *units = texts;
    return NNL_OK;
}

nnl_status nnl_dynamic_restore(const nnl_loader *loader, json_t *json, const nnl_registry *registry,
                               nnl_dynamic *model) {
    json_t *sample_time = json_object_get(json, "sample_time");
    const char *type = json_string_value(json_object_get(json, "type"));
    *model = (nnl_dynamic){
        .sample_time = json_is_number(sample_time) ? json_number_value(sample_time) : NAN,
    };
    NNL_TRY(nnl_load_count(loader, json, "warmup", 0, MOST_WARMUP, &model->warmup));
    NNL_TRY(load_signals(loader, json_object_get(json, "inputs"), &model->input_names,
                         &model->input_units, &model->inputs));
    NNL_TRY(load_signals(loader, json_object_get(json, "outputs"), &model->output_names,
                         &model->output_units, &model->outputs));
    model->n_inputs = model->inputs.count;
    model->n_outputs = model->outputs.count;
    if (!type || model->n_outputs == 0 || model->sample_time <= 0) {
        return NNL_FAIL_DAMAGED(loader, "it lacks a type, outputs or a positive sample time");
    }
    const nnl_names types = nnl_registry_names(registry, loader->arena);
    const size_t found = nnl_find_name(types, type);
    if (found == NNL_NONE) {
        return NNL_FAIL_UNKNOWN(loader->err, loader->at, "model type", type, types);
    }
    model->type = (const nnl_dynamic_type *)registry->types[found];
    return model->type->load(model, json_object_get(json, "model"), loader->at, loader->arena,
                             loader->err);
}

nnl_status nnl_dynamic_load(const char *path, const nnl_registry *registry, nnl_dynamic *model,
                            nnl_arena *arena, nnl_error *err) {
    const nnl_loader loader = {NNL_IN_FILE(path), arena, err};
    json_t *json = nullptr;
    nnl_model_kind kind = NNL_DYNAMIC_MODEL;
    NNL_TRY(nnl_load_file(&loader, &json, &kind));
    if (kind != NNL_DYNAMIC_MODEL) {
        return NNL_FAIL(err, loader.at,
                        "this is a static network, from nnloop train; give a dynamic model, from "
                        "nnloop identify");
    }
    return nnl_dynamic_restore(&loader, json, registry, model);
}
