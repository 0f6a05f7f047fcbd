/* Takes a run's rows as they come: all of them to a CSV trace, and a bounded sketch for figures. */
#ifndef NNL_SIM_REPORT_RECORDER_H
#define NNL_SIM_REPORT_RECORDER_H

#include "sim/report/columns.h"
#include <stdio.h>

typedef struct {
    double t, value;
} nnl_sketch_point;

/* For each stretch of rows and each column, the lowest and the highest point, so that thinning
 * loses no spike. */
typedef struct {
    nnl_sketch_point (*extremes)[2]; /* [stretch * columns + column] */
    size_t rows_in_stretch, n_rows;
} nnl_sketch;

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

/* Column c of the trace becomes a time and a value, in columns 2 c + 1 and 2 c + 2. */
void nnl_sketch_write(const nnl_recorder *recorder, FILE *file);

nnl_range nnl_sketch_range(const nnl_recorder *recorder, size_t column);

#endif
