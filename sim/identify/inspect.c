#include "sim/identify/inspect.h"

#include "core/text.h"
#include "sim/report/json.h"
#include "sim/train/columns.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_SHOWN_GAPS = 10, MOST_LISTED_GAPS = 1000 };

typedef struct {
    const nnl_table *table;
    json_t *json;
    nnl_findings *findings;
    nnl_sheet *facts;
    nnl_arena *arena;
} inspection;

static void state(const inspection *self, const char *topic, const char *text) {
    nnl_sheet_text(self->facts, topic, self->arena);
    nnl_sheet_text(self->facts, text, self->arena);
}

/* Null for nullptr. JSON cannot hold what is not UTF-8, so such bytes become question marks. */
static void set_text(const inspection *self, json_t *object, const char *key, const char *text) {
    json_t *value = text ? json_string(text) : json_null();
    if (!value && text) {
        char *plain = nnl_format(self->arena, "%s", text);
        for (char *c = plain; *c; c++) {
            *c = (char)(*c & 0x80 ? '?' : *c);
        }
        value = json_string(plain);
    }
    json_object_set_new(object, key, value);
}

static void set_place(json_t *object, const char *key, size_t from_one) {
    json_object_set_new(object, key,
                        from_one > 0 ? json_integer((json_int_t)from_one) : json_null());
}

static const char *mark_name(char mark) {
    switch (mark) {
    case ',':
        return "comma";
    case '.':
        return "point";
    case ';':
        return "semicolon";
    case '\t':
        return "tab";
    case '|':
        return "bar";
    case ' ':
        return "spaces";
    default:
        return nullptr;
    }
}

static void show_text_layout(const inspection *self, size_t title_lines) {
    const nnl_table *table = self->table;
    const nnl_table_layout *layout = &table->layout;
    nnl_arena *arena = self->arena;
    state(self, "Rows",
          nnl_format(arena, "%zu, on lines %d to %d", table->n_rows, table->lines[0],
                     table->lines[table->n_rows - 1]));
    state(self, "Separator", table->n_columns > 1 ? mark_name(layout->separator) : "none");
    state(self, "Decimal mark", layout->decimal_mark ? mark_name(layout->decimal_mark) : "none");
    state(self, "Names",
          layout->names_line ? nnl_format(arena, "line %d", layout->names_line) : "none");
    if (layout->units_line) {
        state(self, "Units", nnl_format(arena, "line %d", layout->units_line));
    }
    if (title_lines > 0) {
        state(self, "Skipped",
              nnl_format(arena, "%zu other line%s above the rows", title_lines,
                         title_lines == 1 ? "" : "s"));
    }
    if (layout->skipped_lines > 0) {
        state(self, "Skipped",
              nnl_format(arena, "%zu empty or comment line%s among the rows, from line %zu",
                         layout->skipped_lines, layout->skipped_lines == 1 ? "" : "s",
                         layout->first_skipped_line));
    }
}

static void show_layout(const inspection *self) {
    const nnl_table_layout *layout = &self->table->layout;
    const size_t title_lines =
        (size_t)(self->table->lines[0] - 1 - (layout->names_line > 0) - (layout->units_line > 0));
    set_text(self, self->json, "file", self->table->path);
    nnl_json_set_count(self->json, "rows", self->table->n_rows);
    set_text(self, self->json, "separator", mark_name(layout->separator));
    set_text(self, self->json, "decimal_mark", mark_name(layout->decimal_mark));
    set_place(self->json, "names_line", (size_t)layout->names_line);
    set_place(self->json, "units_line", (size_t)layout->units_line);
    nnl_json_set_count(self->json, "skipped_lines", title_lines + layout->skipped_lines);
    set_text(self, self->json, "left_out", layout->left_out);
    if (!layout->is_matlab) {
        show_text_layout(self, title_lines);
        return;
    }
    state(self, "Rows", nnl_format(self->arena, "%zu, from a MAT-file", self->table->n_rows));
    if (layout->left_out) {
        state(self, "Left out", layout->left_out);
    }
}

static void show_gaps(const inspection *self, const nnl_timing *timing) {
    const size_t count = timing->spacing.n_breaks;
    json_t *lines = json_array();
    nnl_json_set_count(self->json, "gaps", count);
    json_object_set_new(self->json, "gap_lines", lines);
    for (size_t i = 0; i < count && i < MOST_LISTED_GAPS; i++) {
        json_array_append_new(lines, json_integer(self->table->lines[timing->spacing.breaks[i]]));
    }
    if (timing->column != NNL_NONE && !isnan(timing->sample_time)) {
        state(self, "Gaps in time", count > 0 ? nnl_format(self->arena, "%zu", count) : "none");
    }
    for (size_t i = 0; i < count && i < MOST_SHOWN_GAPS; i++) {
        state(self, "", nnl_timing_break(self->table, timing, i, self->arena));
    }
}

static void show_timing(const inspection *self, const nnl_timing *timing) {
    nnl_arena *arena = self->arena;
    const bool has_column = timing->column != NNL_NONE;
    const bool is_measured = has_column && !isnan(timing->sample_time);
    const double jitter = timing->spacing.jitter / timing->spacing.step;
    set_place(self->json, "time_column", has_column ? timing->column + 1 : 0);
    nnl_json_set_real(self->json, "sample_time", timing->sample_time);
    nnl_json_set_real(self->json, "jitter", is_measured ? jitter : NAN);
    state(self, "Time",
          has_column ? nnl_column_title(self->table, timing->column, arena) : "no column");
    state(self, "Sample time",
          isnan(timing->sample_time)
              ? "unknown"
              : nnl_format(arena, "%g s, from %s", timing->sample_time, timing->origin));
    const char *caveat = nnl_timing_caveat(self->table, timing, arena);
    if (is_measured) {
        state(self, "Jitter",
              caveat          ? caveat
              : jitter < 1e-4 ? "none"
                              : nnl_format(arena, "at most %.2g%% of a step", 100 * jitter));
    }
    show_gaps(self, timing);
}

static void show_column(const inspection *self, size_t index, nnl_sheet *sheet, json_t *json) {
    const nnl_column *column = &self->table->columns[index];
    const size_t n_rows = self->table->n_rows;
    nnl_arena *arena = self->arena;
    const char *const keys[] = {"first", "last", "min", "max"};
    double values[] = {column->values[0], column->values[n_rows - 1], NAN, NAN};
    size_t missing = 0;
    for (size_t i = 0; i < n_rows; i++) {
        values[2] = fmin(values[2], column->values[i]);
        values[3] = fmax(values[3], column->values[i]);
        missing += isnan(column->values[i]) ? 1 : 0;
    }
    const char *kind = column->stamps       ? "stamps"
                       : missing < n_rows   ? "numbers"
                       : column->first_text ? "text"
                                            : "empty";
    const char *unit = column->stamps ? "s" : column->unit;
    const char *name =
        column->name ? column->name : nnl_format(arena, NNL_UNNAMED_COLUMN "%zu", index + 1);
    set_text(self, json, "name", name);
    set_text(self, json, "unit", unit);
    set_text(self, json, "kind", kind);
    nnl_sheet_number(sheet, (double)index + 1, "", arena);
    nnl_sheet_text(sheet, name, arena);
    nnl_sheet_text(sheet, unit ? unit : "", arena);
    nnl_sheet_text(sheet, kind, arena);
    for (size_t i = 0; i < 4; i++) {
        nnl_json_set_real(json, keys[i], values[i]);
        nnl_sheet_number(sheet, NAN, isnan(values[i]) ? "-" : nnl_format(arena, "%.10g", values[i]),
                         arena);
    }
    nnl_json_set_count(json, "missing", missing);
    nnl_sheet_number(sheet, (double)missing, "", arena);
    nnl_error fault;
    if (column->n_numbers > 0 && nnl_table_refuse_text(self->table, index, &fault) != NNL_OK) {
        nnl_findings_remark(self->findings, nnl_format(arena, "%s", fault.message));
    }
}

static void show_columns(const inspection *self) {
    static const char *const headings[] = {"",     "Name",  "Unit", "Holds",   "First",
                                           "Last", "Least", "Most", "Missing", nullptr};
    nnl_sheet *sheet = nnl_findings_sheet(self->findings, "Columns", headings);
    json_t *columns = json_array();
    json_object_set_new(self->json, "columns", columns);
    for (size_t j = 0; j < self->table->n_columns; j++) {
        json_array_append_new(columns, json_object());
        show_column(self, j, sheet, json_array_get(columns, j));
    }
}

nnl_status nnl_inspect(const nnl_table *table, nnl_time_choice time, nnl_findings *findings,
                       nnl_error *err) {
    static const char *const headings[] = {"File", "", nullptr};
    nnl_arena *arena = findings->arena;
    nnl_timing timing;
    if (nnl_timing_read(table, time, &timing, arena, err) != NNL_OK) {
        if (timing.column == NNL_NONE) {
            return NNL_BAD_INPUT;
        }
        if (table->columns[timing.column].n_numbers == 0 ||
            !table->columns[timing.column].first_text) {
            nnl_findings_remark(findings, nnl_format(arena, "%s", err->message));
        }
        timing = (nnl_timing){.column = timing.column, .sample_time = NAN};
    }
    const inspection self = {table, nnl_json_results("inspect", 0, findings), findings,
                             nnl_findings_sheet(findings, "Understood", headings), arena};
    self.facts->cells[1].text = table->path;
    json_object_del(self.json, "seed");
    show_layout(&self);
    show_timing(&self, &timing);
    show_columns(&self);
    json_t *remarks = json_array();
    json_object_set_new(self.json, "remarks", remarks);
    for (size_t i = 0; i < findings->n_remarks; i++) {
        json_array_append_new(remarks, json_string(findings->remarks[i]));
    }
    findings->json = nnl_own(arena, json_dumps(self.json, JSON_INDENT(2)), free);
    return NNL_OK;
}
