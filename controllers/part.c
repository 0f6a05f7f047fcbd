#include "controllers/part.h"

#include "controllers/observer.h"
#include "core/text.h"

enum { DEEPEST = 6, MOST_PARTS = 100 };

static bool is_being_designed(const nnl_design *task, const nnl_node *node) {
    return task && (task->node == node || is_being_designed(task->holder, node));
}

/* A word that names both means the scenario's controller, unless that is the one which asks. */
nnl_status nnl_part_settings(const nnl_design *task, const nnl_node *node,
                             const nnl_node **settings, nnl_error *err) {
    *settings = node;
    if (!nnl_node_is(node, NNL_SCALAR)) {
        return NNL_OK;
    }
    const nnl_names types = nnl_registry_names(&nnl_controller_registry, task->arena);
    const bool is_type = nnl_find_word(types, node->text) != NNL_NONE;
    const nnl_node *all = task->rig->controllers;
    const nnl_names names = all ? NNL_NAMES(all->entries, all->count) : (nnl_names){0};
    const size_t index = nnl_find_name(names, node->text);
    if (!all || index == NNL_NONE || all->entries[index].value->kind == NNL_EMPTY) {
        const char **known = NNL_NEW(task->arena, const char *, names.count + types.count);
        for (size_t i = 0; i < names.count + types.count; i++) {
            known[i] = i >= names.count ? nnl_name_at(types, i - names.count)
                       : i != index     ? nnl_name_at(names, i)
                                        : nullptr;
        }
        return is_type ? NNL_OK
                       : NNL_FAIL_UNKNOWN(err, node->at, "controller", node->text,
                                          NNL_NAMES(known, names.count + types.count));
    }
    if (!is_being_designed(task, all->entries[index].value)) {
        *settings = all->entries[index].value;
    } else if (!is_type) {
        return NNL_FAIL(err, node->at,
                        "'%s' would be a part of itself; name another controller, or give one "
                        "here, as in {type: pid}",
                        node->text);
    }
    return NNL_OK;
}

static nnl_status check_size(const nnl_design *task, nnl_where at, nnl_error *err) {
    size_t depth = 1;
    for (; task->holder; task = task->holder) {
        depth++;
    }
    if (depth > DEEPEST || ++task->made->n_parts > MOST_PARTS) {
        return NNL_FAIL(err, at,
                        "a controller may have at most %d parts, nested %d deep, and none may "
                        "contain itself",
                        MOST_PARTS, DEEPEST);
    }
    return NNL_OK;
}

/* The path from `node` to the settings that this word gives the type of, or nullptr. */
static const char *path_to(const nnl_node *node, const nnl_node *type, nnl_arena *arena) {
    for (size_t i = 0; node->kind == NNL_MAP && i < node->count; i++) {
        const nnl_entry *entry = &node->entries[i];
        if (entry->value == type || nnl_node_get(entry->value, "type") == type) {
            return entry->key;
        }
        const char *rest = path_to(entry->value, type, arena);
        if (rest) {
            return nnl_format(arena, "%s.%s", entry->key, rest);
        }
    }
    return nullptr;
}

/* Only a part that is written within its holder's settings can be tuned through them. */
static void pass_on_offers(const nnl_design *task, const nnl_design *inner) {
    const nnl_node *type =
        inner->node->kind == NNL_MAP ? nnl_node_get(inner->node, "type") : inner->node;
    const char *path = path_to(task->node, type, task->arena);
    for (size_t i = 0; path && i < inner->made->n_offers; i++) {
        nnl_offer offer = inner->made->offers[i];
        offer.path = nnl_format(task->arena, "%s.%s", path, offer.path);
        *NNL_PUSH(task->arena, nnl_offer, task->made->offers, task->made->n_offers) = offer;
    }
}

nnl_status nnl_part_design_inner(const nnl_design *task, const nnl_node *node, const nnl_rig *rig,
                                 nnl_controller *made, nnl_error *err) {
    NNL_TRY(check_size(task, node->at, err));
    NNL_TRY(nnl_part_settings(task, node, &node, err));
    const nnl_design inner = {rig, rig->plant->layout, node, made, task->arena, task};
    NNL_TRY(nnl_design_law(&inner, err));
    pass_on_offers(task, &inner);
    return NNL_OK;
}

nnl_status nnl_part_design(const nnl_design *task, const nnl_node *node, nnl_controller *made,
                           nnl_error *err) {
    NNL_TRY(nnl_part_design_inner(task, node, task->rig, made, err));
    return nnl_observer_add(&(nnl_design){task->rig, task->layout, node, made, task->arena, task},
                            err);
}

const nnl_node *nnl_part_of_type(const nnl_design *task, const char *type) {
    return nnl_node_spelled_out(nnl_node_scalar(type, task->node->at, task->arena), task->arena);
}

size_t nnl_design_reserve(const nnl_design *task, size_t bytes) {
    const size_t unit = _Alignof(max_align_t);
    const size_t at = (task->made->memory_size + unit - 1) / unit * unit;
    task->made->memory_size = at + bytes;
    return at;
}

static void inherit(const nnl_design *task, const char *name, const nnl_controller *inner) {
    nnl_controller *made = task->made;
    const size_t rows = inner->n_references > 0 ? inner->n_references : inner->takes_reference;
    made->n_references = rows > made->n_references ? rows : made->n_references;
    made->identified = made->identified ? made->identified : inner->identified;
    made->rules = made->rules ? made->rules : inner->rules;
    made->uses_plant_model |= inner->uses_plant_model;
    made->has_feedforward |= inner->has_feedforward;
    made->learns |= inner->learns;
    made->is_random |= inner->is_random;
    for (size_t i = 0; i < inner->n_signals; i++) {
        nnl_design_signal(task, nnl_format(task->arena, "%s_%s", name, inner->signals[i].name),
                          inner->signals[i].unit);
    }
    for (size_t i = 0; i < inner->n_notes; i++) {
        nnl_design_note(task, nnl_format(task->arena, "%s: %s", name, inner->notes[i]));
    }
    for (size_t i = 0; i < inner->n_curves; i++) {
        nnl_learning_curve curve = inner->curves[i];
        curve.name = nnl_format(task->arena, "%s_%s", name, curve.name);
        nnl_design_curve(task, curve);
    }
}

nnl_part nnl_part_hold(const nnl_design *task, const char *name, const nnl_controller *inner) {
    size_t *slots = NNL_NEW(task->arena, size_t, inner->n_reads);
    for (size_t i = 0; i < inner->n_reads; i++) {
        slots[i] = nnl_design_read(task, inner->reads[i]);
    }
    nnl_part part = {
        .law = inner->law,
        .constants = inner->constants,
        .n_measured = inner->n_reads,
        .n_signals = inner->n_signals,
        .takes_reference = inner->takes_reference,
        .slots = slots,
    };
    part.measured_at = nnl_design_reserve(task, inner->n_reads * sizeof(nnl_real));
    part.memory_at = nnl_design_reserve(task, inner->memory_size);
    inherit(task, name, inner);
    nnl_design_adopts(task, name, inner, part.memory_at);
    return part;
}

nnl_status nnl_part_add(const nnl_design *task, const char *name, const nnl_node *node,
                        const char *fallback, nnl_part *part, nnl_error *err) {
    nnl_controller inner;
    NNL_TRY(nnl_part_design_inner(task, node ? node : nnl_part_of_type(task, fallback), task->rig,
                                  &inner, err));
    *part = nnl_part_hold(task, name, &inner);
    return NNL_OK;
}
