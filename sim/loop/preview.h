/* One run's references as nnl_sample.references holds them: now, and over the law's preview. */
#ifndef NNL_SIM_LOOP_PREVIEW_H
#define NNL_SIM_LOOP_PREVIEW_H

#include "sim/loop/block.h"
#include "sim/signals/player.h"

typedef struct {
    const nnl_block *block;
    nnl_player *players; /* for each output, ahead of the loop's own */
    double *rows;
    size_t n_rows, n_played;
} nnl_preview;

nnl_preview nnl_preview_new(const nnl_block *block, size_t lane);

/* For the block's present row. Where a reference is not finite, the row before stands in. */
void nnl_preview_advance(nnl_preview *self);

#endif
