/* Splits text into rows of cells with libcsv, and tells numbers from text. */
#ifndef NNL_CORE_TABLE_ROWS_H
#define NNL_CORE_TABLE_ROWS_H

#include "core/arena.h"

enum { NNL_MOST_COLUMNS = 4096 };

typedef enum { NNL_CELL_EMPTY, NNL_CELL_NUMBER, NNL_CELL_TEXT } nnl_cell_kind;

typedef struct {
    nnl_cell_kind kind; /* NaN, NA and the like count as empty */
    const char *text;
    double value;
    char decimal_mark; /* of a number: '.', ',' or 0 */
} nnl_cell;

typedef struct {
    const nnl_cell *cells; /* valid only during the visit */
    size_t count;          /* without the empty ones at the end */
    int line;
} nnl_cells;

/* Returns false to stop. */
typedef bool (*nnl_row_visitor)(void *context, const nnl_cells *row);

/* Visits every row that is not blank. With a space as the separator, any run of blanks is one. */
void nnl_rows_visit(const char *text, size_t size, char separator, nnl_row_visitor visit,
                    void *context, nnl_arena *arena);

#endif
