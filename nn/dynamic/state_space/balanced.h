/* Linear models of any order, by balanced truncation of one long ARX model. Unlike a projection of
 * future outputs, that holds in closed loop and for smooth inputs. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_BALANCED_H
#define NNL_NN_DYNAMIC_STATE_SPACE_BALANCED_H

#include "core/system/linear.h"
#include "nn/data/dataset.h"

typedef struct {
    size_t lags;
    const size_t *delays; /* of each input, before its lags */
    bool feedthrough;
    double time_scale; /* modes slower than this many samples count as no slower */
} nnl_long_arx;

/* The states that matter most come first. It has none if the records are too short. */
nnl_linear nnl_balanced_model(const nnl_dataset *records, nnl_long_arx form, nnl_arena *arena);

nnl_linear nnl_balanced_truncate(const nnl_linear *balanced, size_t order, nnl_arena *arena);

#endif
