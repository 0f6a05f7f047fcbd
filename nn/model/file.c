/* A static model's model.json. */
#include "nn/model/model.h"

const char *nnl_model_text(const nnl_model *model, nnl_arena *arena) {
    json_t *body = json_pack("{s:o, s:o, s:s*}", "inputs",
                             nnl_stored_columns(model->input_names, &model->inputs), "outputs",
                             nnl_stored_columns(model->output_names, &model->outputs), "classes_of",
                             model->class_column);
    json_object_update_new(body, nnl_stored_network(&model->network));
    return nnl_stored_text(NNL_STATIC_MODEL, body, arena);
}

nnl_status nnl_model_restore(const nnl_loader *loader, json_t *json, nnl_model *model) {
    nnl_network *net = &model->network;
    *model = (nnl_model){.class_column = json_string_value(json_object_get(json, "classes_of"))};
    NNL_TRY(nnl_load_columns(loader, json_object_get(json, "inputs"), &model->input_names,
                             &model->inputs));
    NNL_TRY(nnl_load_columns(loader, json_object_get(json, "outputs"), &model->output_names,
                             &model->outputs));
    if (model->inputs.count == 0 || model->outputs.mixing) {
        return NNL_FAIL_DAMAGED(loader, "it has no inputs, or mixes its outputs");
    }
    net->n_inputs = model->inputs.count;
    net->n_outputs = model->outputs.count;
    net->classifies = model->class_column != nullptr;
    NNL_TRY(nnl_load_network(loader, json, net));
    if (net->type->is_unsupervised && (model->outputs.count > 0 || net->classifies)) {
        return NNL_FAIL_DAMAGED(loader, "an unsupervised network has no targets");
    }
    model->output_names = net->type->is_unsupervised ? net->output_names : model->output_names;
    return NNL_OK;
}

nnl_status nnl_model_load(const char *path, nnl_model *model, nnl_arena *arena, nnl_error *err) {
    const nnl_loader loader = {NNL_IN_FILE(path), arena, err};
    json_t *json = nullptr;
    nnl_model_kind kind = NNL_STATIC_MODEL;
    NNL_TRY(nnl_load_file(&loader, &json, &kind));
    if (kind != NNL_STATIC_MODEL) {
        return NNL_FAIL(err, loader.at,
                        "this is a dynamic model, from nnloop identify; give a static network, "
                        "from nnloop train");
    }
    return nnl_model_restore(&loader, json, model);
}
