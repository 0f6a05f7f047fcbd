/* A signal given by its values at a list of times: what step, pulse, ramp and file come down to. */
#ifndef NNL_SIM_SIGNALS_KNOTS_H
#define NNL_SIM_SIGNALS_KNOTS_H

#include "sim/signals/signal.h"

/* The first value also holds before its time, and the last after. Times never fall. */
typedef struct {
    const double *times, *values;
    size_t count;
    bool is_joined; /* by straight lines; otherwise each value is held */
} nnl_knots;

/* Copies the arrays. */
void nnl_signal_add_knots(const nnl_signal_task *task, nnl_knots knots);

#endif
