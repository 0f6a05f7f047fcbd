/* The `sweep` study: every controller on every run of the plan, with the same draws and noise. */
#ifndef NNL_SIM_SWEEP_SWEEP_H
#define NNL_SIM_SWEEP_SWEEP_H

#include "sim/run/run.h"
#include "sim/sweep/plan.h"

/* Reads the plan, and finds the mistakes in it and in its `require`. */
nnl_status nnl_sweep_check(const nnl_scenario *scenario, nnl_plan *plan, nnl_arena *arena,
                           nnl_error *err);

/* Every rank calls this; only the leader gets findings. */
nnl_status nnl_sweep_study(nnl_study *study, const nnl_plan *plan, nnl_error *err);

/* Turns the study into one run of the plan, for nnl_run_study(). */
nnl_status nnl_sweep_replay(nnl_study *study, const nnl_plan *plan, size_t run, nnl_trial **trials,
                            nnl_error *err);

#endif
