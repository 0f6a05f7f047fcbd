#include "nn/networks/network.h"

/* clang-format off */
#define NETWORK_TYPES(X) \
    X(mlp) X(cascade) \
    X(rbf) X(anfis) \
    X(perceptron) X(adaline) X(hebb) X(oja) X(competitive) X(lvq) X(som) \
    X(elman) X(diagonal) X(jordan) X(fully_recurrent)
/* clang-format on */

#define DECLARE(name) extern const nnl_network_type nnl_network_##name;
#define LIST(name) &nnl_network_##name.info,

NETWORK_TYPES(DECLARE)
static const nnl_type_info *const types[] = {NETWORK_TYPES(LIST)};

const nnl_registry nnl_network_registry = {"network", types, NNL_COUNT(types), nnl_only_type};
