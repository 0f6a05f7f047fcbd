/* A MAT-file's variables as the columns of a table. */
#ifndef NNL_CORE_TABLE_MATLAB_H
#define NNL_CORE_TABLE_MATLAB_H

#include "core/table/table.h"

/* By its first bytes. MATLAB also saves plain text as .mat. */
bool nnl_is_mat_file(const char *path);

nnl_status nnl_matlab_read(const char *path, nnl_table *table, nnl_arena *arena, nnl_error *err);

#endif
