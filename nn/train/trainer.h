/* A trainer: one way to minimise an objective, for any network that can supply what it needs. */
#ifndef NNL_NN_TRAIN_TRAINER_H
#define NNL_NN_TRAIN_TRAINER_H

#include "nn/train/objective.h"
#include "nn/train/training.h"

typedef struct {
    nnl_type_info info;
    bool needs_slopes;
    size_t most_weights; /* 0 for any number */
    size_t patience;     /* epochs without a better validation error before it stops, by default */
    /* Optional. If so, no rows are held back by default, and the last weights are the best. */
    bool (*regularises_itself)(const void *settings);
    /* Starts from `weights`, which it may change, and reports each epoch with nnl_training_epoch().
     * Of `task` it uses only that, the epochs, the goal, the generator and the arena. */
    void (*train)(const void *settings, const nnl_objective *objective, double *weights,
                  const nnl_training *task);
} nnl_trainer_type;

extern const nnl_registry nnl_trainer_registry;

#endif
