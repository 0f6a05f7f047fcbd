/* An on-line identifier's network, with its weights frozen. */
#ifndef NNL_NN_DYNAMIC_ONLINE_MODEL_H
#define NNL_NN_DYNAMIC_ONLINE_MODEL_H

#include "nn/dynamic/narx/lagged.h"
#include "nn/kernel/online.h"

enum { NNL_ONLINE_MOST_NA = 8, NNL_ONLINE_MOST_NB = 40 };

extern const nnl_dynamic_type nnl_dynamic_online;

/* `blank` as a model whose `self` is a copy of the one given. */
nnl_dynamic nnl_online_dynamic(const nnl_dynamic *blank, const nnl_online_model *self,
                               nnl_arena *arena);

const char *nnl_online_describe(const nnl_dynamic *model, nnl_arena *arena);
json_t *nnl_online_save(const nnl_dynamic *model);
nnl_status nnl_online_load(nnl_dynamic *model, json_t *json, nnl_where at, nnl_arena *arena,
                           nnl_error *err);

#endif
