/* The model that the type `recurrent` makes. */
#ifndef NNL_NN_DYNAMIC_RECURRENT_MODEL_H
#define NNL_NN_DYNAMIC_RECURRENT_MODEL_H

#include "nn/dynamic/narx/lagged.h"
#include "nn/kernel/recurrent_model.h"

typedef struct {
    nnl_recurrent_model kernel; /* its shape and weights follow from the network */
    nnl_network network;
} nnl_recurrent_fit;

extern const nnl_dynamic_type nnl_dynamic_recurrent;

/* `blank` as a model whose `self` is a copy of the one given. */
nnl_dynamic nnl_recurrent_dynamic(const nnl_dynamic *blank, const nnl_recurrent_fit *self,
                                  nnl_arena *arena);

/* Both run an extended Kalman filter over the rows; only the second lets the state drift. */
void nnl_recurrent_model_estimate(const nnl_dynamic *model, const nnl_dataset *records,
                                  size_t first, size_t count, double *x, double *work);
void nnl_recurrent_model_predict_ahead(const nnl_dynamic *model, const nnl_dataset *records,
                                       nnl_stretch stretch, double *const *y, double *work);

const char *nnl_recurrent_model_describe(const nnl_dynamic *model, nnl_arena *arena);
json_t *nnl_recurrent_model_save(const nnl_dynamic *model);
nnl_status nnl_recurrent_model_load(nnl_dynamic *model, json_t *json, nnl_where at,
                                    nnl_arena *arena, nnl_error *err);

#endif
