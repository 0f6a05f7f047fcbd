/* The parts of results.json that every study shares. */
#ifndef NNL_SIM_REPORT_JSON_H
#define NNL_SIM_REPORT_JSON_H

#include "core/json.h"
#include "sim/loop/metrics.h"
#include "sim/report/findings.h"

/* With its format, version, title and seed. The arena owns it. */
json_t *nnl_json_results(const char *command, size_t seed, nnl_findings *findings);

/* The object under `key`, which is made if it is missing. */
json_t *nnl_json_child(json_t *object, const char *key);

/* An empty list under `key`, and an empty object at a list's end. */
json_t *nnl_json_new_list(json_t *object, const char *key);
json_t *nnl_json_new_item(json_t *list);

/* A new list. */
json_t *nnl_json_texts(const char *const *items, size_t count);

/* JSON has no NaN or infinity, so they become null. */
void nnl_json_set_real(json_t *object, const char *key, double value);
void nnl_json_set_count(json_t *object, const char *key, size_t value);
void nnl_json_set_text(json_t *object, const char *key, const char *text);

/* A controller's {"outputs": {SIGNAL: here}} or {"inputs": {SIGNAL: here}}. */
json_t *nnl_json_metric_home(json_t *controller, nnl_metric_info metric);

/* Adds the checks, and sets findings->json. */
void nnl_json_finish(json_t *results, nnl_findings *findings);

#endif
