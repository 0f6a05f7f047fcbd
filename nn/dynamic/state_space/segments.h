/* Records cut into segments for multiple shooting. A bundle of them is simulated side by side. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_SEGMENTS_H
#define NNL_NN_DYNAMIC_STATE_SPACE_SEGMENTS_H

#include "nn/data/dataset.h"

enum { NNL_BUNDLE = 8 };

/* Its first rows are a warm-up, in which the outputs correct the state and are not scored. */
typedef struct {
    size_t known; /* the record's first row */
    size_t first, count;
} nnl_segment;

typedef struct {
    const nnl_dataset *records;
    size_t warmup, longest;
    nnl_segment *segments; /* whole bundles in random order; a spare one has no rows */
    /* One for each bundle: its index as `first`, and as `count` the rows that it accounts for. */
    nnl_stretch *bundles;
    size_t n_bundles;
    double *weights; /* of each row's error: 1 / sqrt(the segments that score it) */
} nnl_segments;

/* Segments that score up to `length` rows each, and overlap where that fills a bundle. */
nnl_segments nnl_segments_cut(const nnl_dataset *records, size_t warmup, size_t length,
                              nnl_arena *arena);

#endif
