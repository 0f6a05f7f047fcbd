#include "core/table/dialect.h"

#include "core/names.h"
#include "core/table/time_column.h"
#include "core/text.h"
#include <string.h>

enum { SAMPLE_ROWS = 400, SAMPLE_CELLS = 100000 };

typedef struct {
    char separator;
    nnl_cells rows[SAMPLE_ROWS];
    size_t count, cells;
    size_t digits; /* in cells that are numbers: the right separator finds the most */
    nnl_arena *arena;
} sample;

static bool keep_row(void *context, const nnl_cells *row) {
    sample *self = context;
    nnl_cell *cells = NNL_COPY(self->arena, nnl_cell, row->cells, row->count);
    for (size_t i = 0; i < row->count; i++) {
        cells[i].text = nnl_format(self->arena, "%s", cells[i].text);
    }
    self->rows[self->count++] = (nnl_cells){cells, row->count, row->line};
    self->cells += row->count;
    return self->count < SAMPLE_ROWS && self->cells < SAMPLE_CELLS;
}

static nnl_cell_kind kind_at(const nnl_cells *row, size_t column) {
    return column < row->count ? row->cells[column].kind : NNL_CELL_EMPTY;
}

/* The later half of the sample is taken as data: a title lies above it. LabVIEW's may be longer
 * than that, but is known by the header that follows it. */
static size_t body_start(const sample *self) {
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->rows[i].cells[0].text, "X_Value") == 0) {
            return i + 1 > self->count / 2 ? i + 1 : self->count / 2;
        }
    }
    return self->count / 2;
}

bool nnl_has_grouped_digits(const char *text) {
    const char *const digits = "0123456789";
    text += *text == '-';
    const size_t leading = strspn(text, digits);
    const size_t mark = strspn(text + leading, ",.' \u00A0\u202F");
    return leading >= 1 && leading <= 3 && strspn(text + leading + mark, digits) == 3 &&
           text[strspn(text, "0123456789,.' \u00A0\u202F")] == '\0';
}

static bool is_stamp(const nnl_cell *cell) {
    nnl_stamp stamp;
    double seconds = 0;
    return cell->kind == NNL_CELL_TEXT && nnl_stamp_read(cell->text, &stamp, &seconds);
}

/* Grouped numbers are refused later. They count here, or else their own commas would win. */
static bool speaks_for(char separator, const nnl_cells *row, const nnl_cell *cell) {
    return cell->kind == NNL_CELL_NUMBER || (row->count > 1 && is_stamp(cell)) ||
           (row->count > 1 && separator != ' ' && nnl_has_grouped_digits(cell->text));
}

static sample *take_sample(nnl_bytes text, char separator, nnl_arena *arena) {
    sample *self = NNL_NEW(arena, sample, 1);
    self->separator = separator;
    self->arena = arena;
    nnl_rows_visit(text.data, text.size, separator, keep_row, self, arena);
    for (size_t i = body_start(self); i < self->count; i++) {
        for (size_t j = 0; j < self->rows[i].count; j++) {
            const nnl_cell *cell = &self->rows[i].cells[j];
            const bool counts = speaks_for(separator, &self->rows[i], cell);
            for (const char *c = cell->text; counts && *c; c++) {
                self->digits += nnl_is_digit(*c);
            }
        }
    }
    return self;
}

typedef struct {
    size_t count, n_numeric;
    nnl_cell_kind kinds[NNL_MOST_COLUMNS + 1];
    const bool *has_stamps;
} shape;

static size_t count_kind(const nnl_cells *row, nnl_cell_kind kind) {
    size_t count = 0;
    for (size_t j = 0; j < row->count; j++) {
        count += row->cells[j].kind == kind;
    }
    return count;
}

bool nnl_row_is_comment(const nnl_cells *row) {
    const char *first = row->cells[0].text;
    if (row->cells[0].kind != NNL_CELL_TEXT || first[0] != '#') {
        return false;
    }
    const bool is_one_word = (nnl_is_letter(first[1]) || first[1] == '#') && !strchr(first, ' ');
    return !is_one_word || (count_kind(row, NNL_CELL_NUMBER) == 0 && !strpbrk(first, "!?"));
}

static bool *find_stamps(const sample *self, size_t first, size_t n_columns) {
    bool *has_stamps = NNL_NEW(self->arena, bool, n_columns);
    for (size_t j = 0; j < n_columns; j++) {
        size_t stamps = 0;
        size_t filled = 0;
        for (size_t i = first; i < self->count; i++) {
            if (kind_at(&self->rows[i], j) != NNL_CELL_EMPTY &&
                !nnl_row_is_comment(&self->rows[i])) {
                filled++;
                stamps += is_stamp(&self->rows[i].cells[j]);
            }
        }
        has_stamps[j] = 2 * stamps > filled;
    }
    return has_stamps;
}

/* What each column mostly holds, in rows that have numbers. */
static void find_shape(const sample *self, shape *found) {
    int lead[NNL_MOST_COLUMNS + 1] = {0}; /* numbers less texts */
    bool used[NNL_MOST_COLUMNS + 1] = {0};
    for (size_t i = body_start(self); i < self->count; i++) {
        const nnl_cells *row = &self->rows[i];
        const bool has_numbers = count_kind(row, NNL_CELL_NUMBER) > 0 && !nnl_row_is_comment(row);
        for (size_t j = 0; has_numbers && j < row->count; j++) {
            lead[j] += (kind_at(row, j) == NNL_CELL_NUMBER) - (kind_at(row, j) == NNL_CELL_TEXT);
            used[j] |= kind_at(row, j) != NNL_CELL_EMPTY;
            found->count = j < found->count ? found->count : j + 1;
        }
    }
    for (size_t j = 0; j < found->count; j++) {
        found->kinds[j] = !used[j]       ? NNL_CELL_EMPTY
                          : lead[j] >= 0 ? NNL_CELL_NUMBER
                                         : NNL_CELL_TEXT;
        found->n_numeric += found->kinds[j] == NNL_CELL_NUMBER;
    }
    found->has_stamps = find_stamps(self, body_start(self), found->count);
}

static bool is_data(const nnl_cells *row, const shape *data) {
    size_t numbers = 0;
    for (size_t j = 0; j < data->count; j++) {
        if (kind_at(row, j) == NNL_CELL_TEXT &&
            (data->has_stamps[j] ? !is_stamp(&row->cells[j]) : data->kinds[j] != NNL_CELL_TEXT)) {
            return false;
        }
        numbers += kind_at(row, j) == NNL_CELL_NUMBER;
    }
    return 2 * numbers > data->n_numeric && !nnl_row_is_comment(row);
}

/* A header labels every column of numbers, or all but the first, which may be an index. */
static bool is_header(const nnl_cells *row, const shape *data) {
    for (size_t j = 1; j < data->count; j++) {
        if (data->kinds[j] == NNL_CELL_NUMBER && (j >= row->count || !*row->cells[j].text)) {
            return false;
        }
    }
    return true;
}

static bool looks_like_unit(const char *text) {
    static const char *const units[] = {
        "",   "-",  "%",    "s",  "sec", "second", "seconds", "ms",  "min", "h",
        "V",  "mV", "Volt", "A",  "mA",  "K",      "degC",    "rad", "deg", "m",
        "mm", "cm", "N",    "Nm", "Pa",  "bar",    "Hz",      "rpm", "W"};
    return nnl_find_name(NNL_NAMES(units, NNL_COUNT(units)), text) != NNL_NONE || text[0] == '(' ||
           text[0] == '[' || strchr(text, '/') || strstr(text, "°");
}

/* Otherwise the row holds the names, and the one above is a title. */
static bool is_units(const nnl_cells *row, const nnl_cells *above, const shape *data) {
    size_t units = 0;
    for (size_t j = 0; j < row->count; j++) {
        units += looks_like_unit(row->cells[j].text);
    }
    return 2 * units >= row->count && is_header(above, data) && above->count >= row->count;
}

/* Whether each cell could be a name or a unit, and not a mistyped number such as 1x, (2) or ?. */
static bool is_all_words(const nnl_cells *row) {
    for (size_t j = 0; j < row->count; j++) {
        const char *text = row->cells[j].text;
        const char *start = text + strspn(text, "#%([_ ");
        if (!nnl_is_letter(*start) && !(*start & 0x80) && !looks_like_unit(text)) {
            return false;
        }
        if (row->cells[j].kind == NNL_CELL_NUMBER || is_stamp(&row->cells[j]) ||
            (text[0] == '(' && nnl_is_digit(text[1]) && text[2] != '/')) {
            return false;
        }
    }
    return count_kind(row, NNL_CELL_TEXT) > 0; /* a row of NaN is a gap */
}

/* Rows between a header and the first clean row are data with faults, which must be named and not
 * skipped. Returns where the data then starts. */
static size_t with_faulty_rows(const sample *self, size_t first, const shape *data) {
    size_t start = first;
    bool is_above_header = false;
    for (size_t i = first; i-- > 0 && self->rows[i].count <= data->count + 1;) {
        const nnl_cells *row = &self->rows[i];
        if (!is_all_words(row)) {
            if (is_above_header && kind_at(row, 0) == NNL_CELL_TEXT &&
                !(data->has_stamps[0] && is_stamp(row->cells))) {
                break; /* a setting, such as "Gain,5" */
            }
            start = i;
        } else if (start < first && is_header(row, data)) {
            return start;
        } else if (!is_header(row, data)) {
            break;
        } else {
            is_above_header = true;
        }
    }
    return first;
}

static nnl_cells find_sample_time(const sample *self, size_t first) {
    for (size_t i = first; i-- > 0;) {
        const nnl_cells *row = &self->rows[i];
        if (kind_at(row, 1) == NNL_CELL_NUMBER && row->cells[1].value > 0 &&
            kind_at(row, 2) != NNL_CELL_TEXT && nnl_names_sample_time(row->cells[0].text)) {
            return *row;
        }
    }
    return (nnl_cells){0};
}

/* Spaces cut "2024-12-31 23:59:59" in two, and leave the header a cell short. */
static nnl_cells over_cut_stamps(nnl_cells row, const nnl_dialect *dialect, nnl_arena *arena) {
    const bool is_short = dialect->separator == ' ' && row.count + 1 == dialect->n_columns;
    for (size_t j = 0; is_short && j < row.count; j++) {
        if (dialect->has_stamps[j] && dialect->has_stamps[j + 1]) {
            nnl_cell *cells = NNL_NEW(arena, nnl_cell, row.count + 1);
            memcpy(cells, row.cells, j * sizeof *cells);
            cells[j].text = "";
            memcpy(cells + j + 1, row.cells + j, (row.count - j) * sizeof *cells);
            return (nnl_cells){cells, row.count + 1, row.line};
        }
    }
    return row;
}

static nnl_dialect describe(const sample *self) {
    shape data = {0};
    find_shape(self, &data);
    nnl_dialect dialect = {.separator = self->separator, .n_columns = data.count};
    size_t first = 0;
    while (first < self->count && !is_data(&self->rows[first], &data)) {
        first++;
    }
    if (first == self->count) {
        return dialect;
    }
    first = with_faulty_rows(self, first, &data);
    dialect.first_line = self->rows[first].line;
    const size_t first_data = first;
    if (first >= 2 && is_units(&self->rows[first - 1], &self->rows[first - 2], &data)) {
        dialect.units = self->rows[--first];
    }
    /* Too few names are kept too: they show that decimal commas have split the cells. */
    if (first >= 1 && (is_header(&self->rows[first - 1], &data) ||
                       count_kind(&self->rows[first - 1], NNL_CELL_TEXT) > 1)) {
        dialect.names = self->rows[first - 1];
    }
    if (dialect.names.count > data.count && strcmp(dialect.names.cells[0].text, "#") == 0) {
        dialect.names =
            (nnl_cells){dialect.names.cells + 1, dialect.names.count - 1, dialect.names.line};
    }
    dialect.n_columns = dialect.names.count > data.count ? dialect.names.count : data.count;
    dialect.has_stamps = find_stamps(self, first_data, dialect.n_columns);
    dialect.sample_time = find_sample_time(self, first);
    dialect.names = over_cut_stamps(dialect.names, &dialect, self->arena);
    return dialect;
}

/* "0,5" under a single name is one column with decimal commas, not two columns. */
static bool is_one_column(const sample *by_comma, const nnl_dialect *dialect) {
    for (size_t i = 1; i < by_comma->count; i++) {
        if (by_comma->rows[i].line == dialect->first_line) {
            return dialect->n_columns == 2 && by_comma->rows[i - 1].count == 1;
        }
    }
    return false;
}

nnl_dialect nnl_dialect_find(nnl_bytes text, nnl_arena *arena) {
    const sample *by_comma = take_sample(text, ',', arena);
    const sample *best = by_comma;
    const sample *by_semicolon = nullptr;
    for (const char *separator = ";\t| "; *separator; separator++) {
        if (!strchr(text.data, *separator) && by_semicolon) {
            continue;
        }
        const sample *other = take_sample(text, *separator, arena);
        by_semicolon = by_semicolon ? by_semicolon : other;
        /* Samples that the limit on cells cut short compare by their share for each row. */
        best = other->digits * best->count > best->digits * other->count ? other : best;
    }
    const nnl_dialect dialect = describe(best);
    const bool is_tie = by_semicolon->digits == best->digits;
    return best == by_comma && is_tie && is_one_column(best, &dialect) ? describe(by_semicolon)
                                                                       : dialect;
}
