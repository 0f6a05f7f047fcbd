/* The columns of one controller's trace. */
#ifndef NNL_SIM_REPORT_COLUMNS_H
#define NNL_SIM_REPORT_COLUMNS_H

#include "sim/loop/loop.h"

typedef enum {
    NNL_COLUMN_SIGNAL,
    NNL_COLUMN_INPUT,
    NNL_COLUMN_REFERENCE,
    NNL_COLUMN_MODEL,
    NNL_COLUMN_MEASURED,
    NNL_COLUMN_OWN,
    NNL_COLUMN_ERROR, /* for figures; a trace leaves it out */
} nnl_column_kind;

typedef struct {
    const char *name, *unit;
    nnl_column_kind kind;
    size_t index; /* of the signal, input, output or own signal */
} nnl_trace_column;

typedef struct {
    const nnl_layout *layout;
    nnl_trace_column *items;
    size_t count, n_traced; /* the errors come last */
} nnl_columns;

nnl_columns nnl_columns_of(const nnl_run *run, nnl_arena *arena);

/* NNL_NONE if there is no such column. */
size_t nnl_columns_find(const nnl_columns *columns, nnl_column_kind kind, size_t index);

void nnl_columns_fill(const nnl_columns *columns, const nnl_row_values *row, double *values);

#endif
