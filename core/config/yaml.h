/* Reading YAML into a tree of settings. */
#ifndef NNL_CORE_CONFIG_YAML_H
#define NNL_CORE_CONFIG_YAML_H

#include "core/config/node.h"

/* `origin` names the text in messages. With line 0, as for an option, they give no position. */
nnl_status nnl_yaml_parse(const char *text, size_t size, nnl_where origin, const nnl_node **root,
                          nnl_arena *arena, nnl_error *err);

#endif
