/* Writing CSV, in which users' text stays text. */
#ifndef NNL_SIM_REPORT_CELL_H
#define NNL_SIM_REPORT_CELL_H

#include "core/arena.h"
#include <stdio.h>

/* Quoted where needed. A spreadsheet would run text that starts like a formula, so that gets an
 * apostrophe first. */
const char *nnl_text_cell(const char *text, nnl_arena *arena);

/* A header, and rows of numbers that read back to the same bits. */
void nnl_csv_write(const char *const *headings, double *const *columns, size_t n_columns,
                   size_t rows, FILE *file, nnl_arena *arena);

#endif
