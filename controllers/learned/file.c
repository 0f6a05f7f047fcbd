#include "controllers/learned/file.h"

#include "controllers/step/preset.h"
#include "core/file.h"
#include "core/text.h"
#include "nn/model/stored.h"
#include <string.h>

static constexpr double SCALE_SLACK = 1e-6; /* another CPU may round a design differently */

const char *nnl_learned_text(const nnl_controller *controller, const void *memory,
                             nnl_arena *arena) {
    const nnl_learning *learning = &controller->learning;
    json_t *sets = nnl_json_own(arena, json_object());
    bool has_learned = false;
    for (size_t i = 0; i < learning->n_sets; i++) {
        const nnl_learned *set = &learning->sets[i];
        const nnl_real *values =
            set->kind == NNL_ON_LINE ? nnl_reals_in(memory, set->offset) : set->values;
        if (!nnl_all_finite(set->count, values)) {
            return nullptr;
        }
        json_object_set_new(sets, set->name, nnl_stored_numbers(values, set->count));
        has_learned |= set->kind != NNL_SCALES;
    }
    return has_learned ? nnl_stored_text(NNL_LEARNED_NUMBERS,
                                         json_pack("{s:s, s:O}", "type",
                                                   controller->type->info.name, "sets", sets),
                                         arena)
                       : nullptr;
}

nnl_status nnl_learned_open(const nnl_design *task, nnl_error *err) {
    nnl_controller *made = task->made;
    const nnl_where at = nnl_node_where(task->node, "load");
    if (!made->keys.load) {
        return NNL_OK;
    }
    const nnl_loader loader = {NNL_IN_FILE(nnl_path_from(at, made->keys.load, task->arena)),
                               task->arena, err};
    nnl_model_kind kind = NNL_LEARNED_NUMBERS;
    json_t *json = nullptr;
    NNL_TRY(nnl_load_file(&loader, &json, &kind));
    const char *type = json_string_value(json_object_get(json, "type"));
    made->learning.loaded = json_object_get(json, "sets");
    if (!type || !json_is_object(made->learning.loaded)) {
        return NNL_FAIL_DAMAGED(&loader, "it lacks a type or its numbers");
    }
    return strcmp(type, made->type->info.name) == 0
               ? NNL_OK
               : NNL_FAIL(err, at, "this file is from a controller of the type %.60s, not %s", type,
                          made->type->info.name);
}

static bool are_alike(const double *a, const double *b, size_t count) {
    const double size = sqrt(nnl_dot(count, a, a));
    for (size_t i = 0; i < count; i++) {
        if (fabs(a[i] - b[i]) > SCALE_SLACK * (fabs(a[i]) + SCALE_SLACK * size)) {
            return false;
        }
    }
    return true;
}

static nnl_status load_sets(const nnl_design *task, nnl_preset *preset, nnl_error *err) {
    const nnl_learning *learning = &task->made->learning;
    const nnl_loader loader = {nnl_node_where(task->node, "load"), task->arena, err};
    nnl_preset_run *runs = nullptr;
    for (size_t i = 0; i < learning->n_sets; i++) {
        const nnl_learned *set = &learning->sets[i];
        double *stored = nullptr;
        if (nnl_load_numbers(&loader, learning->loaded, set->name, set->count, &stored) != NNL_OK ||
            (set->kind == NNL_SCALES && !are_alike(set->values, stored, set->count))) {
            return NNL_FAIL(
                err, loader.at,
                "this file's '%s' does not fit this design; keep the controller's keys, "
                "the plant, the sample time, the actuator, the sensor and the reference's "
                "range as they were when it was saved",
                set->name);
        }
        if (set->kind == NNL_ON_LINE) {
            *NNL_PUSH(task->arena, nnl_preset_run, runs, preset->n_runs) =
                (nnl_preset_run){set->offset, set->count, stored};
        } else if (set->kind == NNL_BEFOREHAND) {
            nnl_put(set->values, stored, set->count);
        }
    }
    preset->runs = runs;
    nnl_design_note(task, nnl_format(task->arena, "starts from what it learned before, in %s",
                                     task->made->keys.load));
    return json_object_size(learning->loaded) == learning->n_sets
               ? NNL_OK
               : NNL_FAIL(err, loader.at,
                          "this file holds more than this design learns; keep the "
                          "controller's keys as they were when it was saved");
}

static void wrap(nnl_controller *made, nnl_preset preset, nnl_arena *arena) {
    if (preset.is_frozen || preset.n_runs > 0) {
        preset.law = made->law;
        preset.constants = made->constants;
        made->law = &nnl_preset_law;
        made->constants = NNL_COPY(arena, nnl_preset, &preset, 1);
    }
}

nnl_controller nnl_learned_carry(const nnl_controller *controller, const void *memory,
                                 bool is_frozen, nnl_arena *arena) {
    nnl_controller made = *controller;
    nnl_preset_run *runs = nullptr;
    size_t n_runs = 0;
    for (size_t i = 0; memory && i < made.learning.n_sets; i++) {
        const nnl_learned *set = &made.learning.sets[i];
        if (set->kind == NNL_ON_LINE) {
            *NNL_PUSH(arena, nnl_preset_run, runs, n_runs) =
                (nnl_preset_run){set->offset, set->count, nnl_reals_in(memory, set->offset)};
        }
    }
    wrap(&made, (nnl_preset){.runs = runs, .n_runs = n_runs, .is_frozen = is_frozen && made.learns},
         arena);
    return made;
}

nnl_status nnl_learned_apply(const nnl_design *task, nnl_error *err) {
    nnl_controller *made = task->made;
    nnl_preset preset = {.is_frozen = made->keys.frozen && made->learns};
    if (made->learning.loaded) {
        NNL_TRY(load_sets(task, &preset, err));
    }
    if (preset.is_frozen) {
        nnl_design_note(task, "frozen");
    }
    wrap(made, preset, task->arena);
    return NNL_OK;
}
