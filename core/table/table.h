/* A table of numbers from a file, as loggers, spreadsheets and MATLAB save one. */
#ifndef NNL_CORE_TABLE_TABLE_H
#define NNL_CORE_TABLE_TABLE_H

#include "core/arena.h"
#include "core/table/stamps.h"
#include <stdint.h>

enum { NNL_MOST_LABELS = 1000 };

typedef struct {
    const char *name; /* without its unit; nullptr if the file has no header */
    const char *unit; /* from brackets after the name, or a row below it; may be nullptr */
    double *values;   /* NaN where a cell is empty or is no number */
    size_t n_numbers;
    const char *first_text; /* the first cell that is neither empty nor a number, or nullptr */
    size_t first_text_row;
    /* Of a column of words, such as classes: each different one, and each row's index among them
     * plus 1, or 0 where it holds no text. Both are nullptr without text, or past NNL_MOST_LABELS.
     */
    const char **labels;
    size_t n_labels;
    uint16_t *label_of;
    /* Of a column of clock or date stamps, whose values are seconds but not counted as numbers. */
    nnl_stamps *stamps;
} nnl_column;

/* What was understood of the file. All is zero for rows that come from no file. */
typedef struct {
    bool is_matlab;
    const char *left_out;         /* a MAT-file's variables that give no column, or nullptr */
    char separator, decimal_mark; /* the mark is 0 if no number has one */
    int names_line, units_line;   /* or 0 */
    size_t skipped_lines, first_skipped_line; /* empty lines and comments among the rows */
} nnl_table_layout;

typedef struct {
    const char *path;
    nnl_column *columns;
    size_t n_columns, n_rows;
    int *lines;         /* each row's line in the file; in a MAT-file, its number from 1 */
    double sample_time; /* as the file states it outside its columns, or 0 */
    const char *sample_time_name;
    nnl_table_layout layout;
} nnl_table;

nnl_status nnl_table_read(const char *path, nnl_table *table, nnl_arena *arena, nnl_error *err);

/* By name, or else by number from 1. `at` is where the user asked for it. */
nnl_status nnl_table_find(const nnl_table *table, const char *name, nnl_where at, size_t *column,
                          nnl_arena *arena, nnl_error *err);

bool nnl_table_has_header(const nnl_table *table);

/* For messages: "column 2 (speed)", and "line 7" or a MAT-file's "row 7". */
const char *nnl_column_title(const nnl_table *table, size_t column, nnl_arena *arena);
const char *nnl_row_title(const nnl_table *table, size_t row, nnl_arena *arena);

/* Each names the first such cell of a column. Stamps count as text. */
nnl_status nnl_table_refuse_text(const nnl_table *table, size_t column, nnl_error *err);
nnl_status nnl_table_refuse_empty(const nnl_table *table, size_t column, nnl_error *err);

/* Both of these. */
nnl_status nnl_table_require_numbers(const nnl_table *table, size_t column, nnl_error *err);

static inline nnl_where nnl_table_where(const nnl_table *table, size_t row, size_t column) {
    return (nnl_where){table->path, table->lines[row], (int)column + 1};
}

#endif
