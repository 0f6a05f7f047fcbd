#include "core/json.h"

#include <stdlib.h>

static void release_json(void *json) {
    json_decref(json);
}

json_t *nnl_json_own(nnl_arena *arena, json_t *json) {
    return nnl_own(arena, json, release_json);
}

const char *nnl_json_text(const json_t *json, size_t flags, nnl_arena *arena) {
    return nnl_own(arena, json_dumps(json, flags), free);
}
