/* Takes a run's rows as they come: all of them to a CSV trace, and a bounded sketch for figures. */
#ifndef NNL_SIM_REPORT_RECORDER_H
#define NNL_SIM_REPORT_RECORDER_H

#include "sim/report/columns.h"
#include "sim/report/sketch.h"
#include <stdio.h>

typedef struct {
    nnl_columns columns;
    FILE *trace;       /* or nullptr */
    nnl_sketch sketch; /* without extremes if none is wanted */
    double *values;
    char *line;
} nnl_recorder;

/* Writes the trace's header. */
nnl_recorder nnl_recorder_new(const nnl_run *run, FILE *trace, bool sketches, nnl_arena *arena);

/* For an nnl_observer. */
void nnl_recorder_add(void *recorder, const nnl_row_values *row);

#endif
