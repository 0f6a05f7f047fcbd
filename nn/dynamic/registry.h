/* The types of dynamic model, as a list that a wider registry can extend. */
#ifndef NNL_NN_DYNAMIC_REGISTRY_H
#define NNL_NN_DYNAMIC_REGISTRY_H

#include "nn/dynamic/dynamic.h"

/* clang-format off */
#define NNL_DYNAMIC_TYPES(X) \
    X(neural) X(state_space) \
    X(arx) X(narx) X(narma_l2) X(recurrent) X(online) \
    /* end */
/* clang-format on */

#define NNL_DYNAMIC_DECLARE(name) extern const nnl_dynamic_type nnl_dynamic_##name;
#define NNL_DYNAMIC_LIST(name) &nnl_dynamic_##name.info,

NNL_DYNAMIC_TYPES(NNL_DYNAMIC_DECLARE)

#endif
