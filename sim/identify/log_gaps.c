/* Where a log breaks, and what the user is told of it. */
#include "core/text.h"
#include "sim/identify/log.h"
#include <math.h>

enum { MOST_NAMED_SPLITS = 5 };

/* The first column that a row needs and lacks, or NNL_NONE. */
static size_t lacking_column(const nnl_log *own, size_t row) {
    const nnl_selection *selection = &own->selection;
    const size_t needed =
        own->may_lack_outputs ? selection->inputs.count : nnl_selection_count(selection);
    for (size_t i = 0; i < needed; i++) {
        if (isnan(nnl_log_column(own, i)->values[row])) {
            return nnl_selection_pick(selection, i)->column;
        }
    }
    const size_t time = own->timing.column;
    return time != NNL_NONE && isnan(own->source->table.columns[time].values[row]) ? time
                                                                                   : NNL_NONE;
}

typedef struct {
    const char *text;
    size_t count;
} split_causes;

/* Skips the rows from `row` on that lack a value, and returns the next whole one. */
static size_t skip_lacking(const nnl_log *own, size_t row, split_causes *causes, nnl_arena *arena) {
    const nnl_table *table = &own->source->table;
    size_t end = row;
    while (end < table->n_rows && lacking_column(own, end) != NNL_NONE) {
        end++;
    }
    if (end > row && causes->count++ < MOST_NAMED_SPLITS) {
        const char *place = nnl_row_title(table, row, arena);
        const char *title = nnl_column_title(table, lacking_column(own, row), arena);
        causes->text = nnl_join(
            arena, causes->text, "; ",
            end == row + 1 ? nnl_format(arena, "%s has no value at %s", title, place)
                           : nnl_format(arena, "values are missing from %s, in %s, to %s", place,
                                        title, nnl_row_title(table, end - 1, arena)));
    }
    return end;
}

static void remark_on_splits(const nnl_log *own, size_t n_stretches, size_t used_rows,
                             split_causes causes, nnl_findings *findings) {
    const nnl_table *table = &own->source->table;
    const char *name = own->source->name;
    nnl_arena *arena = findings->arena;
    if (causes.count > 0) {
        const size_t unnamed =
            causes.count > MOST_NAMED_SPLITS ? causes.count - MOST_NAMED_SPLITS : 0;
        nnl_findings_remark(
            findings,
            nnl_format(arena, "%s has gaps, and gives %zu record%s with %zu of its %zu rows: %s%s.",
                       name, n_stretches, n_stretches == 1 ? "" : "s", used_rows, table->n_rows,
                       causes.text, unnamed ? nnl_format(arena, "; and %zu more", unnamed) : ""));
    }
    const char *caveat = nnl_timing_caveat(table, &own->timing, arena);
    if (caveat) {
        nnl_findings_remark(findings, nnl_format(arena, "In %s, %s.", name, caveat));
    }
    if (table->layout.left_out) {
        nnl_findings_remark(
            findings,
            nnl_format(arena, "The variables of %zu rows in %s are its columns, and not %s.",
                       table->n_rows, name, table->layout.left_out));
    }
    const size_t skipped = table->layout.skipped_lines;
    if (skipped > 0 && own->timing.column == NNL_NONE) {
        nnl_findings_remark(
            findings,
            nnl_format(
                arena,
                "%s has %zu empty or comment line%s among its rows, from line %zu, and is read "
                "straight on; a row of NaN would mark a gap.",
                name, skipped, skipped == 1 ? "" : "s", table->layout.first_skipped_line));
    }
}

nnl_status nnl_log_split(const nnl_log *own, size_t offset, nnl_stretch_list *list,
                         nnl_findings *findings, nnl_error *err) {
    nnl_arena *arena = findings->arena;
    const nnl_table *table = &own->source->table;
    const nnl_spacing *spacing = &own->timing.spacing;
    const size_t stretches_before = list->count;
    split_causes causes = {0};
    size_t used_rows = 0;
    size_t next_break = 0;
    for (size_t row = skip_lacking(own, 0, &causes, arena); row < table->n_rows;) {
        for (; next_break < spacing->n_breaks && spacing->breaks[next_break] <= row; next_break++) {
            if (causes.count++ < MOST_NAMED_SPLITS) {
                causes.text = nnl_join(arena, causes.text, "; ",
                                       nnl_timing_break(table, &own->timing, next_break, arena));
            }
        }
        const size_t limit =
            next_break < spacing->n_breaks ? spacing->breaks[next_break] : table->n_rows;
        size_t end = row + 1;
        while (end < limit && lacking_column(own, end) == NNL_NONE) {
            end++;
        }
        *NNL_PUSH(arena, nnl_stretch, list->items, list->count) =
            (nnl_stretch){.first = offset + row, .count = end - row};
        used_rows += end - row;
        row = skip_lacking(own, end, &causes, arena);
    }
    const size_t n_stretches = list->count - stretches_before;
    if (used_rows == (own->may_lack_outputs ? 0 : n_stretches)) {
        return NNL_FAIL(err, nnl_table_where(table, 0, own->selection.inputs.items[0].column),
                        "too few rows: of %zu, no two whole ones follow each other%s%s; a dynamic "
                        "model needs a run of rows with every input and output",
                        table->n_rows, causes.text ? ", as " : "", causes.text ? causes.text : "");
    }
    remark_on_splits(own, n_stretches, used_rows, causes, findings);
    return NNL_OK;
}

void nnl_log_fill_times(const nnl_log *own, double sample_time, double *times) {
    const nnl_timing *timing = &own->timing;
    const nnl_table *table = &own->source->table;
    const double step = isnan(sample_time) ? 1 : sample_time;
    size_t next_break = 0;
    size_t first = 0;
    for (size_t row = 1; row < table->n_rows; row++) {
        times[row] = times[first] + (double)(row - first) * step;
        if (next_break < timing->spacing.n_breaks && timing->spacing.breaks[next_break] == row) {
            const double *logged = table->columns[timing->column].values;
            times[row] +=
                fmax((logged[row] - logged[row - 1]) / timing->spacing.step - 1, 0) * step;
            first = row;
            next_break++;
        }
    }
}
