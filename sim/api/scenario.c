#include "core/config/load.h"
#include "core/file.h"
#include "core/json.h"
#include "core/text.h"
#include "sim/api/call.h"
#include "sim/run/run.h"

typedef struct {
    const char *source;
    bool is_text;
    const char *const *changes;
} reading;

static nnl_status read_scenario(void *context, nnl_arena *arena, nnl_error *err) {
    const reading *given = context;
    nnloop_scenario *self = (nnloop_scenario *)arena;
    const nnl_node *root = nullptr;
    NNL_NEEDS(given->source);
    const char *path = given->is_text ? "scenario" : nnl_format(arena, "%s", given->source);
    self->name = nnl_path_stem(path, arena);
    NNL_TRY(given->is_text ? nnl_config_parse(given->source, path, &root, arena, err)
                           : nnl_config_load(path, &root, arena, err));
    for (const char *const *change = given->changes; change && *change; change++) {
        NNL_TRY(nnl_config_override(&root, *change, arena, err));
    }
    NNL_TRY(nnl_study_prepare(root, &self->scenario, arena, err));
    return nnl_run_check(self->scenario, arena, err);
}

nnloop_scenario *nnloop_scenario_load(const char *path, const char *const *changes,
                                      nnloop_error *error) {
    return nnl_api_make(sizeof(nnloop_scenario), read_scenario, &(reading){path, false, changes},
                        error);
}

nnloop_scenario *nnloop_scenario_parse(const char *yaml, const char *const *changes,
                                       nnloop_error *error) {
    return nnl_api_make(sizeof(nnloop_scenario), read_scenario, &(reading){yaml, true, changes},
                        error);
}

struct nnloop_results {
    nnl_arena arena;
    const char *text;
    const json_t *json;
    bool passes;
};

typedef struct {
    const nnloop_scenario *scenario;
    const char *folder;
    nnloop_results *results;
} running;

static nnl_status run_study(void *context, nnl_arena *arena, nnl_error *err) {
    const running *given = context;
    nnloop_results *self = given->results;
    const nnl_study_options options = {.name = given->scenario->name,
                                       .folder = given->folder,
                                       .no_plots = !given->folder,
                                       .no_traces = !given->folder};
    nnl_findings findings;
    nnl_study study = {given->scenario->scenario, &options, &findings, .arena = arena};
    NNL_TRY(nnl_run_study(&study, nnl_trials_of(study.scenario, arena), err));
    self->text = nnl_format(&self->arena, "%s", findings.json);
    self->json = nnl_json_own(&self->arena, json_loads(self->text, 0, nullptr));
    self->passes = findings.passes;
    return NNL_OK;
}

/* The folder stays locked until the study's arena is freed. */
static nnl_status run(void *context, nnl_arena *arena, nnl_error *err) {
    running *given = context;
    NNL_NEEDS(given->scenario);
    given->results = (nnloop_results *)arena;
    return nnl_arena_run_briefly(arena, run_study, given, err);
}

nnloop_results *nnloop_run(const nnloop_scenario *scenario, const char *folder,
                           nnloop_error *error) {
    return nnl_api_make(sizeof(nnloop_results), run, &(running){scenario, folder, nullptr}, error);
}

const char *nnloop_results_json(const nnloop_results *results) {
    return results->text;
}

double nnloop_results_number(const nnloop_results *results, const char *path) {
    const json_t *json = results->json;
    while (*path) {
        const size_t length = strcspn(path, ".");
        json = json_object_getn(json, path, length);
        path += length + (path[length] == '.');
    }
    return json_is_number(json) ? json_number_value(json) : NAN;
}

bool nnloop_results_pass(const nnloop_results *results) {
    return results->passes;
}
