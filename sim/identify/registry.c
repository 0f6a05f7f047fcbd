#include "sim/identify/registry.h"

#include "nn/dynamic/registry.h"
#include "sim/identify/grey_box/model.h"

static const nnl_type_info *const types[] = {&nnl_dynamic_grey_box.info,
                                             NNL_DYNAMIC_TYPES(NNL_DYNAMIC_LIST)};

const nnl_registry nnl_model_registry = {"model", types, NNL_COUNT(types), nnl_only_type};
