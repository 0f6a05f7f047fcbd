/* The `tune` study: the same effort for every controller, a score on fresh runs, and tuned.yaml. */
#ifndef NNL_SIM_TUNE_TUNE_H
#define NNL_SIM_TUNE_TUNE_H

#include "sim/study.h"
#include "sim/tune/brief.h"

/* Reads the brief, and finds the settings in it that a design would refuse. */
nnl_status nnl_tune_check(const nnl_scenario *scenario, const nnl_plan *sweep,
                          nnl_tune_brief *brief, nnl_arena *arena, nnl_error *err);

/* Every rank calls this; only the leader gets findings. */
nnl_status nnl_tune_study(nnl_study *study, const nnl_tune_brief *brief, nnl_error *err);

#endif
