/* Fills a table's columns from a file's pieces, on all cores. */
#ifndef NNL_CORE_TABLE_FILL_H
#define NNL_CORE_TABLE_FILL_H

#include "core/table/dialect.h"
#include "core/table/pieces.h"
#include "core/table/table.h"

/* The table has its columns, with their names and nothing else. */
nnl_status nnl_table_fill(nnl_table *table, const nnl_pieces *pieces, const nnl_dialect *dialect,
                          nnl_arena *arena, nnl_error *err);

#endif
