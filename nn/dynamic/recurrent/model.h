/* A recurrent network as a dynamic model. Its state is the delayed inputs, and then the network's
 * past values. */
#ifndef NNL_NN_DYNAMIC_RECURRENT_MODEL_H
#define NNL_NN_DYNAMIC_RECURRENT_MODEL_H

#include "nn/dynamic/narx/lagged.h"

typedef struct {
    nnl_lags delays; /* with na 0 and nb 1: the network reads each u(k-nk) */
    nnl_network network;
    /* Variances over that of a measurement: of the first state, and of its change in a step. */
    double doubt, drift;
} nnl_recurrent_model;

extern const nnl_dynamic_type nnl_dynamic_recurrent;

/* `blank` as a model whose `self` is a copy of the one given. */
nnl_dynamic nnl_recurrent_dynamic(const nnl_dynamic *blank, const nnl_recurrent_model *self,
                                  nnl_arena *arena);

void nnl_recurrent_model_step(const nnl_dynamic *model, const double *x, const double *u, double *y,
                              double *next, double *work);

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
