#include "core/table/table.h"

#include "core/names.h"
#include "core/table/dialect.h"
#include "core/text.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEGABYTES = 2000 };

typedef struct {
    nnl_table *table;
    const nnl_dialect *dialect;
    size_t most_rows;
    char decimal_mark;
    nnl_status status;
    nnl_arena *arena;
    nnl_error *err;
} filler;

static void add_label(const filler *self, nnl_column *column, size_t row, const char *text) {
    if (!column->first_text) {
        column->first_text = nnl_format(self->arena, "%s", text);
        column->first_text_row = row;
        column->label_of = NNL_NEW(self->arena, uint16_t, self->most_rows);
    }
    size_t index =
        column->label_of ? nnl_find_name(NNL_NAMES(column->labels, column->n_labels), text) : 0;
    if (index == NNL_NONE && column->n_labels == NNL_MOST_LABELS) {
        column->labels = NULL;
        column->label_of = NULL;
        column->n_labels = 0;
    } else if (index == NNL_NONE) {
        index = column->n_labels;
        *NNL_PUSH(self->arena, const char *, column->labels, column->n_labels) =
            nnl_format(self->arena, "%s", text);
    }
    if (column->label_of) {
        column->label_of[row] = (uint16_t)(index + 1);
    }
}

static nnl_status add_row(filler *self, const nnl_cells *row) {
    nnl_table *table = self->table;
    const size_t index = table->n_rows++;
    table->lines[index] = row->line;
    for (size_t j = 0; j < table->n_columns; j++) {
        nnl_column *column = &table->columns[j];
        const nnl_cell cell = j < row->count ? row->cells[j] : (nnl_cell){.kind = NNL_CELL_EMPTY};
        column->values[index] = cell.kind == NNL_CELL_NUMBER ? cell.value : NAN;
        column->n_numbers += cell.kind == NNL_CELL_NUMBER;
        if (cell.kind == NNL_CELL_TEXT) {
            add_label(self, column, index, cell.text);
        }
        if (cell.decimal_mark && self->decimal_mark && cell.decimal_mark != self->decimal_mark) {
            return NNL_FAIL(
                self->err, nnl_table_where(table, index, j),
                "'%s' has a '%c' where other numbers have a '%c'; use one decimal mark, "
                "and no thousands separators",
                cell.text, cell.decimal_mark, self->decimal_mark);
        }
        self->decimal_mark = (char)(cell.decimal_mark ? cell.decimal_mark : self->decimal_mark);
    }
    const size_t labelled = self->dialect->names.count;
    const size_t most =
        labelled > 0 && self->dialect->separator == ',' ? labelled : table->n_columns;
    if (row->count > most && row->cells[row->count - 1].kind == NNL_CELL_NUMBER) {
        return NNL_FAIL(self->err, nnl_table_where(table, index, most),
                        "this row has %zu cells, but the table has %zu columns; with decimal "
                        "commas, separate the cells with ';'",
                        row->count, most);
    }
    return NNL_OK;
}

static bool visit(void *context, const nnl_cells *row) {
    filler *self = context;
    if (row->line >= self->dialect->first_line && !nnl_row_is_comment(row)) {
        self->status = add_row(self, row);
    }
    return self->status == NNL_OK;
}

/* "speed (m/s)" and "speed [m/s]" are a name and a unit. */
static void label(nnl_column *column, const char *heading, const char *unit, nnl_arena *arena) {
    heading += strspn(heading, "#% ");
    size_t length = strcspn(heading, "([");
    if (length > 0 && heading[length]) {
        unit = heading + length;
    } else {
        length = strlen(heading);
    }
    while (length > 0 && heading[length - 1] == ' ') {
        length--;
    }
    column->name = length > 0 ? nnl_substring(arena, heading, length) : NULL;
    unit += strspn(unit, "([");
    column->unit = *unit ? nnl_substring(arena, unit, strcspn(unit, ")]")) : NULL;
}

static size_t count_lines(const char *text) {
    size_t lines = 1;
    for (text += strcspn(text, "\r\n"); *text; text += strcspn(text, "\r\n")) {
        text += strspn(text, "\r\n");
        lines++;
    }
    return lines;
}

nnl_status nnl_table_read(const char *path, nnl_table *table, nnl_arena *arena, nnl_error *err) {
    nnl_bytes text;
    NNL_TRY(nnl_file_read(path, MOST_MEGABYTES, &text, arena, err));
    if (strlen(text.data) != text.size) {
        return NNL_FAIL(err, NNL_IN_FILE(path), "this is not UTF-8 text; save it as CSV in UTF-8");
    }
    text = nnl_without_byte_order_mark(text);
    const nnl_dialect dialect = nnl_dialect_find(text, arena);
    if (dialect.first_line == 0) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "found no rows of numbers; separate cells with commas, semicolons, tabs or "
                        "spaces, and leave units out of them");
    }
    const size_t most_rows = count_lines(text.data);
    if (dialect.n_columns > NNL_MOST_COLUMNS || most_rows * dialect.n_columns > 16 * text.size) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "a table may have at most %d columns, and most rows must fill them",
                        NNL_MOST_COLUMNS);
    }
    *table = (nnl_table){
        .path = path,
        .columns = NNL_NEW(arena, nnl_column, dialect.n_columns),
        .n_columns = dialect.n_columns,
        .lines = NNL_NEW(arena, int, most_rows),
    };
    for (size_t j = 0; j < table->n_columns; j++) {
        table->columns[j].values = NNL_NEW(arena, double, most_rows);
        label(&table->columns[j], j < dialect.names.count ? dialect.names.cells[j].text : "",
              j < dialect.units.count ? dialect.units.cells[j].text : "", arena);
    }
    filler self = {
        .table = table, .dialect = &dialect, .most_rows = most_rows, .arena = arena, .err = err};
    nnl_rows_visit(text.data, text.size, dialect.separator, visit, &self, arena);
    return self.status;
}

nnl_status nnl_table_find(const nnl_table *table, const char *name, nnl_where at, size_t *column,
                          nnl_arena *arena, nnl_error *err) {
    const nnl_names names = NNL_NAMES(table->columns, table->n_columns);
    nnl_column wanted = {0};
    label(&wanted, name, "", arena);
    *column = wanted.name ? nnl_find_word(names, wanted.name) : NNL_NONE;
    if (*column != NNL_NONE) {
        const nnl_names later = NNL_NAMES(table->columns + *column + 1, names.count - *column - 1);
        return nnl_find_name(later, table->columns[*column].name) == NNL_NONE
                   ? NNL_OK
                   : NNL_FAIL(err, at, "%s has two columns named '%s'; give a number from 1",
                              table->path, wanted.name);
    }
    const size_t number = strspn(name, "0123456789") == strlen(name) ? strtoul(name, NULL, 10) : 0;
    if (number >= 1 && number <= table->n_columns) {
        *column = number - 1;
        return NNL_OK;
    }
    nnl_error_unknown(err, at, "column", name, names);
    nnl_error_append(err, " (or give a number from 1 to %zu)", table->n_columns);
    return NNL_BAD_INPUT;
}

nnl_status nnl_table_require_numbers(const nnl_table *table, size_t column, nnl_error *err) {
    const nnl_column *self = &table->columns[column];
    if (self->first_text) {
        return NNL_FAIL(err, nnl_table_where(table, self->first_text_row, column),
                        "'%s' in column %zu is not a number; mend it or remove the row",
                        self->first_text, column + 1);
    }
    for (size_t i = 0; i < table->n_rows; i++) {
        if (isnan(self->values[i])) {
            return NNL_FAIL(err, nnl_table_where(table, i, column),
                            "column %zu has no value here; fill it in or remove the row",
                            column + 1);
        }
    }
    return NNL_OK;
}
