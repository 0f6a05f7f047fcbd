/* jansson's objects in an arena. */
#ifndef NNL_CORE_JSON_H
#define NNL_CORE_JSON_H

#include "core/arena.h"
#include <jansson.h>

/* Takes over a reference. nullptr counts as running out of memory. */
json_t *nnl_json_own(nnl_arena *arena, json_t *json) NNL_NEVER_NULL;

/* With the flags of json_dumps(). */
const char *nnl_json_text(const json_t *json, size_t flags, nnl_arena *arena);

#endif
