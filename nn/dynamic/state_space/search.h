/* Teaching and judging entrants, side by side. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_SEARCH_H
#define NNL_NN_DYNAMIC_STATE_SPACE_SEARCH_H

#include "nn/dynamic/state_space/entrant.h"

/* Gives each its lesson, and judges it. */
nnl_status nnl_model_search_teach(const nnl_model_search *self, nnl_entrants entrants,
                                  nnl_error *err);

nnl_mark nnl_model_search_mark(const nnl_model_search *self, const nnl_dynamic *model,
                               const nnl_dataset *rows, nnl_arena *arena);

/* Tells the user who leads. */
void nnl_model_search_show(const nnl_model_search *self, const nnl_entrant *leader);

/* Gives the entrants' best members their final estimators and bounds, and makes a model of them. */
nnl_status nnl_model_search_assemble(const nnl_model_search *self, nnl_entrants entrants,
                                     nnl_dynamic *model, nnl_error *err);

/* Notes whether the finished model is rightly unstable. */
void nnl_model_search_end(const nnl_model_search *self, nnl_identified *result);

#endif
