/* Each sample's references, and the targets that the outputs are scored against. */
#ifndef NNL_SIM_LOOP_REFERENCES_H
#define NNL_SIM_LOOP_REFERENCES_H

#include "sim/loop/block.h"

typedef struct {
    const nnl_block *block;
    struct nnl_track *tracks; /* one for each output and range of lanes that would play the same */
    size_t n_tracks;
} nnl_references;

/* Once block->values holds the outputs at t = 0. */
nnl_references nnl_references_new(nnl_block *block);

void nnl_references_sample(const nnl_references *self);

#endif
