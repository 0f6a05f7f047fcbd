/* model.json. Its checksum covers the values and not their layout, so a formatter does no harm. */
#include "core/file.h"
#include "core/config/yaml.h"
#include "core/step/random.h"
#include "core/text.h"
#include "nn/model/model.h"
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT "nnloop model"

enum { VERSION = 1, MOST_MEGABYTES = 500, MOST_COLUMNS = 100000 };

static void release_json(void *json) {
    json_decref(json);
}

static uint64_t hash_text(uint64_t seed, const char *text) {
    nnl_rng rng = {seed};
    for (; *text; text++) {
        rng = nnl_rng_branch(rng, (unsigned char)*text);
    }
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

static json_t *numbers_json(const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, json_real(values[i]));
    }
    return list;
}

/* NULL for a setting that was left to its default. */
static json_t *setting_json(const nnl_param *param, const void *field) {
    switch (param->kind) {
    case NNL_PARAM_REAL:
        return json_real(*(const double *)field);
    case NNL_PARAM_WHOLE:
        return isnan(param->fallback) && *(const size_t *)field == 0
                   ? NULL
                   : json_integer((json_int_t) * (const size_t *)field);
    case NNL_PARAM_FLAG:
        return json_boolean(*(const bool *)field);
    case NNL_PARAM_CHOICE:
        return json_string(param->choices[*(const int *)field]);
    case NNL_PARAM_VECTOR: {
        const nnl_vector *vector = field;
        return vector->count > 0 ? numbers_json(vector->values, vector->count) : NULL;
    }
    default:
        return NULL;
    }
}

static json_t *network_json(const nnl_network *net) {
    json_t *json = json_pack("{s:s}", "type", net->type->info.name);
    for (const nnl_param *param = net->type->info.params; param && param->key; param++) {
        json_object_set_new(json, param->key,
                            setting_json(param, (const char *)net->settings + param->offset));
    }
    return json;
}

static json_t *columns_json(const char *const *names, const nnl_scaling *scaling) {
    const size_t n = scaling->count;
    json_t *list = json_array();
    for (size_t i = 0; i < n; i++) {
        json_array_append_new(list, json_string(names[i]));
    }
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o*}", "names", list, "centre",
                     numbers_json(scaling->centres, n), "spread", numbers_json(scaling->spreads, n),
                     "min", numbers_json(scaling->lows, n), "max", numbers_json(scaling->highs, n),
                     "mixing", scaling->mixing ? numbers_json(scaling->mixing, n * n) : NULL);
}

const char *nnl_model_text(const nnl_model *model, nnl_arena *arena) {
    const nnl_network *net = &model->network;
    json_t *json = nnl_own(arena,
                           json_pack("{s:s, s:i, s:o, s:o, s:o, s:s*, s:o}", "format", FORMAT,
                                     "version", VERSION, "network", network_json(net), "inputs",
                                     columns_json(model->input_names, &model->inputs), "outputs",
                                     columns_json(model->output_names, &model->outputs),
                                     "classes_of", model->class_column, "weights",
                                     numbers_json(net->weights, net->n_weights)),
                           release_json);
    json_object_set_new(json, "checksum", json_string(checksum_of(json, arena)));
    return nnl_own(arena, json_dumps(json, JSON_INDENT(1)), free);
}

typedef struct {
    nnl_where at;
    nnl_arena *arena;
    nnl_error *err;
} loader;

static nnl_status fail_damaged(const loader *self, const char *what) {
    return NNL_FAIL(self->err, self->at,
                    "the model is damaged or was edited (%s); restore it, or train again", what);
}

static nnl_status read_numbers(const loader *self, json_t *object, const char *key, size_t count,
                               double **values) {
    json_t *list = json_object_get(object, key);
    if (!json_is_array(list) || json_array_size(list) != count) {
        return fail_damaged(self, nnl_format(self->arena, "'%s' needs %zu numbers", key, count));
    }
    *values = NNL_NEW(self->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(list, i))) {
            return fail_damaged(self, nnl_format(self->arena, "'%s' holds what is no number", key));
        }
        (*values)[i] = json_number_value(json_array_get(list, i));
    }
    return NNL_OK;
}

static nnl_status read_columns(const loader *self, json_t *json, const char *const **names,
                               nnl_scaling *scaling) {
    json_t *list = json_object_get(json, "names");
    const size_t n = scaling->count = json_array_size(list);
    const char **texts = NNL_NEW(self->arena, const char *, n);
    for (size_t i = 0; i < n; i++) {
        texts[i] = json_string_value(json_array_get(list, i));
        if (!texts[i] || n > MOST_COLUMNS) {
            return fail_damaged(self, "a column has no name");
        }
    }
    *names = texts;
    NNL_TRY(read_numbers(self, json, "centre", n, &scaling->centres));
    NNL_TRY(read_numbers(self, json, "spread", n, &scaling->spreads));
    NNL_TRY(read_numbers(self, json, "min", n, &scaling->lows));
    NNL_TRY(read_numbers(self, json, "max", n, &scaling->highs));
    return json_object_get(json, "mixing")
               ? read_numbers(self, json, "mixing", n * n, &scaling->mixing)
               : NNL_OK;
}

/* JSON is YAML, so the settings go through the same tables as a user's. */
static nnl_status read_network(const loader *self, json_t *json, nnl_model *model) {
    nnl_network *net = &model->network;
    json_t *settings = json_object_get(json, "network");
    if (!json_is_object(settings) || model->inputs.count == 0 || model->outputs.mixing) {
        return fail_damaged(self, "it has no network, or no inputs");
    }
    const char *text = nnl_own(self->arena, json_dumps(settings, 0), free);
    const nnl_node *node = NULL;
    net->n_inputs = model->inputs.count;
    net->n_outputs = model->outputs.count;
    net->classifies = model->class_column != NULL;
    NNL_TRY(nnl_yaml_parse(text, strlen(text), self->at, &node, self->arena, self->err));
    NNL_TRY(nnl_network_read(node, net, self->arena, self->err));
    if (net->type->is_unsupervised && (model->outputs.count > 0 || net->classifies)) {
        return fail_damaged(self, "an unsupervised network has no targets");
    }
    model->output_names = net->type->is_unsupervised ? net->output_names : model->output_names;
    return read_numbers(self, json, "weights", net->n_weights, &net->weights);
}

static nnl_status check_header(const loader *self, json_t *json) {
    const char *format = json_string_value(json_object_get(json, "format"));
    const char *checksum = json_string_value(json_object_get(json, "checksum"));
    const double version = json_number_value(json_object_get(json, "version"));
    if (!format || strcmp(format, FORMAT) != 0) {
        return NNL_FAIL(self->err, self->at,
                        "this is no nnloop model; give the model.json that training wrote");
    }
    if (version > VERSION) {
        return NNL_FAIL(
            self->err, self->at,
            "the model has format version %g, and this nnloop reads up to %d; upgrade it", version,
            VERSION);
    }
    return checksum && strcmp(checksum, checksum_of(json, self->arena)) == 0
               ? NNL_OK
               : fail_damaged(self, "its checksum is wrong");
}

nnl_status nnl_model_load(const char *path, nnl_model *model, nnl_arena *arena, nnl_error *err) {
    loader self = {NNL_IN_FILE(path), arena, err};
    nnl_bytes bytes;
    NNL_TRY(nnl_file_read(path, MOST_MEGABYTES, &bytes, arena, err));
    bytes = nnl_without_byte_order_mark(bytes);
    json_error_t problem;
    json_t *json = json_loadb(bytes.data, bytes.size,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!json) {
        self.at = (nnl_where){path, problem.line, problem.column};
        return fail_damaged(&self, problem.text);
    }
    nnl_own(arena, json, release_json);
    NNL_TRY(check_header(&self, json));
    *model = (nnl_model){.class_column = json_string_value(json_object_get(json, "classes_of"))};
    NNL_TRY(
        read_columns(&self, json_object_get(json, "inputs"), &model->input_names, &model->inputs));
    NNL_TRY(read_columns(&self, json_object_get(json, "outputs"), &model->output_names,
                         &model->outputs));
    return read_network(&self, json, model);
}
