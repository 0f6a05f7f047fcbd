#include "core/config/load.h"

#include "core/config/yaml.h"
#include "core/file.h"
#include "core/text.h"
#include <string.h>

enum { MOST_MEGABYTES = 16, MOST_EXTENDS = 16 };

static nnl_status parse(nnl_bytes bytes, const char *path, int depth, const nnl_node **root,
                        nnl_arena *arena, nnl_error *err);

static nnl_status load(const char *path, nnl_where named_at, int depth, const nnl_node **root,
                       nnl_arena *arena, nnl_error *err) {
    nnl_bytes bytes;
    nnl_error cause;
    if (nnl_file_read(path, MOST_MEGABYTES, &bytes, arena, &cause) != NNL_OK) {
        return NNL_FAIL(err, named_at, "%s", cause.message);
    }
    return parse(bytes, path, depth, root, arena, err);
}

static nnl_status parse(nnl_bytes bytes, const char *path, int depth, const nnl_node **root,
                        nnl_arena *arena, nnl_error *err) {
    NNL_TRY(nnl_yaml_parse(bytes.data, bytes.size, (nnl_where){path, 1, 1}, root, arena, err));
    if ((*root)->kind != NNL_MAP) {
        return NNL_FAIL(err, (*root)->at,
                        "expected lines of 'key: value'; 'nnloop new' prints an example");
    }
    const nnl_node *extends = nnl_node_get(*root, "extends");
    if (!extends) {
        return NNL_OK;
    }
    if (extends->kind != NNL_SCALAR) {
        return NNL_FAIL(err, extends->at, "extends takes the name of one file");
    }
    if (depth == MOST_EXTENDS) {
        return NNL_FAIL(err, extends->at,
                        "extends goes more than %d files deep; do the files form a circle?",
                        MOST_EXTENDS);
    }
    const nnl_node *base = nullptr;
    NNL_TRY(load(nnl_path_from(extends->at, extends->text, arena), extends->at, depth + 1, &base,
                 arena, err));
    const nnl_node *self = *root;
    const char *key =
        self->entries[nnl_find_word(NNL_NAMES(self->entries, self->count), "extends")].key;
    NNL_TRY(nnl_node_set(&self, key, NNL_NEW(arena, nnl_node, 1), arena, err));
    *root = nnl_node_merge(base, self, arena);
    return NNL_OK;
}

nnl_status nnl_config_load(const char *path, const nnl_node **root, nnl_arena *arena,
                           nnl_error *err) {
    return load(path, NNL_NOWHERE, 0, root, arena, err);
}

nnl_status nnl_config_parse(const char *text, const char *name, const nnl_node **root,
                            nnl_arena *arena, nnl_error *err) {
    return parse((nnl_bytes){nnl_format(arena, "%s", text), strlen(text)}, name, 0, root, arena,
                 err);
}

nnl_status nnl_config_override(const nnl_node **root, const char *assignment, nnl_arena *arena,
                               nnl_error *err) {
    const nnl_where at = NNL_IN_FILE(nnl_format(arena, "--set %.200s", assignment));
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return NNL_FAIL(err, at, "expected path=value, such as plant.params.m=0.2");
    }
    const nnl_node *value = nullptr;
    NNL_TRY(nnl_yaml_parse(equals + 1, strlen(equals + 1), at, &value, arena, err));
    const char *path = nnl_substring(arena, assignment, (size_t)(equals - assignment));
    return nnl_node_set(root, path, value, arena, err);
}
