/* Each input's nk, from one-step fits. */
#ifndef NNL_NN_DYNAMIC_NARX_DEAD_TIME_H
#define NNL_NN_DYNAMIC_NARX_DEAD_TIME_H

#include "nn/dynamic/narx/regression.h"

typedef struct {
    size_t *found;
    size_t *delayed; /* the same, but at least 1 */
    /* The least that the data allows: 0, or 1 for an input that seems to react to the outputs. Its
     * u(k) would explain y(k) by inverting the controller. */
    size_t *least;
} nnl_dead_times;

/* The moments' widest lags have nk = 0 and bound the search. A given nk stays as it is. */
nnl_dead_times nnl_dead_times_find(const nnl_dynamic *model, const nnl_lag_moments *moments,
                                   const nnl_orders *given, nnl_arena *arena);

#endif
