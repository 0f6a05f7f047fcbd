/* --plugin FILE.so, the only way by which the command loads code. */
#ifndef NNL_CLI_PLUGIN_H
#define NNL_CLI_PLUGIN_H

#include "core/arena.h"

/* Loads those that the words name before any "--", and takes them out of the words. */
nnl_status load_plugins(int *count, char **words, nnl_arena *arena, nnl_error *err);

#endif
