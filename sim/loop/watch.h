/* Ends the runs that diverge or leave their limits. */
#ifndef NNL_SIM_LOOP_WATCH_H
#define NNL_SIM_LOOP_WATCH_H

#include "sim/loop/block.h"

typedef struct {
    double flags[NNL_LANES];
    nnl_block *block;
    size_t *watched, *limited; /* rows of block->values */
    size_t n_watched, n_limited;
    double *alarms; /* for each watched row and lane, the size at which to look closer */
    struct nnl_growth *growth;
    double *lows, *highs; /* for each limited row and lane */
} nnl_watch;

nnl_watch *nnl_watch_new(nnl_block *block);

/* Before a row is measured. */
void nnl_watch_divergence(nnl_watch *self);

/* After it is logged. */
void nnl_watch_limits(nnl_watch *self);

#endif
