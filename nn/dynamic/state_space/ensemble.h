/* The model that `neural` and `state_space` make. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_ENSEMBLE_H
#define NNL_NN_DYNAMIC_STATE_SPACE_ENSEMBLE_H

#include "nn/dynamic/dynamic.h"
#include "nn/dynamic/state_space/member.h"

enum { NNL_MOST_MEMBERS = 64, NNL_MOST_ORDER = 40, NNL_MOST_UNITS = 200, NNL_MOST_DELAY = 500 };

extern const nnl_dynamic_type nnl_dynamic_neural, nnl_dynamic_state_space;

/* Completes a blank model. It keeps the members, and does not copy them. */
nnl_dynamic nnl_ensemble_model(nnl_dynamic blank, const nnl_member *members, size_t count,
                               nnl_arena *arena);

void nnl_ensemble_estimate(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                           size_t count, double *x, double *work);
void nnl_ensemble_predict_ahead(const nnl_dynamic *model, const nnl_dataset *records,
                                nnl_stretch stretch, double *const *y, double *work);
const char *nnl_ensemble_describe(const nnl_dynamic *model, nnl_arena *arena);
json_t *nnl_ensemble_save(const nnl_dynamic *model);
nnl_status nnl_ensemble_load(nnl_dynamic *model, json_t *json, nnl_where at, nnl_arena *arena,
                             nnl_error *err);

#define NNL_ENSEMBLE_FUNCTIONS                                                      \
    .step = nnl_ensemble_step, .estimate = nnl_ensemble_estimate,                   \
    .predict_ahead = nnl_ensemble_predict_ahead, .describe = nnl_ensemble_describe, \
    .save = nnl_ensemble_save, .load = nnl_ensemble_load

#endif
