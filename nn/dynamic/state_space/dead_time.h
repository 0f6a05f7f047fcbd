/* How long each input takes to reach the outputs. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_DEAD_TIME_H
#define NNL_NN_DYNAMIC_STATE_SPACE_DEAD_TIME_H

#include "nn/data/dataset.h"

/* For each input, the first lag at which it plainly helps a linear prediction, up to `most`. */
size_t *nnl_find_dead_times(const nnl_dataset *records, size_t most, nnl_arena *arena);

#endif
