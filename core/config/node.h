/* The tree of settings that a YAML file holds. Nodes never change: an edit makes a new root that
 * shares what it left alone, so equal pointers mean equal settings. */
#ifndef NNL_CORE_CONFIG_NODE_H
#define NNL_CORE_CONFIG_NODE_H

#include "core/arena.h"
#include "core/names.h"

typedef enum { NNL_EMPTY, NNL_SCALAR, NNL_LIST, NNL_MAP } nnl_node_kind;

typedef struct nnl_node nnl_node;

typedef struct {
    const char *key; /* nullptr in a list */
    nnl_where at;
    const nnl_node *value;
} nnl_entry;

struct nnl_node {
    nnl_node_kind kind;
    nnl_where at;     /* of a scalar, its first character */
    const char *text; /* of a scalar */
    nnl_entry *entries;
    size_t count;
};

const nnl_node *nnl_node_scalar(const char *text, nnl_where at, nnl_arena *arena);

/* A scalar that reads back to the same bits. */
const nnl_node *nnl_node_number(double value, nnl_where at, nnl_arena *arena);

/* A value written as null, which drops an entry that `extends` brought; not one that is left blank.
 */
static inline bool nnl_node_is_null(const nnl_node *node) {
    return node->kind == NNL_EMPTY && node->text && *node->text;
}

static inline bool nnl_node_is(const nnl_node *node, nnl_node_kind kind) {
    return node && node->kind == kind;
}

/* The value under one of nnloop's own keys; nullptr if it is missing or empty, or `map` is no map.
 */
const nnl_node *nnl_node_get(const nnl_node *map, const char *key);

/* Where that value is, or else where the map is. */
nnl_where nnl_node_where(const nnl_node *map, const char *key);

/* A list's items. Any other node counts as a list of one, and nullptr as a list of none. */
size_t nnl_node_length(const nnl_node *node);
const nnl_node *nnl_node_item(const nnl_node *node, size_t index);

/* A lone word, as in `plant: arm`, is short for {type: arm}. Any other node stays as it is. */
const nnl_node *nnl_node_spelled_out(const nnl_node *node, nnl_arena *arena);

/* Maps merge, while lists and maps of another `type` replace. */
const nnl_node *nnl_node_merge(const nnl_node *base, const nnl_node *over, nnl_arena *arena);

/* Sets "a.b.0.c" or "a.b[0].c", making the maps on the way that are missing. */
nnl_status nnl_node_set(const nnl_node **root, const char *path, const nnl_node *value,
                        nnl_arena *arena, nnl_error *err);

#endif
