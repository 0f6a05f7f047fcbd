#include "core/config/node.h"

#include "core/text.h"
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 1000 };

const nnl_node *nnl_node_scalar(const char *text, nnl_where at, nnl_arena *arena) {
    const nnl_node node = {.kind = NNL_SCALAR, .at = at, .text = text};
    return NNL_COPY(arena, nnl_node, &node, 1);
}

const nnl_node *nnl_node_number(double value, nnl_where at, nnl_arena *arena) {
    return nnl_node_scalar(nnl_format_exact(arena, value), at, arena);
}

const nnl_node *nnl_node_get(const nnl_node *map, const char *key) {
    if (!nnl_node_is(map, NNL_MAP)) {
        return nullptr;
    }
    const size_t index = nnl_find_word(NNL_NAMES(map->entries, map->count), key);
    if (index == NNL_NONE || map->entries[index].value->kind == NNL_EMPTY) {
        return nullptr;
    }
    return map->entries[index].value;
}

nnl_where nnl_node_where(const nnl_node *map, const char *key) {
    const nnl_node *value = nnl_node_get(map, key);
    return value ? value->at : map ? map->at : NNL_NOWHERE;
}

size_t nnl_node_length(const nnl_node *node) {
    return !node ? 0 : node->kind == NNL_LIST ? node->count : 1;
}

const nnl_node *nnl_node_item(const nnl_node *node, size_t index) {
    return node->kind == NNL_LIST ? node->entries[index].value : node;
}

static nnl_node *copy_with_room(const nnl_node *node, size_t room, nnl_arena *arena) {
    nnl_node *copy = NNL_COPY(arena, nnl_node, node, 1);
    copy->entries = NNL_NEW(arena, nnl_entry, node->count + room);
    for (size_t i = 0; i < node->count; i++) {
        copy->entries[i] = node->entries[i];
    }
    return copy;
}

/* The map's entry for `key`; a new one, in room that the caller made, if it has none. */
static nnl_entry *entry_for(nnl_node *map, const char *key, nnl_where at) {
    const size_t index = nnl_find_name(NNL_NAMES(map->entries, map->count), key);
    if (index != NNL_NONE) {
        return &map->entries[index];
    }
    map->entries[map->count] = (nnl_entry){.key = key, .at = at};
    return &map->entries[map->count++];
}

const nnl_node *nnl_node_spelled_out(const nnl_node *node, nnl_arena *arena) {
    if (!nnl_node_is(node, NNL_SCALAR) || !nnl_is_letter(node->text[0]) ||
        strpbrk(node->text, " (*/+^")) {
        return node;
    }
    nnl_node *map = copy_with_room(&(nnl_node){.kind = NNL_MAP, .at = node->at}, 1, arena);
    entry_for(map, "type", node->at)->value = node;
    return map;
}

static bool changes_type(const nnl_node *base, const nnl_node *over) {
    const nnl_node *old_type = nnl_node_get(base, "type");
    const nnl_node *new_type = nnl_node_get(over, "type");
    return nnl_node_is(new_type, NNL_SCALAR) &&
           !(nnl_node_is(old_type, NNL_SCALAR) && nnl_same_word(old_type->text, new_type->text));
}

const nnl_node *nnl_node_merge(const nnl_node *base, const nnl_node *over, nnl_arena *arena) {
    base = nnl_node_spelled_out(base, arena);
    if (!nnl_node_is(base, NNL_MAP) || over->kind != NNL_MAP || changes_type(base, over)) {
        return over;
    }
    nnl_node *merged = copy_with_room(base, over->count, arena);
    merged->at = over->at;
    for (size_t i = 0; i < over->count; i++) {
        const nnl_entry *change = &over->entries[i];
        nnl_entry *entry = entry_for(merged, change->key, change->at);
        entry->at = change->at;
        entry->value = nnl_node_merge(entry->value, change->value, arena);
    }
    return merged;
}

static nnl_status set_below(const nnl_node **slot, const char *path, const nnl_node *value,
                            nnl_arena *arena, nnl_error *err) {
    path += strspn(path, ".[]");
    if (*path == '\0') {
        *slot = value;
        return NNL_OK;
    }
    const size_t length = strcspn(path, ".[]");
    const char *key = nnl_substring(arena, path, length);
    const nnl_node no_map = {.kind = NNL_MAP, .at = value->at};
    const nnl_node *parent =
        *slot && (*slot)->kind != NNL_EMPTY ? nnl_node_spelled_out(*slot, arena) : &no_map;
    if (parent->kind == NNL_SCALAR) {
        return NNL_FAIL(err, value->at,
                        "cannot set '%s' inside the single value '%.40s'; set that value whole",
                        key, parent->text);
    }
    nnl_node *copy = copy_with_room(parent, 1, arena);
    *slot = copy;
    if (copy->kind == NNL_MAP) {
        return set_below(&entry_for(copy, key, value->at)->value, path + length, value, arena, err);
    }
    const size_t index = strspn(key, "0123456789") == length ? strtoul(key, nullptr, 10) : NNL_NONE;
    if (index >= copy->count) {
        return NNL_FAIL(err, value->at, "'%s' is no item of a list of %zu; items count from 0", key,
                        copy->count);
    }
    return set_below(&copy->entries[index].value, path + length, value, arena, err);
}

nnl_status nnl_node_set(const nnl_node **root, const char *path, const nnl_node *value,
                        nnl_arena *arena, nnl_error *err) {
    if (path[strspn(path, ".[]")] == '\0' || strlen(path) > LONGEST_PATH) {
        return NNL_FAIL(err, value->at, "expected the path of a setting, such as plant.params.m");
    }
    return set_below(root, path, value, arena, err);
}
