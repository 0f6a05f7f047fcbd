#include "core/table/table.h"

#include "core/names.h"
#include "core/table/fill.h"
#include "core/table/matlab.h"
#include "core/text.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLED_PIECES = 2 };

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
    column->name = length > 0 ? nnl_substring(arena, heading, length) : nullptr;
    unit += strspn(unit, "([");
    column->unit = *unit ? nnl_substring(arena, unit, strcspn(unit, ")]")) : nullptr;
}

/* Clock times take their dates from a column of nothing but dates. */
static void settle_stamps(const nnl_table *table) {
    const nnl_stamps *dates = nullptr;
    for (size_t j = table->n_columns; j-- > 0;) {
        nnl_stamps *stamps = table->columns[j].stamps;
        for (size_t i = 0; stamps && i < table->n_rows; i++) {
            stamps->has_date |= stamps->rows[i].year > 0;
            stamps->has_clock |= stamps->rows[i].has_clock;
        }
        dates = stamps && stamps->has_date && !stamps->has_clock ? stamps : dates;
    }
    for (size_t j = 0; j < table->n_columns; j++) {
        if (table->columns[j].stamps) {
            nnl_stamps_settle(table->columns[j].stamps, dates, table->columns[j].values,
                              table->n_rows);
        }
    }
}

static void note_layout(nnl_table *table, const nnl_dialect *dialect, nnl_arena *arena) {
    nnl_table_layout *layout = &table->layout;
    layout->separator = dialect->separator;
    layout->names_line = dialect->names.line;
    layout->units_line = dialect->units.line;
    for (size_t i = table->n_rows; i-- > 1;) {
        if (table->lines[i] > table->lines[i - 1] + 1) {
            layout->skipped_lines += (size_t)(table->lines[i] - table->lines[i - 1] - 1);
            layout->first_skipped_line = (size_t)table->lines[i - 1] + 1;
        }
    }
    const nnl_cells *stated = &dialect->sample_time;
    if (stated->count > 0) {
        table->sample_time = stated->cells[1].value;
        table->sample_time_name =
            nnl_format(arena, "%s on line %d", stated->cells[0].text, stated->line);
    }
}

nnl_status nnl_table_read(const char *path, nnl_table *table, nnl_arena *arena, nnl_error *err) {
    if (nnl_is_mat_file(path)) {
        return nnl_matlab_read(path, table, arena, err);
    }
    nnl_pieces pieces;
    nnl_bytes head;
    NNL_TRY(nnl_pieces_find(path, &pieces, arena, err));
    NNL_TRY(nnl_pieces_read(&pieces, 0, SAMPLED_PIECES, &head, arena, err));
    const nnl_dialect dialect = nnl_dialect_find(head, arena);
    if (dialect.first_line == 0) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "found no rows of numbers; separate cells with commas, semicolons, tabs or "
                        "spaces, and leave units and thousands separators out of them");
    }
    if (dialect.n_columns > NNL_MOST_COLUMNS ||
        pieces.lines * dialect.n_columns > 16 * pieces.size) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "a table may have at most %d columns, and most rows must fill them",
                        NNL_MOST_COLUMNS);
    }
    *table = (nnl_table){
        .path = path,
        .columns = NNL_NEW(arena, nnl_column, dialect.n_columns),
        .n_columns = dialect.n_columns,
    };
    for (size_t j = 0; j < table->n_columns; j++) {
        label(&table->columns[j], j < dialect.names.count ? dialect.names.cells[j].text : "",
              j < dialect.units.count ? dialect.units.cells[j].text : "", arena);
    }
    NNL_TRY(nnl_table_fill(table, &pieces, &dialect, arena, err));
    settle_stamps(table);
    note_layout(table, &dialect, arena);
    return NNL_OK;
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
    const size_t number =
        strspn(name, "0123456789") == strlen(name) ? strtoul(name, nullptr, 10) : 0;
    if (number >= 1 && number <= table->n_columns) {
        *column = number - 1;
        return NNL_OK;
    }
    nnl_error_unknown(err, at, "column", name, names);
    nnl_error_append(err, " (or give a number from 1 to %zu)", table->n_columns);
    if (table->layout.left_out) {
        nnl_error_append(err, "; only variables of %zu rows are columns, and not %s", table->n_rows,
                         table->layout.left_out);
    }
    return NNL_BAD_INPUT;
}

bool nnl_table_has_header(const nnl_table *table) {
    for (size_t i = 0; i < table->n_columns; i++) {
        if (table->columns[i].name) {
            return true;
        }
    }
    return false;
}

const char *nnl_column_title(const nnl_table *table, size_t column, nnl_arena *arena) {
    const char *name = table->columns[column].name;
    return name ? nnl_format(arena, "column %zu (%s)", column + 1, name)
                : nnl_format(arena, "column %zu", column + 1);
}

const char *nnl_row_title(const nnl_table *table, size_t row, nnl_arena *arena) {
    return nnl_format(arena, "%s %d", table->layout.is_matlab ? "row" : "line", table->lines[row]);
}

nnl_status nnl_table_refuse_text(const nnl_table *table, size_t column, nnl_error *err) {
    const nnl_column *self = &table->columns[column];
    if (self->stamps) {
        return NNL_FAIL(err, nnl_table_where(table, 0, column),
                        "column %zu holds %s, which can only be the time; choose another",
                        column + 1, self->stamps->reading);
    }
    if (!self->first_text) {
        return NNL_OK;
    }
    nnl_error_set(err, nnl_table_where(table, self->first_text_row, column), "'%s' in column %zu",
                  self->first_text, column + 1);
    if (self->name) {
        nnl_error_append(err, " (%s)", self->name);
    }
    nnl_error_append(err, " is not a number; %s",
                     nnl_has_grouped_digits(self->first_text)
                         ? "save the numbers without thousands separators"
                         : "mend it or remove the row");
    return NNL_BAD_INPUT;
}

nnl_status nnl_table_refuse_empty(const nnl_table *table, size_t column, nnl_error *err) {
    const nnl_column *self = &table->columns[column];
    for (size_t i = 0; i < table->n_rows; i++) {
        if (isnan(self->values[i])) {
            return NNL_FAIL(err, nnl_table_where(table, i, column),
                            "column %zu has no value here; fill it in or remove the row",
                            column + 1);
        }
    }
    return NNL_OK;
}

nnl_status nnl_table_require_numbers(const nnl_table *table, size_t column, nnl_error *err) {
    NNL_TRY(nnl_table_refuse_text(table, column, err));
    return nnl_table_refuse_empty(table, column, err);
}
