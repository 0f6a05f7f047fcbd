/* The scenario's controllers: their names and their designs. */
#include "core/text.h"
#include "sim/scenario/scenario.h"
#include <string.h>

enum { MOST_CONTROLLERS = 200, LONGEST_NAME = 100 };

/* The name becomes a file's name. */
static bool is_safe_name(const char *name) {
    for (const char *c = name; *c; c++) {
        const bool is_word = nnl_is_letter(*c) || nnl_is_digit(*c) || *c == '_' || (*c & 0x80);
        if (!is_word && (c == name || !strchr("-+ ", *c))) {
            return false;
        }
    }
    return *name && strlen(name) <= LONGEST_NAME;
}

static nnl_status check_name(const nnl_scenario *self, const nnl_entry *entry, nnl_error *err) {
    if (!is_safe_name(entry->key)) {
        return NNL_FAIL(err, entry->at,
                        "'%.120s' cannot name a controller, as it also names a file; use up to %d "
                        "letters, digits, _ and -",
                        entry->key, LONGEST_NAME);
    }
    for (size_t i = 0; i < self->n_contenders; i++) {
        if (nnl_same_word(self->contenders[i].name, entry->key)) {
            return NNL_FAIL(err, entry->at,
                            "'%s' and '%s' would share a file on some systems; rename one",
                            self->contenders[i].name, entry->key);
        }
    }
    return NNL_OK;
}

nnl_rig nnl_scenario_rig(const nnl_scenario *scenario) {
    return (nnl_rig){
        .plant = &scenario->nominal,
        .sample_time = scenario->clock.period,
        .duration = nnl_clock_end(&scenario->clock),
        .seed = scenario->keys.seed,
        .initial = scenario->initial,
        .actuators = scenario->actuators,
        .sensors = scenario->sensors,
        .limits = scenario->limits,
        .references = scenario->reference_info,
        .controllers = scenario->keys.controllers,
    };
}

nnl_status nnl_scenario_design(nnl_scenario *scenario, nnl_arena *arena, nnl_error *err) {
    const nnl_node *map = scenario->keys.controllers;
    nnl_rig rig = nnl_scenario_rig(scenario);
    rig.shelf = &(nnl_shelf){.arena = arena};
    const bool is_named =
        map->kind == NNL_MAP && !nnl_node_is(nnl_node_get(map, "type"), NNL_SCALAR);
    for (size_t i = 0; is_named && map->count <= MOST_CONTROLLERS && i < map->count; i++) {
        const nnl_entry *entry = &map->entries[i];
        if (entry->value->kind == NNL_EMPTY && entry->value->text && *entry->value->text) {
            continue; /* "name: null" drops one that `extends` brought */
        }
        NNL_TRY(check_name(scenario, entry, err));
        nnl_contender *added =
            NNL_PUSH(arena, nnl_contender, scenario->contenders, scenario->n_contenders);
        added->name = entry->key;
        NNL_TRY(nnl_controller_design(entry->value, &rig, &added->design, arena, err));
    }
    if (scenario->n_contenders == 0) {
        return NNL_FAIL(err, map->at,
                        "controllers takes from 1 to %d of them by name, as in {mine: {type: pid}}",
                        MOST_CONTROLLERS);
    }
    return NNL_OK;
}
