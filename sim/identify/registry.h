/* Every type of dynamic model: those of nn/, and those that need a plant. */
#ifndef NNL_SIM_IDENTIFY_REGISTRY_H
#define NNL_SIM_IDENTIFY_REGISTRY_H

#include "core/config/param.h"

extern const nnl_registry nnl_model_registry;

#endif
