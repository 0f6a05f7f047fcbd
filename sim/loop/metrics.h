/* A run's metrics: those of each scored signal, and then those of each input. */
#ifndef NNL_SIM_LOOP_METRICS_H
#define NNL_SIM_LOOP_METRICS_H

#include "sim/loop/steps.h"

enum {
    NNL_IAE,
    NNL_ISE,
    NNL_ITAE,
    NNL_RMSE,
    NNL_MAX_ERROR,
    NNL_RISE_TIME,
    NNL_SETTLING_TIME,
    NNL_OVERSHOOT,
    NNL_UNDERSHOOT,
    NNL_PEAK_TIME,
    NNL_OUTPUT_METRICS
};
enum { NNL_RMS, NNL_ACTIVITY, NNL_SATURATED, NNL_INPUT_METRICS };

typedef struct {
    const char *signal, *name;
    bool of_input;
} nnl_metric_info;

size_t nnl_metrics_count(const nnl_scenario *scenario);
nnl_metric_info nnl_metric_describe(const nnl_scenario *scenario, size_t index);

/* As in "y.iae". */
const char *nnl_metric_name(const nnl_scenario *scenario, size_t index, nnl_arena *arena);

static inline size_t nnl_output_metric(size_t scored, size_t metric) {
    return scored * NNL_OUTPUT_METRICS + metric;
}

static inline size_t nnl_input_metric(const nnl_scenario *scenario, size_t input, size_t metric) {
    return scenario->n_scored * NNL_OUTPUT_METRICS + input * NNL_INPUT_METRICS + metric;
}

typedef struct {
    const nnl_block *block;
    double *sums;    /* a row for each metric */
    double *centres; /* for each scored signal */
    double *last_inputs;
    nnl_steps **steps; /* for each output */
} nnl_scorer;

nnl_scorer nnl_scorer_new(const nnl_block *block);
void nnl_scorer_add(const nnl_scorer *self);

/* Of a lane that ran to the end. */
void nnl_scorer_finish(const nnl_scorer *self, size_t lane, double *metrics);

#endif
