#include "nn/dynamic/dynamic.h"

/* clang-format off */
#define MODEL_TYPES(X) \
    X(neural) X(state_space) \
    X(arx) \
    /* end */
/* clang-format on */

#define DECLARE(name) extern const nnl_dynamic_type nnl_dynamic_##name;
#define LIST(name) &nnl_dynamic_##name.info,

MODEL_TYPES(DECLARE)
static const nnl_type_info *const types[] = {MODEL_TYPES(LIST)};

const nnl_registry nnl_dynamic_registry = {"model", types, NNL_COUNT(types), nnl_only_type};
