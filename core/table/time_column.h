/* Which column of a table holds the time, and in what unit. */
#ifndef NNL_CORE_TABLE_TIME_COLUMN_H
#define NNL_CORE_TABLE_TIME_COLUMN_H

#include "core/table/table.h"

/* By its heading or its stamps; else NNL_NONE. `taken` marks columns to pass over, or is nullptr.
 */
size_t nnl_time_column(const nnl_table *table, const bool *taken);

/* In seconds, from the column's unit or the end of its name, as in time_ms; NaN if neither tells.
 */
double nnl_time_unit(const nnl_column *column);

/* A column such as Ts, whose only value is the sample time. */
bool nnl_column_states_sample_time(const nnl_column *column);

bool nnl_names_sample_time(const char *name);

/* Refuses text and stamps that cannot be read. Empty cells pass. */
nnl_status nnl_table_require_times(const nnl_table *table, size_t column, nnl_error *err);

#endif
