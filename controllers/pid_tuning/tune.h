/* Finds the gains and filters of PID loops from the nominal plant. See docs/baselines.md. */
#ifndef NNL_CONTROLLERS_PID_TUNING_TUNE_H
#define NNL_CONTROLLERS_PID_TUNING_TUNE_H

#include "controllers/controller.h"
#include "controllers/step/pid.h"

typedef struct {
    double peak_sensitivity; /* its bound */
    bool keeps_filters;      /* as they are in the loops */
} nnl_tuning_options;

/* `loops` are those of `pid`. */
nnl_status nnl_pid_tune(const nnl_design *task, nnl_tuning_options options, const nnl_pid *pid,
                        nnl_pid_loop *loops, nnl_error *err);

#endif
