/* The files that a scenario names. */
#ifndef NNL_SIM_SCENARIO_FILES_H
#define NNL_SIM_SCENARIO_FILES_H

#include "core/config/node.h"
#include <stdint.h>

/* The same settings with those files' paths made absolute, so that they hold in any folder. */
const nnl_node *nnl_scenario_anchored(const nnl_node *root, nnl_arena *arena);

/* Changes with the settings, and with the contents of those files. */
uint64_t nnl_scenario_fingerprint(const nnl_node *root, nnl_arena *arena);

#endif
