#include "nn/model/stored.h"

#include "core/config/yaml.h"
#include "core/file.h"
#include "core/step/random.h"
#include "core/text.h"
#include <string.h>

enum { MOST_MEGABYTES = 500, MOST_COLUMNS = 100000 };

static const struct {
    const char *name;
    int version;
} formats[] = {
    [NNL_STATIC_MODEL] = {"nnloop model", 1},
    [NNL_DYNAMIC_MODEL] = {"nnloop dynamic model", 1},
    [NNL_LEARNED_NUMBERS] = {"nnloop learned", 1},
};

static uint64_t hash_text(uint64_t seed, const char *text) {
    nnl_rng rng = nnl_rng_branch_by_text((nnl_rng){seed}, text);
    return nnl_rng_next(&rng);
}

/* An object's members add up, so their order does not count. */
static uint64_t hash(json_t *json) {
    uint64_t sum = json_is_true(json);
    const double number = json_number_value(json);
    if (json_is_string(json)) {
        return hash_text(1, json_string_value(json));
    }
    if (number != 0) {
        memcpy(&sum, &number, sizeof sum);
    }
    for (size_t i = 0; i < json_array_size(json); i++) {
        sum = nnl_rng_branch((nnl_rng){sum}, hash(json_array_get(json, i))).state;
    }
    for (void *member = json_object_iter(json); member;
         member = json_object_iter_next(json, member)) {
        const char *key = json_object_iter_key(member);
        sum +=
            strcmp(key, "checksum") != 0 ? hash_text(hash(json_object_iter_value(member)), key) : 0;
    }
    return sum;
}

static const char *checksum_of(json_t *json, nnl_arena *arena) {
    return nnl_format(arena, "%016llx", (unsigned long long)hash(json));
}

const char *nnl_stored_text(nnl_model_kind kind, json_t *body, nnl_arena *arena) {
    nnl_json_own(arena, body);
    json_t *json = nnl_json_own(arena, json_pack("{s:s, s:i}", "format", formats[kind].name,
                                                 "version", formats[kind].version));
    json_object_update(json, body);
    json_object_set_new(json, "checksum", json_string(checksum_of(json, arena)));
    return nnl_json_text(json, JSON_INDENT(1), arena);
}

void nnl_error_damaged(const nnl_loader *self, const char *what) {
    nnl_error_set(self->err, self->at,
                  "the model is damaged or was edited (%s); restore it, or train again", what);
}

static nnl_status check_header(const nnl_loader *self, json_t *json, nnl_model_kind *kind) {
    const char *format = json_string_value(json_object_get(json, "format"));
    const char *checksum = json_string_value(json_object_get(json, "checksum"));
    const double version = json_number_value(json_object_get(json, "version"));
    const size_t found =
        format ? nnl_find_name(NNL_NAMES(formats, NNL_COUNT(formats)), format) : NNL_NONE;
    if (*kind == NNL_LEARNED_NUMBERS && found != NNL_LEARNED_NUMBERS) {
        return NNL_FAIL(
            self->err, self->at,
            "this is not what a controller learned; give a NAME.learned.json that run wrote");
    }
    if (found == NNL_NONE || (found == NNL_LEARNED_NUMBERS && *kind != NNL_LEARNED_NUMBERS)) {
        return NNL_FAIL(
            self->err, self->at,
            "this is no nnloop model; give the model.json that train or identify wrote");
    }
    if (version > formats[found].version) {
        return NNL_FAIL(
            self->err, self->at,
            "the model has format version %g, and this nnloop reads up to %d; upgrade it", version,
            formats[found].version);
    }
    *kind = (nnl_model_kind)found;
    return checksum && strcmp(checksum, checksum_of(json, self->arena)) == 0
               ? NNL_OK
               : NNL_FAIL_DAMAGED(self, "its checksum is wrong");
}

nnl_status nnl_load_file(const nnl_loader *self, json_t **json, nnl_model_kind *kind) {
    nnl_bytes bytes;
    NNL_TRY(nnl_file_read(self->at.file, MOST_MEGABYTES, &bytes, self->arena, self->err));
    bytes = nnl_without_byte_order_mark(bytes);
    json_error_t problem;
    *json = json_loadb(bytes.data, bytes.size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL,
                       &problem);
    if (!*json) {
        const nnl_loader there = {
            {self->at.file, problem.line, problem.column}, self->arena, self->err};
        return NNL_FAIL_DAMAGED(&there, problem.text);
    }
    return check_header(self, nnl_json_own(self->arena, *json), kind);
}

nnl_status nnl_load_count(const nnl_loader *self, json_t *object, const char *key, size_t least,
                          size_t most, size_t *count) {
    json_t *json = json_object_get(object, key);
    const double value = json_number_value(json);
    if (!json_is_number(json) || value < (double)least || value > (double)most ||
        value != floor(value)) {
        return NNL_FAIL_DAMAGED(
            self,
            nnl_format(self->arena, "'%s' needs a whole number from %zu to %zu", key, least, most));
    }
    *count = (size_t)value;
    return NNL_OK;
}

json_t *nnl_stored_numbers(const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, json_real(values[i]));
    }
    return list;
}

nnl_status nnl_load_numbers(const nnl_loader *self, json_t *object, const char *key, size_t count,
                            double **values) {
    json_t *list = json_object_get(object, key);
    if (!json_is_array(list) || json_array_size(list) != count) {
        return NNL_FAIL_DAMAGED(self,
                                nnl_format(self->arena, "'%s' needs %zu numbers", key, count));
    }
    *values = NNL_NEW(self->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(list, i))) {
            return NNL_FAIL_DAMAGED(self,
                                    nnl_format(self->arena, "'%s' holds what is no number", key));
        }
        (*values)[i] = json_number_value(json_array_get(list, i));
    }
    return NNL_OK;
}

json_t *nnl_stored_columns(const char *const *names, const nnl_scaling *scaling) {
    const size_t n = scaling->count;
    json_t *list = json_array();
    for (size_t i = 0; i < n; i++) {
        json_array_append_new(list, json_string(names[i]));
    }
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o*}", "names", list, "centre",
        nnl_stored_numbers(scaling->centres, n), "spread", nnl_stored_numbers(scaling->spreads, n),
        "min", nnl_stored_numbers(scaling->lows, n), "max", nnl_stored_numbers(scaling->highs, n),
        "mixing", scaling->mixing ? nnl_stored_numbers(scaling->mixing, n * n) : nullptr);
}

nnl_status nnl_load_columns(const nnl_loader *self, json_t *json, const char *const **names,
                            nnl_scaling *scaling) {
    json_t *list = json_object_get(json, "names");
    const size_t n = scaling->count = json_array_size(list);
    const char **texts = NNL_NEW(self->arena, const char *, n);
    for (size_t i = 0; i < n; i++) {
        texts[i] = json_string_value(json_array_get(list, i));
        if (!texts[i] || n > MOST_COLUMNS) {
            return NNL_FAIL_DAMAGED(self, "a column has no name");
        }
    }
    *names = texts;
    NNL_TRY(nnl_load_numbers(self, json, "centre", n, &scaling->centres));
    NNL_TRY(nnl_load_numbers(self, json, "spread", n, &scaling->spreads));
    NNL_TRY(nnl_load_numbers(self, json, "min", n, &scaling->lows));
    NNL_TRY(nnl_load_numbers(self, json, "max", n, &scaling->highs));
    return json_object_get(json, "mixing")
               ? nnl_load_numbers(self, json, "mixing", n * n, &scaling->mixing)
               : NNL_OK;
}

nnl_status nnl_load_settings(const nnl_loader *self, json_t *object, const char *key,
                             const nnl_node **node) {
    json_t *settings = json_object_get(object, key);
    if (!json_is_object(settings)) {
        return NNL_FAIL_DAMAGED(self, nnl_format(self->arena, "it has no %s", key));
    }
    const char *text = nnl_json_text(settings, 0, self->arena);
    return nnl_yaml_parse(text, strlen(text), self->at, node, self->arena, self->err);
}

/* nullptr for a setting that was left to its default. */
static json_t *setting_json(const nnl_param *param, const void *field) {
    switch (param->kind) {
    case NNL_PARAM_REAL:
        return json_real(*(const double *)field);
    case NNL_PARAM_WHOLE:
        return isnan(param->fallback) && *(const size_t *)field == 0
                   ? nullptr
                   : json_integer((json_int_t) * (const size_t *)field);
    case NNL_PARAM_FLAG:
        return json_boolean(*(const bool *)field);
    case NNL_PARAM_CHOICE:
        return json_string(param->choices[*(const int *)field]);
    case NNL_PARAM_VECTOR: {
        const nnl_vector *vector = field;
        return vector->count > 0 ? nnl_stored_numbers(vector->values, vector->count) : nullptr;
    }
    default:
        return nullptr;
    }
}

json_t *nnl_stored_network(const nnl_network *net) {
    json_t *settings = json_pack("{s:s}", "type", net->type->info.name);
    for (const nnl_param *param = net->type->info.params; param && param->key; param++) {
        json_object_set_new(settings, param->key,
                            setting_json(param, (const char *)net->settings + param->offset));
    }
    return json_pack("{s:o, s:o}", "network", settings, "weights",
                     nnl_stored_numbers(net->weights, net->n_weights));
}

nnl_status nnl_load_network(const nnl_loader *self, json_t *object, nnl_network *net) {
    const nnl_node *node = nullptr;
    NNL_TRY(nnl_load_settings(self, object, "network", &node));
    NNL_TRY(nnl_network_read(node, net, self->arena, self->err));
    return nnl_load_numbers(self, object, "weights", net->n_weights, &net->weights);
}
