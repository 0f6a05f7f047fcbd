#include "sim/loop/glimpse.h"

void nnl_glimpse_clear(const nnl_scenario *scenario, float *glimpse) {
    for (size_t i = 0; i < nnl_glimpse_size(scenario); i++) {
        glimpse[i] = NAN;
    }
}

nnl_glimpser nnl_glimpser_new(const nnl_block *block) {
    bool is_wanted = false;
    for (size_t lane = 0; lane < block->count; lane++) {
        is_wanted |= block->runs[lane].glimpse != nullptr;
    }
    return (nnl_glimpser){.block = block, .next_row = is_wanted ? 0 : NNL_NONE};
}

static void take_point(const nnl_block *block, size_t lane, size_t point) {
    const nnl_scenario *scenario = block->runs[lane].scenario;
    float *glimpse = block->runs[lane].glimpse;
    for (size_t i = 0; i < nnl_glimpse_signals(scenario); i++) {
        const size_t signal = scenario->scored[i];
        glimpse[nnl_glimpse_place(i, false, point)] =
            (float)block->values[signal * block->width + lane];
        glimpse[nnl_glimpse_place(i, true, point)] =
            (float)(i < block->layout->n_outputs
                        ? block->targets[i * block->width + lane]
                        : scenario->nominal.operating_point.signals[signal]);
    }
}

void nnl_glimpser_take(nnl_glimpser *self) {
    const nnl_block *block = self->block;
    while (self->next_row <= block->row) {
        for (size_t lane = 0; lane < block->count; lane++) {
            if (block->runs[lane].glimpse && block->running[lane] != 0) {
                take_point(block, lane, self->next_point);
            }
        }
        self->next_point++;
        self->next_row = self->next_point < NNL_GLIMPSE_POINTS
                             ? nnl_glimpse_row(&block->clock, self->next_point)
                             : NNL_NONE;
    }
}
