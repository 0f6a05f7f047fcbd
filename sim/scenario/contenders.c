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

static nnl_status name_contenders(nnl_scenario *scenario, nnl_arena *arena, nnl_error *err) {
    const nnl_node *map = scenario->keys.controllers;
    scenario->shelf = (nnl_shelf){.arena = arena};
    const bool is_named =
        map->kind == NNL_MAP && !nnl_node_is(nnl_node_get(map, "type"), NNL_SCALAR);
    for (size_t i = 0; is_named && map->count <= MOST_CONTROLLERS && i < map->count; i++) {
        const nnl_entry *entry = &map->entries[i];
        if (nnl_node_is_null(entry->value)) {
            continue;
        }
        NNL_TRY(check_name(scenario, entry, err));
        NNL_PUSH(arena, nnl_contender, scenario->contenders, scenario->n_contenders)->name =
            entry->key;
    }
    if (scenario->n_contenders == 0) {
        return NNL_FAIL(err, map->at,
                        "controllers takes from 1 to %d of them by name, as in {mine: {type: pid}}",
                        MOST_CONTROLLERS);
    }
    return NNL_OK;
}

static nnl_status design(nnl_scenario *scenario, nnl_contender *contender, nnl_arena *arena,
                         nnl_error *err) {
    nnl_rig rig = nnl_scenario_rig(scenario);
    rig.shelf = &scenario->shelf;
    return nnl_controller_design(nnl_scenario_settings_of(scenario, contender->name), &rig,
                                 &contender->design, arena, err);
}

nnl_status nnl_scenario_design(nnl_scenario *scenario, nnl_arena *arena, nnl_error *err) {
    NNL_TRY(name_contenders(scenario, arena, err));
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        NNL_TRY(design(scenario, &scenario->contenders[i], arena, err));
    }
    return NNL_OK;
}

nnl_status nnl_scenario_design_one(nnl_scenario *scenario, const char *name, nnl_where at,
                                   size_t *index, nnl_arena *arena, nnl_error *err) {
    NNL_TRY(name_contenders(scenario, arena, err));
    NNL_TRY(nnl_scenario_find(scenario, name, at, index, arena, err));
    return design(scenario, &scenario->contenders[*index], arena, err);
}

nnl_status nnl_scenario_find(const nnl_scenario *scenario, const char *name, nnl_where at,
                             size_t *index, nnl_arena *arena, nnl_error *err) {
    const nnl_names names = NNL_NAMES(scenario->contenders, scenario->n_contenders);
    *index = name ? nnl_find_name(names, name) : 0;
    if (!name && names.count > 1) {
        const char *all = nullptr;
        for (size_t i = 0; i < names.count; i++) {
            all = nnl_join(arena, all, ", ", nnl_name_at(names, i));
        }
        return NNL_FAIL(err, at, "the scenario has several controllers; name one of %s", all);
    }
    return *index != NNL_NONE ? NNL_OK : NNL_FAIL_UNKNOWN(err, at, "controller", name, names);
}

const nnl_node *nnl_scenario_settings_of(const nnl_scenario *scenario, const char *name) {
    const nnl_node *map = scenario->keys.controllers;
    const size_t index = nnl_find_name(NNL_NAMES(map->entries, map->count), name);
    return index != NNL_NONE ? map->entries[index].value : nullptr;
}

/* Equal pointers mean equal settings. */
static bool differs_in_controllers_alone(const nnl_scenario *a, const nnl_scenario *b) {
    bool same = a->root->count == b->root->count;
    for (size_t i = 0; same && i < a->root->count; i++) {
        const nnl_node *value = a->root->entries[i].value;
        same = value == b->root->entries[i].value || value == a->keys.controllers;
    }
    return same;
}

nnl_status nnl_scenario_redesign(nnl_scenario *scenario, const nnl_scenario *base, size_t contender,
                                 nnl_arena *arena, nnl_error *err) {
    const bool has_same_rig = differs_in_controllers_alone(scenario, base);
    nnl_rig rig = nnl_scenario_rig(scenario);
    scenario->shelf = (nnl_shelf){.arena = arena, .earlier = has_same_rig ? &base->shelf : nullptr};
    rig.shelf = &scenario->shelf;
    scenario->n_contenders = base->n_contenders;
    scenario->contenders = NNL_COPY(arena, nnl_contender, base->contenders, base->n_contenders);
    for (size_t i = 0; i < base->n_contenders; i++) {
        nnl_contender *own = &scenario->contenders[i];
        const nnl_node *settings = nnl_scenario_settings_of(scenario, own->name);
        if (!settings || scenario->keys.controllers->count != base->keys.controllers->count) {
            return NNL_FAIL(
                err, scenario->keys.controllers->at,
                "every run must have the same controllers; use separate scenarios for others");
        }
        const bool stays = has_same_rig && own->design.n_parts == 0 &&
                           settings == nnl_scenario_settings_of(base, own->name);
        if (stays || (contender != NNL_NONE && contender != i)) {
            continue;
        }
        own->design = (nnl_controller){};
        const nnl_status status = nnl_controller_design(settings, &rig, &own->design, arena, err);
        if (status == NNL_NO_MEMORY) {
            return status;
        }
        own->refusal = status == NNL_OK ? nullptr : NNL_COPY(arena, nnl_error, err, 1);
    }
    return NNL_OK;
}
