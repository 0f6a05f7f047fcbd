#include "sim/report/json.h"

#include "core/version.h"

enum { RESULTS_VERSION = 1 };

json_t *nnl_json_results(const char *command, size_t seed, nnl_findings *findings) {
    json_t *results = nnl_json_own(findings->arena, json_object());
    findings->command = command;
    findings->seed = seed;
    nnl_json_set_text(results, "format", "nnloop results");
    nnl_json_set_count(results, "version", RESULTS_VERSION);
    nnl_json_set_text(results, "nnloop", NNL_VERSION);
    nnl_json_set_text(results, "command", command);
    nnl_json_set_text(results, "title", findings->title);
    nnl_json_set_count(results, "seed", seed);
    return results;
}

json_t *nnl_json_child(json_t *object, const char *key) {
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_object());
    }
    return json_object_get(object, key);
}

json_t *nnl_json_texts(const char *const *items, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, json_string(items[i]));
    }
    return list;
}

json_t *nnl_json_new_item(json_t *list) {
    json_t *item = json_object();
    json_array_append_new(list, item);
    return item;
}

json_t *nnl_json_new_list(json_t *object, const char *key) {
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

void nnl_json_set_real(json_t *object, const char *key, double value) {
    json_object_set_new(object, key, isfinite(value) ? json_real(value) : json_null());
}

void nnl_json_set_count(json_t *object, const char *key, size_t value) {
    json_object_set_new(object, key, json_integer((json_int_t)value));
}

void nnl_json_set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_string(text));
}

json_t *nnl_json_metric_home(json_t *controller, nnl_metric_info metric) {
    return nnl_json_child(nnl_json_child(controller, metric.of_input ? "inputs" : "outputs"),
                          metric.signal);
}

void nnl_json_finish(json_t *results, nnl_findings *findings) {
    json_t *checks = json_array();
    for (size_t i = 0; i < findings->n_checks; i++) {
        const nnl_check *check = &findings->checks[i];
        json_array_append_new(checks,
                              json_pack("{s:s, s:b}", "line", check->line, "holds", check->holds));
    }
    json_object_set_new(results, "require", checks);
    findings->json = nnl_json_text(results, JSON_INDENT(2), findings->arena);
}
