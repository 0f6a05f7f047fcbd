/* The variables of a MAT-file, with those inside structs, through libmatio. */
#ifndef NNL_CORE_TABLE_MAT_ARRAYS_H
#define NNL_CORE_TABLE_MAT_ARRAYS_H

#include "core/arena.h"

typedef struct {
    const char *name;     /* "u" */
    const char *path;     /* "run.u" */
    double *values;       /* column by column; nullptr if it is no real vector or matrix */
    size_t rows, columns; /* turned so that there are no fewer rows than columns */
} nnl_mat_array;

typedef struct {
    nnl_mat_array *items;
    size_t count;
} nnl_mat_arrays;

nnl_status nnl_mat_arrays_read(const char *path, nnl_mat_arrays *arrays, nnl_arena *arena,
                               nnl_error *err);

#endif
