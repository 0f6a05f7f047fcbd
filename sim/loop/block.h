/* What the stages of the loop share. Each array holds rows of `width` lanes. */
#ifndef NNL_SIM_LOOP_BLOCK_H
#define NNL_SIM_LOOP_BLOCK_H

#include "core/lanes.h"
#include "sim/loop/loop.h"

typedef struct {
    double running[NNL_LANES]; /* 1 or 0 */
    size_t width, count, n_running;
    nnl_run runs[NNL_LANES]; /* spare lanes repeat the last run, and never run */
    nnl_outcome *outcomes;
    const nnl_observer *observer;

    /* Of the first run, where all agree. */
    const nnl_scenario *scenario;
    const nnl_layout *layout;
    nnl_clock clock;

    size_t row;
    double t;
    double *values;   /* each signal, and then each applied input */
    double *applied;  /* those inputs */
    double *measured; /* each signal; `values` itself under a perfect sensor */
    double *references, *targets;
    double *saturated; /* for each input, 1 where a limit changed the command */
    nnl_arena *arena;
} nnl_block;

typedef enum {
    NNL_STREAM_REFERENCE,
    NNL_STREAM_SENSOR,
    NNL_STREAM_DISTURBANCE,
    NNL_STREAM_CONTROLLER,
    NNL_STREAM_EXCITATION,
} nnl_stream;

nnl_rng nnl_run_stream(size_t seed, size_t number, nnl_stream purpose, size_t index);

/* The same for every controller, whatever else is in the block. */
nnl_rng nnl_block_stream(const nnl_block *block, size_t lane, nnl_stream purpose, size_t index);

double *nnl_block_rows(const nnl_block *block, size_t rows);

/* Ends a lane's run. The outcome says how; its final signals are filled in here. */
void nnl_block_stop(nnl_block *block, size_t lane, nnl_run_status status, size_t samples);
void nnl_block_fail(nnl_block *block, size_t lane, nnl_run_status status, size_t samples,
                    const char *signal, const char *cause, double t);

#endif
