/* Works out from a file's first rows how it is laid out. */
#ifndef NNL_CORE_TABLE_DIALECT_H
#define NNL_CORE_TABLE_DIALECT_H

#include "core/file.h"
#include "core/table/rows.h"

typedef struct {
    char separator;
    int first_line;         /* of the data, or 0 if there is none */
    size_t n_columns;       /* that the first rows or the header have */
    nnl_cells names, units; /* the rows above the data; either may have no cells */
    bool *has_stamps;       /* for each column */
    nnl_cells sample_time;  /* a row above them, such as "Delta_X 0.01"; may have no cells */
} nnl_dialect;

nnl_dialect nnl_dialect_find(nnl_bytes text, nnl_arena *arena);

/* It starts with #, and not as a spreadsheet's #DIV/0! or ##### before other cells does. */
bool nnl_row_is_comment(const nnl_cells *row);

/* As in 2,160.38 or 2 160,38: a number with thousands separators. */
bool nnl_has_grouped_digits(const char *text);

#endif
