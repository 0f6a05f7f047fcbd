/* Rows thinned for a figure. Each stretch of them keeps each column's lowest and highest point, so
 * that no spike is lost. */
#ifndef NNL_SIM_REPORT_SKETCH_H
#define NNL_SIM_REPORT_SKETCH_H

#include "core/config/value.h"
#include <stdio.h>

typedef struct {
    double t, value;
} nnl_sketch_point;

typedef struct {
    nnl_sketch_point (*extremes)[2]; /* [stretch * columns + column] */
    size_t columns, rows_in_stretch, n_rows;
} nnl_sketch;

nnl_sketch nnl_sketch_new(size_t most_rows, size_t columns, nnl_arena *arena);

void nnl_sketch_add(nnl_sketch *self, double t, const double *values);

static inline bool nnl_sketch_is_thinned(const nnl_sketch *self) {
    return self->rows_in_stretch > 2;
}

/* Column c becomes a time and a value, in columns 2 c + 1 and 2 c + 2. */
void nnl_sketch_write(const nnl_sketch *self, FILE *file);

nnl_range nnl_sketch_range(const nnl_sketch *self, size_t column);

#endif
