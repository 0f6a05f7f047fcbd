/* What the parts of the `anfis` network share. Its shape is an nnl_fuzzy. */
#ifndef NNL_NN_NETWORKS_ANFIS_H
#define NNL_NN_NETWORKS_ANFIS_H

#include "nn/kernel/fuzzy.h"
#include "nn/train/training.h"

typedef struct {
    nnl_vector memberships;
    size_t hidden;
    int shape;
    double step, ridge;
} nnl_anfis_settings;

/* What each consequent weight multiplies, in [term * NNL_BLOCK_ROWS + row]. `work` holds a row of
 * the block for each membership. */
void nnl_anfis_terms(const nnl_network *net, const double *weights, nnl_rows rows, double *terms,
                     double *work);

nnl_status nnl_anfis_start(nnl_network *net, const nnl_training *task, nnl_error *err);
nnl_status nnl_anfis_learn(nnl_network *net, const nnl_training *task, nnl_error *err);

#endif
