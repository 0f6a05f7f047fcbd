#include "sim/loop/block.h"

nnl_rng nnl_run_stream(size_t seed, size_t number, nnl_stream purpose, size_t index) {
    const nnl_rng of_run = nnl_rng_branch((nnl_rng){seed}, number);
    return nnl_rng_branch(nnl_rng_branch(of_run, purpose), index);
}

nnl_rng nnl_block_stream(const nnl_block *block, size_t lane, nnl_stream purpose, size_t index) {
    const nnl_run *run = &block->runs[lane];
    return nnl_run_stream(run->scenario->keys.seed, run->number, purpose, index);
}

double *nnl_block_rows(const nnl_block *block, size_t rows) {
    return NNL_NEW(block->arena, double, rows * block->width);
}

void nnl_block_stop(nnl_block *block, size_t lane, nnl_run_status status, size_t samples) {
    nnl_outcome *outcome = &block->outcomes[lane];
    outcome->status = status;
    outcome->samples = samples;
    nnl_lane_get(block->width, lane, block->layout->n_signals, block->values, outcome->final);
    block->running[lane] = 0;
    block->n_running--;
}

void nnl_block_fail(nnl_block *block, size_t lane, nnl_run_status status, size_t samples,
                    const char *signal, const char *cause, double t) {
    nnl_block_stop(block, lane, status, samples);
    block->outcomes[lane].signal = signal;
    block->outcomes[lane].cause = cause;
    block->outcomes[lane].time = t;
    /* The lane still rides along, and a NaN would send vector functions down their slow path. */
    nnl_lane_set(block->width, lane, block->layout->n_states, block->runs[lane].initial,
                 block->values);
}
