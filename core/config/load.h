/* Loading a file of settings, with the files that it extends and the user's overrides. */
#ifndef NNL_CORE_CONFIG_LOAD_H
#define NNL_CORE_CONFIG_LOAD_H

#include "core/config/node.h"

/* The root is a map, in which `extends` has done its work and is empty. */
nnl_status nnl_config_load(const char *path, const nnl_node **root, nnl_arena *arena,
                           nnl_error *err);

/* The same from text, as if it were a file of this name. */
nnl_status nnl_config_parse(const char *text, const char *name, const nnl_node **root,
                            nnl_arena *arena, nnl_error *err);

/* Applies "path=value", where the value is YAML. */
nnl_status nnl_config_override(const nnl_node **root, const char *assignment, nnl_arena *arena,
                               nnl_error *err);

#endif
