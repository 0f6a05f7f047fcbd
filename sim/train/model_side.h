/* A model's inputs or outputs, among the columns of a table. */
#ifndef NNL_SIM_TRAIN_MODEL_SIDE_H
#define NNL_SIM_TRAIN_MODEL_SIDE_H

#include "nn/data/scaling.h"
#include "sim/train/columns.h"

typedef struct {
    const char *kind; /* "inputs" or "outputs" */
    const char *const *names;
    const nnl_scaling *scaling;
} nnl_model_side;

/* By their names, or by `given`, which may be nullptr. A guess is remarked on. */
nnl_status nnl_model_side_find(const nnl_model_side *side, const nnl_table *table,
                               const nnl_node *given, nnl_picks *picks, nnl_findings *findings,
                               nnl_error *err);

/* Remarks on values outside the training range. There is one for each of the table's rows. */
void nnl_model_side_check_range(const nnl_model_side *side, const nnl_table *table,
                                const double *values, size_t column, nnl_findings *findings);

#endif
