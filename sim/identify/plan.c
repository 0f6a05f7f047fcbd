#include "sim/identify/plan.h"

#include "core/text.h"
#include "sim/identify/registry.h"
#include "sim/train/plan.h"

#define LISTED(field, value_name, help_) \
    NNL_PARAM(NNL_PARAM_NODE, nnl_identify_keys, field, 0, .unit = (value_name), .help = (help_))

const nnl_param nnl_identify_study_params[] = {
    NNL_TEXT(nnl_identify_keys, title, 0, "For the report; default: the file's name"),
    NNL_NODE(nnl_identify_keys, extends, 0, "A study to load first"),
    NNL_NODE(nnl_identify_keys, data, NNL_REQUIRED,
             "A file, or an experiment on a plant; or a list, with one for each experiment"),
    NNL_NODE(nnl_identify_keys, plots, 0, "The formats and the width of figures"),
    NNL_NODE(nnl_identify_keys, require, 0,
             "Conditions, as in test.y.fit > 90 or held_back.y.rmse < held_back.y.linear_rmse"),
    {0},
};

const nnl_param nnl_identify_record_params[] = {
    LISTED(
        inputs, "A,B",
        "Names, or numbers from 1; T1=4 renames. Default: u, u1..., or else all but the outputs"),
    LISTED(outputs, "C,D", "Likewise. Default: y, y1..., or else the last column"),
    LISTED(time, "COLUMN",
           "The column of times, or none; default: found by its name or its stamps"),
    NNL_REAL(nnl_identify_keys, sample_time, NNL_AUTO, NNL_POSITIVE, "T",
             "Between rows; default: from the time stamps"),
    LISTED(test, "FILE", "Data that is only scored; there may be several"),
    {0},
};

const nnl_param nnl_identify_short_params[] = {
    NNL_REAL(nnl_identify_keys, time_limit, NNL_AUTO, NNL_BETWEEN(1e-6, 1e8), "SECONDS",
             "Ends the search with the best model so far"),
    LISTED(network, "TYPE", "For model.network; the model is then narx or recurrent by default"),
    LISTED(hidden, "N,M", "For the hidden units of the model, or of its network"),
    LISTED(trainer, "TYPE", "For model.trainer; the model is then narx by default"),
    LISTED(epochs, "N", "For model.epochs"),
    {0},
};

bool nnl_is_identify_study(const nnl_node *root) {
    static const char *const own_keys[] = {"model", "effort", "time", "sample_time", "time_limit"};
    const nnl_node *data = nnl_node_get(root, "data");
    bool is_own = nnl_node_is(data, NNL_LIST) || nnl_node_get(data, "plant");
    for (size_t i = 0; i < NNL_COUNT(own_keys); i++) {
        is_own |= nnl_node_get(root, own_keys[i]) != nullptr;
    }
    return is_own;
}

/* nullptr if the node names none of the registry's types. */
static const nnl_type_info *type_of(const nnl_node *node, const nnl_registry *registry,
                                    nnl_arena *arena) {
    const nnl_node *name = node ? nnl_node_get(nnl_node_spelled_out(node, arena), "type") : nullptr;
    const size_t found = nnl_node_is(name, NNL_SCALAR)
                             ? nnl_find_word(nnl_registry_names(registry, arena), name->text)
                             : NNL_NONE;
    return found != NNL_NONE ? registry->types[found] : nullptr;
}

static const char *default_type(const nnl_identify_keys *keys, nnl_arena *arena) {
    const nnl_network_type *network =
        (const nnl_network_type *)type_of(keys->network, &nnl_network_registry, arena);
    return network && network->is_recurrent ? "recurrent"
           : keys->network || keys->trainer ? "narx"
                                            : "neural";
}

static nnl_status pass_on(const nnl_type_info *type, const char *key, const nnl_node *value,
                          const nnl_node **model, nnl_arena *arena, nnl_error *err) {
    if (value && !nnl_params_find(type->params, key)) {
        return NNL_FAIL(err, value->at,
                        "the model %s takes no %s; 'nnloop describe %s' lists what it takes",
                        type->name, key, type->name);
    }
    return value ? nnl_node_set(model, key, value, arena, err) : NNL_OK;
}

static nnl_status pass_on_hidden(const nnl_type_info *type, const nnl_node *hidden,
                                 const nnl_node **model, nnl_arena *arena, nnl_error *err) {
    const nnl_node *layers = nnl_comma_list(hidden, arena);
    const nnl_node *size = layers->count == 1 ? nnl_node_item(layers, 0) : layers;
    if (nnl_params_find(type->params, "hidden") || !nnl_params_find(type->params, "network")) {
        return pass_on(type, "hidden", size, model, arena, err);
    }
    const nnl_node *network = nnl_node_get(*model, "network");
    const char *usual = nnl_same_word(type->name, "recurrent") ? "fully_recurrent" : "mlp";
    network =
        nnl_node_spelled_out(network ? network : nnl_node_scalar(usual, hidden->at, arena), arena);
    NNL_TRY(nnl_node_set(&network, "hidden", size, arena, err));
    return nnl_node_set(model, "network", network, arena, err);
}

/* Mistakes in the model's own settings are left to nnl_typed_read(). */
static nnl_status complete_model(nnl_identify_keys *keys, nnl_arena *arena, nnl_error *err) {
    const nnl_node **model = &keys->settings.model;
    *model = *model ? nnl_node_spelled_out(*model, arena) : nullptr;
    if (!*model || ((*model)->kind == NNL_MAP && !nnl_node_get(*model, "type"))) {
        const nnl_where at = *model ? (*model)->at : keys->data->at;
        NNL_TRY(nnl_node_set(model, "type", nnl_node_scalar(default_type(keys, arena), at, arena),
                             arena, err));
    }
    const nnl_type_info *type = type_of(*model, keys->settings.registry, arena);
    if (!type) {
        return NNL_OK;
    }
    NNL_TRY(pass_on(type, "network", keys->network, model, arena, err));
    NNL_TRY(pass_on(type, "trainer", keys->trainer, model, arena, err));
    NNL_TRY(pass_on(type, "epochs", keys->epochs, model, arena, err));
    return keys->hidden ? pass_on_hidden(type, keys->hidden, model, arena, err) : NNL_OK;
}

nnl_status nnl_identify_plan_read(const nnl_node *root, nnl_identify_plan *plan, nnl_arena *arena,
                                  nnl_error *err) {
    const nnl_param *const tables[] = {nnl_identify_study_params, nnl_identify_record_params,
                                       nnl_identify_params, nnl_identify_short_params};
    nnl_identify_keys *keys = &plan->keys;
    *keys = (nnl_identify_keys){.settings.registry = &nnl_model_registry};
    NNL_TRY(nnl_params_read(root, "study", nnl_params_join(tables, NNL_COUNT(tables), arena), keys,
                            arena, err));
    keys->settings.at = keys->data->at;
    if (nnl_node_length(keys->data) == 0) {
        return NNL_FAIL(err, keys->data->at, "data lists nothing; name at least one file");
    }
    NNL_TRY(complete_model(keys, arena, err));
    const char *name = nullptr;
    nnl_typed typed;
    NNL_TRY(nnl_typed_read(keys->settings.model, keys->settings.registry, (void *)&name, &typed,
                           arena, err));
    plan->type = typed.type;
    return NNL_OK;
}
