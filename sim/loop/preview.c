#include "sim/loop/preview.h"

#include <string.h>

nnl_preview nnl_preview_new(const nnl_block *block, size_t lane) {
    const nnl_run *run = &block->runs[lane];
    const size_t p = block->layout->n_outputs;
    const nnl_preview self = {
        .block = block,
        .players = NNL_NEW(block->arena, nnl_player, p),
        .rows = NNL_NEW(block->arena, double, run->controller->n_references *p),
        .n_rows = run->controller->n_references,
    };
    for (size_t i = 0; i < p; i++) {
        self.players[i] =
            nnl_player_new(&run->scenario->references[i],
                           nnl_block_stream(block, lane, NNL_STREAM_REFERENCE, i), block->arena);
    }
    return self;
}

void nnl_preview_advance(nnl_preview *self) {
    const nnl_clock *clock = &self->block->clock;
    const size_t p = self->block->layout->n_outputs;
    double *last = self->rows + (self->n_rows - 1) * p;
    for (; self->n_played < self->block->row + self->n_rows; self->n_played++) {
        memmove(self->rows, self->rows + p, (size_t)(last - self->rows) * sizeof *last);
        for (size_t i = 0; i < p && self->n_played <= clock->last; i++) {
            const double value = nnl_player_sample(
                &self->players[i], nnl_clock_time(clock, self->n_played), clock->slack);
            last[i] = isfinite(value) ? value : last[i];
        }
    }
}
