/* Writing a tree of settings as YAML. */
#ifndef NNL_CORE_CONFIG_EMIT_H
#define NNL_CORE_CONFIG_EMIT_H

#include "core/config/node.h"

/* As the text of a file, or with `on_one_line`, as a value for a table's cell. */
const char *nnl_yaml_text(const nnl_node *node, bool on_one_line, nnl_arena *arena);

#endif
