#include "nn/dynamic/registry.h"

static const nnl_type_info *const types[] = {NNL_DYNAMIC_TYPES(NNL_DYNAMIC_LIST)};

const nnl_registry nnl_dynamic_registry = {"model", types, NNL_COUNT(types), nnl_only_type};
