/* Linear models of any order, from one subspace decomposition of the records. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_SUBSPACE_H
#define NNL_NN_DYNAMIC_STATE_SPACE_SUBSPACE_H

#include "core/system/linear.h"
#include "nn/data/dataset.h"

typedef struct {
    size_t n_inputs, n_outputs, horizon;
    nnl_matrix covariance; /* of (u, y) over twice the horizon, the oldest first */
    nnl_matrix states;     /* a row for each, the strongest first, against the past (u, y) */
} nnl_subspace;

/* It has no states if the records are too short for this horizon. */
nnl_subspace nnl_subspace_of(const nnl_dataset *records, const size_t *delays, size_t horizon,
                             nnl_arena *arena);

/* `order` is at most states.rows. */
nnl_linear nnl_subspace_model(const nnl_subspace *self, size_t order, nnl_arena *arena);

#endif
