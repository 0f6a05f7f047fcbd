/* How well a network does on some rows, in the data's own units. */
#ifndef NNL_NN_TRAIN_SCORE_H
#define NNL_NN_TRAIN_SCORE_H

#include "nn/networks/network.h"

typedef struct {
    size_t rows;
    double mse,
        rmse;      /* over all outputs; of an unsupervised network, its distance in scaled units */
    double *rmses; /* of each output */
    double accuracy;   /* the share of rows in the right class, or NaN */
    size_t *confusion; /* [true class * n_classes + predicted class], or nullptr */
    double *outputs, *work;
} nnl_score;

nnl_score *nnl_score_new(const nnl_network *net, nnl_arena *arena);

/* `data` is scaled. */
void nnl_score_fill(const nnl_network *net, const nnl_dataset *data, const nnl_scaling *targets,
                    nnl_score *score);

#endif
