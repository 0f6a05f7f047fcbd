#include "cli/schema.h"

#include "cli/topics.h"
#include "core/json.h"
#include "core/text.h"
#include "plants/builtin.h"

/* The keys that hold a section or a type. Any other that its owner reads may hold anything. */
static const struct {
    const char *key, *definition;
    enum { ONE, MAP_OF, LIST_OF } form;
} homes[] = {
    {"plant", "plant", ONE},        {"controllers", "controller", MAP_OF},
    {"reference", "signal", ONE},   {"disturbance", "signal", ONE},
    {"actuator", "actuator", ONE},  {"sensor", "sensor", ONE},
    {"events", "events", LIST_OF},  {"sweep", "sweep", ONE},
    {"tune", "tune", ONE},          {"plots", "plots", ONE},
    {"figures", "figure", MAP_OF},  {"baseline", "controller", ONE},
    {"teacher", "controller", ONE}, {"trainer", "trainer", ONE},
};

static json_t *link_to(const char *definition) {
    return json_pack("{s:s+}", "$ref", "#/definitions/", definition);
}

static json_t *node_schema(const char *key) {
    const size_t i = nnl_find_name(NNL_NAMES(homes, NNL_COUNT(homes)), key);
    if (i == NNL_NONE) {
        return json_object();
    }
    json_t *link = link_to(homes[i].definition);
    return homes[i].form == ONE
               ? json_pack("{s:[o]}", "allOf", link)
               : json_pack("{s:o}", homes[i].form == MAP_OF ? "additionalProperties" : "items",
                           link);
}

/* A number may be an expression, and any value null, which drops what `extends` brought. */
static json_t *number_schema(const nnl_param *param) {
    json_t *schema = json_pack("{s:[sss]}", "type", "number", "string", "null");
    if (param->range.low > -DBL_MAX) {
        const bool is_open = param->range.low == DBL_MIN;
        json_object_set_new(schema, is_open ? "exclusiveMinimum" : "minimum",
                            json_real(is_open ? 0 : param->range.low));
    }
    if (param->range.high < DBL_MAX) {
        json_object_set_new(schema, "maximum", json_real(param->range.high));
    }
    if (param->fallback != NNL_REQUIRED && isfinite(param->fallback)) {
        json_object_set_new(schema, "default", json_real(param->fallback));
    }
    return schema;
}

static json_t *value_schema(const nnl_param *param) {
    json_t *choices = nullptr;
    switch (param->kind) {
    case NNL_PARAM_REAL:
    case NNL_PARAM_WHOLE:
        return number_schema(param);
    case NNL_PARAM_FLAG:
        return json_pack("{s:[ss], s:b}", "type", "boolean", "null", "default",
                         param->fallback != 0);
    case NNL_PARAM_CHOICE:
        choices = json_pack("[n]");
        for (const char *const *choice = param->choices; *choice; choice++) {
            json_array_append_new(choices, json_string(*choice));
        }
        return json_pack("{s:o, s:s}", "enum", choices, "default", *param->choices);
    case NNL_PARAM_NODE:
        return node_schema(param->key);
    default:
        return json_object();
    }
}

static json_t *closed_map(void) {
    return json_pack("{s:{}, s:b}", "properties", "additionalProperties", false);
}

static json_t *with_keys(json_t *map, const nnl_param *table, nnl_arena *arena) {
    for (const nnl_param *param = table; param && param->key; param++) {
        json_t *schema = value_schema(param);
        const bool has_unit = param->unit && *param->unit;
        json_object_set_new(schema, "description",
                            json_string(has_unit
                                            ? nnl_format(arena, "%s (%s)", param->help, param->unit)
                                            : param->help));
        json_object_set_new(json_object_get(map, "properties"), param->key, schema);
    }
    return map;
}

/* A map's `type` picks its keys. Without one it may be a map by name, or extend another. */
static json_t *typed_schema(const nnl_registry *registry, nnl_arena *arena) {
    json_t *names = json_array();
    json_t *cases = json_array();
    for (size_t i = 0; i < registry->count; i++) {
        const nnl_type_info *type = registry->types[i];
        const nnl_builtin *builtin =
            registry == &nnl_plant_registry ? ((const nnl_plant_type *)type)->builtin : nullptr;
        json_t *keys =
            with_keys(with_keys(closed_map(), registry->common, arena), type->params, arena);
        if (builtin) {
            json_object_set_new(json_object_get(keys, "properties"), "params",
                                with_keys(closed_map(), builtin->params, arena));
        }
        json_array_append_new(
            names, json_pack("{s:s, s:s}", "const", type->name, "description", type->summary));
        json_array_append_new(cases,
                              json_pack("{s:{s:[s], s:{s:{s:s}}}, s:o}", "if", "required", "type",
                                        "properties", "type", "const", type->name, "then", keys));
    }
    return json_pack("{s:{s:{s:o}}, s:o}", "properties", "type", "anyOf", names, "allOf", cases);
}

const char *schema_text(nnl_arena *arena) {
    json_t *definitions = json_pack("{s:o}", "any_study", closed_map());
    for (size_t i = 0; i < N_TOPIC_GROUPS; i++) {
        const nnl_registry *registry = topic_groups[i].registry;
        if (registry->common) {
            json_object_set_new(definitions, registry->kind, typed_schema(registry, arena));
        }
        for (size_t j = 0; !registry->common && j < registry->count; j++) {
            const nnl_type_info *section = registry->types[j];
            json_object_set_new(definitions, section->name,
                                with_keys(closed_map(), section->params, arena));
            if (j < topic_groups[i].study_tables) {
                with_keys(json_object_get(definitions, "any_study"), section->params, arena);
            }
        }
    }
    json_t *schema = json_pack("{s:s, s:s, s:s, s:{s:[s]}, s:o, s:o, s:o}", "$schema",
                               "http://json-schema.org/draft-07/schema#", "title",
                               "A scenario or a study of nnloop", "type", "object", "if",
                               "required", "data", "then", link_to("any_study"), "else",
                               link_to("scenario"), "definitions", definitions);
    return nnl_json_text(nnl_json_own(arena, schema), JSON_INDENT(1) | JSON_REAL_PRECISION(15),
                         arena);
}
