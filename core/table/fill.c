#include "core/table/fill.h"

#include "core/names.h"
#include "core/parallel.h"
#include "core/text.h"
#include <math.h>
#include <string.h>

enum { PIECES_AT_ONCE = 64 };

/* The first number with a decimal mark. */
typedef struct {
    char mark;
    const char *text;
    nnl_where at;
} decimal_use;

/* One piece's rows, as a table of its own over the whole table's arrays. */
typedef struct {
    nnl_table table;
    const nnl_dialect *dialect;
    nnl_piece piece;
    decimal_use decimals;
    nnl_status status;
    nnl_arena *arena;
    nnl_error *err;
} part;

typedef struct {
    nnl_table *table;
    const nnl_pieces *pieces;
    const nnl_dialect *dialect;
    decimal_use decimals;
    size_t first; /* piece */
    part parts[PIECES_AT_ONCE];
    nnl_arena *arena;
} filler;

static nnl_status check_decimals(decimal_use *first, decimal_use next, nnl_arena *arena,
                                 nnl_error *err) {
    if (next.mark && !first->mark) {
        *first = (decimal_use){next.mark, nnl_format(arena, "%s", next.text), next.at};
    } else if (next.mark && next.mark != first->mark) {
        return NNL_FAIL(
            err, next.at,
            "'%s' has a '%c' where '%s' on line %d has a '%c'; use one decimal mark, and no "
            "thousands separators",
            next.text, next.mark, first->text, first->at.line, first->mark);
    }
    return NNL_OK;
}

static void give_up_labels(nnl_column *column) {
    column->labels = nullptr;
    column->label_of = nullptr;
    column->n_labels = 0;
}

static void add_text(nnl_column *column, size_t row, const char *text, size_t most_rows,
                     nnl_arena *arena) {
    if (!column->first_text) {
        column->first_text = nnl_format(arena, "%s", text);
        column->first_text_row = row;
        column->label_of = NNL_NEW(arena, uint16_t, most_rows);
    }
    if (!column->label_of) {
        return;
    }
    size_t index = nnl_find_name(NNL_NAMES(column->labels, column->n_labels), text);
    if (index == NNL_NONE && column->n_labels == NNL_MOST_LABELS) {
        give_up_labels(column);
        return;
    }
    if (index == NNL_NONE) {
        index = column->n_labels;
        *NNL_PUSH(arena, const char *, column->labels, column->n_labels) =
            nnl_format(arena, "%s", text);
    }
    column->label_of[row] = (uint16_t)(index + 1);
}

static void add_stamp(const part *self, nnl_column *column, size_t row, const nnl_cell *cell) {
    nnl_stamp *stamp = &column->stamps->rows[self->piece.lines_before + row];
    *stamp = (nnl_stamp){0};
    column->n_numbers = 0;
    if (cell->kind != NNL_CELL_EMPTY && !nnl_stamp_read(cell->text, stamp, &column->values[row])) {
        add_text(column, row, cell->text, self->piece.lines, self->arena);
    }
}

static nnl_status add_row(part *self, const nnl_cells *row, int line) {
    nnl_table *table = &self->table;
    const size_t index = table->n_rows++;
    table->lines[index] = line;
    for (size_t j = 0; j < table->n_columns; j++) {
        nnl_column *column = &table->columns[j];
        const nnl_cell cell = j < row->count ? row->cells[j] : (nnl_cell){.kind = NNL_CELL_EMPTY};
        column->values[index] = cell.kind == NNL_CELL_NUMBER ? cell.value : NAN;
        column->n_numbers += cell.kind == NNL_CELL_NUMBER;
        if (column->stamps) {
            add_stamp(self, column, index, &cell);
        } else if (cell.kind == NNL_CELL_TEXT) {
            add_text(column, index, cell.text, self->piece.lines, self->arena);
        } else if (cell.decimal_mark != self->decimals.mark) {
            const decimal_use use = {cell.decimal_mark, cell.text,
                                     nnl_table_where(table, index, j)};
            NNL_TRY(check_decimals(&self->decimals, use, self->arena, self->err));
        }
    }
    const size_t labelled = self->dialect->names.count;
    const size_t most =
        labelled > 0 && self->dialect->separator == ',' ? labelled : table->n_columns;
    if (row->count > most && row->cells[row->count - 1].kind == NNL_CELL_NUMBER) {
        return NNL_FAIL(
            self->err, nnl_table_where(table, index, most),
            "this row has %zu cells, but the table has %zu columns; name every column, and "
            "with decimal commas, separate the cells with ';'",
            row->count, most);
    }
    return NNL_OK;
}

static bool visit(void *context, const nnl_cells *row) {
    part *self = context;
    const int line = (int)self->piece.lines_before + row->line;
    if (line >= self->dialect->first_line && !nnl_row_is_comment(row)) {
        self->status = add_row(self, row, line);
    }
    return self->status == NNL_OK;
}

static nnl_status read_part(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    filler *whole = context;
    const nnl_piece piece = whole->pieces->items[whole->first + index];
    part self = {.table = *whole->table,
                 .dialect = whole->dialect,
                 .piece = piece,
                 .arena = arena,
                 .err = err};
    self.table.columns = NNL_NEW(arena, nnl_column, self.table.n_columns);
    self.table.n_rows = 0;
    self.table.lines += piece.lines_before;
    for (size_t j = 0; j < self.table.n_columns; j++) {
        self.table.columns[j].values = whole->table->columns[j].values + piece.lines_before;
        self.table.columns[j].stamps = whole->table->columns[j].stamps;
    }
    nnl_bytes text;
    NNL_TRY(nnl_pieces_read(whole->pieces, whole->first + index, 1, &text, arena, err));
    nnl_rows_visit(text.data, text.size, self.dialect->separator, visit, &self, arena);
    whole->parts[index] = self;
    return self.status;
}

static void join_texts(const filler *self, const nnl_column *own, size_t rows, nnl_column *column) {
    const size_t first = self->table->n_rows;
    if (own->first_text) {
        add_text(column, first + own->first_text_row, own->first_text, self->pieces->lines,
                 self->arena);
    }
    if (own->first_text && !own->label_of) {
        give_up_labels(column);
    }
    for (size_t row = 0; own->label_of && row < rows; row++) {
        if (own->label_of[row] > 0) {
            add_text(column, first + row, own->labels[own->label_of[row] - 1], self->pieces->lines,
                     self->arena);
        }
    }
}

/* Closes the gap that lines without data have left. */
static nnl_status join(filler *self, const part *next, nnl_error *err) {
    nnl_table *table = self->table;
    const size_t rows = next->table.n_rows;
    memmove(table->lines + table->n_rows, next->table.lines, rows * sizeof *table->lines);
    for (size_t j = 0; j < table->n_columns; j++) {
        const nnl_column *own = &next->table.columns[j];
        nnl_column *column = &table->columns[j];
        memmove(column->values + table->n_rows, own->values, rows * sizeof *own->values);
        if (column->stamps) {
            nnl_stamp *stamps = column->stamps->rows;
            memmove(stamps + table->n_rows, stamps + next->piece.lines_before,
                    rows * sizeof *stamps);
        }
        column->n_numbers += own->n_numbers;
        join_texts(self, own, rows, column);
    }
    table->n_rows += rows;
    return check_decimals(&self->decimals, next->decimals, self->arena, err);
}

static nnl_status read_some(void *context, nnl_arena *passing, nnl_error *err) {
    filler *self = context;
    const size_t left = self->pieces->count - self->first;
    const size_t count = left < PIECES_AT_ONCE ? left : PIECES_AT_ONCE;
    NNL_TRY(nnl_jobs_run((nnl_jobs){read_part, self, count, 0}, passing, err));
    for (size_t i = 0; i < count; i++) {
        NNL_TRY(join(self, &self->parts[i], err));
    }
    return NNL_OK;
}

nnl_status nnl_table_fill(nnl_table *table, const nnl_pieces *pieces, const nnl_dialect *dialect,
                          nnl_arena *arena, nnl_error *err) {
    table->lines = NNL_NEW(arena, int, pieces->lines);
    for (size_t j = 0; j < table->n_columns; j++) {
        table->columns[j].values = NNL_NEW(arena, double, pieces->lines);
        if (dialect->has_stamps[j]) {
            table->columns[j].stamps = NNL_NEW(arena, nnl_stamps, 1);
            table->columns[j].stamps->rows = NNL_NEW(arena, nnl_stamp, pieces->lines);
        }
    }
    filler self = {.table = table, .pieces = pieces, .dialect = dialect, .arena = arena};
    for (; self.first < pieces->count; self.first += PIECES_AT_ONCE) {
        NNL_TRY(nnl_arena_run_briefly(arena, read_some, &self, err));
    }
    table->layout.decimal_mark = self.decimals.mark;
    return NNL_OK;
}
