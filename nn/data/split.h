/* Which rows train, which validate, and which are held out for a fold. */
#ifndef NNL_NN_DATA_SPLIT_H
#define NNL_NN_DATA_SPLIT_H

#include "core/step/random.h"
#include "nn/data/dataset.h"

/* Three views of the same columns. A view that has no rows has no stretches. */
typedef struct {
    nnl_dataset train, validation, held_out;
} nnl_split;

typedef struct {
    size_t held_first, held_count, validation_count;
} nnl_split_sizes;

/* A random order of the rows, with the held-out ones moved to the end. Folds of one `rng` are
 * disjoint. */
uint32_t *nnl_split_order(size_t rows, nnl_split_sizes sizes, nnl_rng rng, nnl_arena *arena);

/* For rows that lie in that order. */
nnl_split nnl_split_shuffled(const nnl_dataset *data, nnl_split_sizes sizes, nnl_arena *arena);

/* For rows in the order of time. The last of those that are not held out validate. Each stretch
 * begins with all the rows before it in its record, unscored, to settle a network's state. */
nnl_split nnl_split_in_time(const nnl_dataset *data, nnl_split_sizes sizes, nnl_arena *arena);

#endif
