/* A NARX model in training. Its weights are the network's, and then a change t to the linear part:
 *
 *     L = L0 + s t W
 *
 * W whitens phi, whose neighbouring lags are nearly collinear, and s is each output's one-step
 * error. So all weights act on about the same scale. */
#ifndef NNL_NN_DYNAMIC_NARX_LEARNER_H
#define NNL_NN_DYNAMIC_NARX_LEARNER_H

#include "nn/dynamic/contest.h"
#include "nn/dynamic/narx/model.h"

typedef struct {
    const nnl_dynamic *blank;
    const nnl_dynamic_type *type;
    nnl_narx_model start;
    const double *whitening; /* W, which is lower triangular */
    const double *sizes;     /* s */
} nnl_narx_learner;

/* Whether it can be trained on free runs: its network has slopes, and not too many weights. */
bool nnl_narx_is_trainable(const nnl_narx_model *model);

/* It keeps `self`. A model that cannot be trained stays as it is. */
nnl_trainee nnl_narx_trainee(const nnl_narx_learner *self, nnl_arena *arena);

#endif
