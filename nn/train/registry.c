#include "nn/train/trainer.h"

/* clang-format off */
#define TRAINER_TYPES(X) \
    X(lm) \
    X(gd) X(sgd) X(momentum) X(adaptive) X(adaptive_momentum) X(falling) \
    X(rprop) X(cg) X(bfgs) X(lbfgs) X(adam) X(genetic) X(swarm)
/* clang-format on */

#define DECLARE(name) extern const nnl_trainer_type nnl_trainer_##name;
#define LIST(name) &nnl_trainer_##name.info,

TRAINER_TYPES(DECLARE)
static const nnl_type_info *const types[] = {TRAINER_TYPES(LIST)};

const nnl_registry nnl_trainer_registry = {"trainer", types, NNL_COUNT(types), nnl_only_type};
