/* `predict`: a model's outputs for each row of a table, as CSV. */
#ifndef NNL_SIM_TRAIN_PREDICT_H
#define NNL_SIM_TRAIN_PREDICT_H

#include "core/table/table.h"
#include "nn/model/model.h"
#include "sim/report/findings.h"
#include <stdio.h>

/* Finds the model's inputs by their names, or by `inputs`, which may be nullptr. Guesses, and rows
 * outside the training range, are remarked on. */
nnl_status nnl_predict_inputs(const nnl_model *model, const nnl_table *table,
                              const nnl_node *inputs, nnl_dataset *data, nnl_findings *findings,
                              nnl_error *err);

/* A classifier's first column is the class's name, and the rest are its outputs for each class. */
nnl_status nnl_predict_write(const nnl_model *model, const nnl_dataset *data, size_t threads,
                             FILE *file, nnl_arena *arena, nnl_error *err);

#endif
