/* A run seen at a few evenly spaced rows, for figures of many runs. For each of the first scored
 * signals it has a series of the signal and one of its target, with NaN after a failure. */
#ifndef NNL_SIM_LOOP_GLIMPSE_H
#define NNL_SIM_LOOP_GLIMPSE_H

#include "sim/loop/block.h"

enum { NNL_GLIMPSE_POINTS = 400, NNL_GLIMPSE_SIGNALS = 6 };

static inline size_t nnl_glimpse_signals(const nnl_scenario *scenario) {
    return scenario->n_scored < NNL_GLIMPSE_SIGNALS ? scenario->n_scored : NNL_GLIMPSE_SIGNALS;
}

/* In floats. */
static inline size_t nnl_glimpse_size(const nnl_scenario *scenario) {
    return 2 * nnl_glimpse_signals(scenario) * NNL_GLIMPSE_POINTS;
}

static inline size_t nnl_glimpse_place(size_t scored, bool of_target, size_t point) {
    return (2 * scored + of_target) * NNL_GLIMPSE_POINTS + point;
}

static inline size_t nnl_glimpse_row(const nnl_clock *clock, size_t point) {
    return clock->last * point / (NNL_GLIMPSE_POINTS - 1);
}

void nnl_glimpse_clear(const nnl_scenario *scenario, float *glimpse);

typedef struct {
    const nnl_block *block;
    size_t next_point, next_row;
} nnl_glimpser;

/* The runs' glimpses must have been cleared. */
nnl_glimpser nnl_glimpser_new(const nnl_block *block);
void nnl_glimpser_take(nnl_glimpser *self);

#endif
