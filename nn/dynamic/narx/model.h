/* The model that the types arx, narx and narma_l2 share. */
#ifndef NNL_NN_DYNAMIC_NARX_MODEL_H
#define NNL_NN_DYNAMIC_NARX_MODEL_H

#include "nn/dynamic/narx/lagged.h"
#include "nn/kernel/narx.h"

typedef struct {
    nnl_narx narx;
    nnl_network network; /* if narx.n_seen is above 0 */
} nnl_narx_model;

extern const nnl_dynamic_type nnl_dynamic_arx, nnl_dynamic_narx, nnl_dynamic_narma_l2;

/* `blank` as a model of this type, whose `self` is a copy of the one given. */
nnl_dynamic nnl_narx_dynamic(const nnl_dynamic *blank, const nnl_dynamic_type *type,
                             const nnl_narx_model *self, nnl_arena *arena);

const char *nnl_narx_describe(const nnl_dynamic *model, nnl_arena *arena);
json_t *nnl_narx_save(const nnl_dynamic *model);
nnl_status nnl_narx_load(nnl_dynamic *model, json_t *json, nnl_where at, nnl_arena *arena,
                         nnl_error *err);

#define NNL_NARX_FUNCTIONS                                                    \
    .step = nnl_narx_step, .estimate = nnl_lagged_estimate,                   \
    .predict_ahead = nnl_lagged_predict_ahead, .describe = nnl_narx_describe, \
    .save = nnl_narx_save, .load = nnl_narx_load

#endif
