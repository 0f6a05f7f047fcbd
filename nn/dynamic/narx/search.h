/* The best linear difference equation: orders by held-back free-run error, and coefficients by
 * least squares. */
#ifndef NNL_NN_DYNAMIC_NARX_SEARCH_H
#define NNL_NN_DYNAMIC_NARX_SEARCH_H

#include "nn/dynamic/narx/dead_time.h"
#include "nn/dynamic/narx/model.h"

typedef struct {
    nnl_identified identified; /* of the type arx; the first fold holds back the last rows */
    nnl_dead_times dead_times;
    bool is_unstable; /* no model that stays bounded comes near the data */
} nnl_arx_found;

nnl_status nnl_arx_search(const nnl_identification *task, const nnl_orders *given, bool has_offset,
                          nnl_arx_found *found, nnl_error *err);

/* Each input's nk for the `index`th of several nonlinear starts. A linear model may bend its dead
 * times to make up for what it lacks, so they take turns with those of the one-step fits, and none.
 */
const size_t *nnl_arx_dead_times(const nnl_arx_found *found, size_t index, nnl_arena *arena);

#endif
