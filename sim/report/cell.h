/* Users' text as a cell of a CSV file. */
#ifndef NNL_SIM_REPORT_CELL_H
#define NNL_SIM_REPORT_CELL_H

#include "core/arena.h"

/* Quoted where needed. A spreadsheet would run text that starts like a formula, so that gets an
 * apostrophe first. */
const char *nnl_text_cell(const char *text, nnl_arena *arena);

#endif
