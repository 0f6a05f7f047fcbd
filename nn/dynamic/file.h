/* A dynamic model's model.json. */
#ifndef NNL_NN_DYNAMIC_FILE_H
#define NNL_NN_DYNAMIC_FILE_H

#include "nn/dynamic/dynamic.h"
#include "nn/model/stored.h"

/* It loads to the same bits. */
const char *nnl_dynamic_text(const nnl_dynamic *model, nnl_arena *arena);

/* Refuses a file that is damaged, from a later version, or of a type that `registry` lacks. */
nnl_status nnl_dynamic_load(const char *path, const nnl_registry *registry, nnl_dynamic *model,
                            nnl_arena *arena, nnl_error *err);

/* The same, from what nnl_load_file() has read. */
nnl_status nnl_dynamic_restore(const nnl_loader *loader, json_t *json, const nnl_registry *registry,
                               nnl_dynamic *model);

#endif
