/* The sampled loop. Each sample: measure, compute, limit, log, and advance the plant. */
#ifndef NNL_SIM_LOOP_LOOP_H
#define NNL_SIM_LOOP_LOOP_H

#include "sim/scenario/scenario.h"

typedef struct {
    const nnl_scenario *scenario;
    const nnl_controller *controller;
    const double *params, *initial; /* the plant's, which a sweep may have changed */
    const double *input;            /* before t = 0 */
    size_t number;                  /* with the seed, it picks the random streams */
    float *glimpse;                 /* room for sim/loop/glimpse.h to fill, or nullptr */
} nnl_run;

typedef enum { NNL_RUN_OK, NNL_RUN_LIMIT, NNL_RUN_DIVERGED, NNL_RUN_REFUSED } nnl_run_status;

extern const char *const nnl_run_status_names[];

enum { NNL_WEIGHINGS = 4 }; /* evenly from half time to the end */

typedef struct {
    nnl_run_status status;
    bool was_stiff;
    size_t samples;              /* rows */
    size_t held_samples;         /* on which a value was not finite, so the last input was held */
    size_t flagged[NNL_N_FLAGS]; /* samples on which the law raised each flag */
    double norms[NNL_WEIGHINGS]; /* of what it has learned on line */
    const void *memory;          /* the law's */
    /* If it is not ok: a sentence's subject, and the rest, with any advice after a ";". */
    const char *signal, *cause;
    double time;
    double *final;   /* each signal */
    double *metrics; /* see sim/loop/metrics.h; NaN for what did not happen */
} nnl_outcome;

/* One row of a run. */
typedef struct {
    double t;
    const double *values;   /* each signal, and then each applied input */
    const double *measured; /* each signal */
    const double *references,
        *targets;      /* each output's; a target is the reference model's output */
    const double *own; /* the controller's signals */
} nnl_row_values;

typedef struct {
    size_t lane;
    void (*record)(void *context, const nnl_row_values *row);
    void *context;
} nnl_observer;

/* The scenario's own run of one of its controllers. */
nnl_run nnl_run_of(const nnl_scenario *scenario, size_t contender);

/* Runs up to NNL_LANES runs, side by side where neighbours agree in plant and timing. `observer`
 * may be nullptr. The outcomes' arrays are in the arena, which is not used once stepping starts
 * unless a run turns stiff. */
void nnl_loop_run(const nnl_run *runs, size_t count, const nnl_observer *observer,
                  nnl_outcome *outcomes, nnl_arena *arena);

/* One run, for a caller that sets the pace. */
typedef struct nnl_loop nnl_loop;

nnl_loop *nnl_loop_new(const nnl_run *run, const nnl_observer *observer, nnl_outcome *outcome,
                       nnl_arena *arena);

/* Takes up to so many rows. False once the run has ended, and its outcome is complete. */
bool nnl_loop_advance(nnl_loop *self, size_t rows);

#endif
