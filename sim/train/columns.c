#include "sim/train/columns.h"

#include "core/text.h"
#include "sim/train/plan.h"
#include <stdlib.h>
#include <string.h>

static nnl_pick *add_pick(nnl_picks *picks, const nnl_table *table, size_t column,
                          nnl_arena *arena) {
    const char *name = table->columns[column].name;
    nnl_pick *pick = NNL_PUSH(arena, nnl_pick, picks->items, picks->count);
    *pick = (nnl_pick){
        .name = name ? name : nnl_format(arena, NNL_UNNAMED_COLUMN "%zu", column + 1),
        .key = name ? name : nnl_format(arena, "%zu", column + 1),
        .column = column,
    };
    return pick;
}

nnl_status nnl_picks_read(const nnl_node *node, const nnl_table *table, nnl_picks *picks,
                          nnl_arena *arena, nnl_error *err) {
    const nnl_node *list = nnl_comma_list(node, arena);
    *picks = (nnl_picks){0};
    for (size_t i = 0; i < list->count; i++) {
        const nnl_node *item = nnl_node_item(list, i);
        const char *text = nullptr;
        NNL_TRY(nnl_read_text(item, "a column", &text, err));
        const bool is_heading =
            nnl_find_name(NNL_NAMES(table->columns, table->n_columns), text) != NNL_NONE;
        const char *equals = is_heading ? nullptr : strchr(text, '=');
        const char *key = equals ? equals + 1 : text;
        size_t column = 0;
        NNL_TRY(nnl_table_find(table, key, item->at, &column, arena, err));
        nnl_pick *pick = add_pick(picks, table, column, arena);
        if (equals && equals > text) {
            pick->name = nnl_substring(arena, text, (size_t)(equals - text));
            pick->key = key;
            pick->is_renamed = true;
        }
    }
    return NNL_OK;
}

static bool holds(nnl_picks picks, size_t column) {
    for (size_t i = 0; i < picks.count; i++) {
        if (picks.items[i].column == column) {
            return true;
        }
    }
    return false;
}

static bool is_free(const nnl_selection *selection, size_t column) {
    return !holds(selection->inputs, column) && !holds(selection->outputs, column);
}

static int compare_numbers(const void *a, const void *b) {
    return strverscmp(((const nnl_pick *)a)->name + 1, ((const nnl_pick *)b)->name + 1);
}

/* u, u1, u2... in either case, and in that order. */
static void pick_by_letter(nnl_selection *selection, nnl_picks *picks, const char *letters,
                           const nnl_source *source, nnl_arena *arena) {
    for (size_t i = source->n_axes; i < source->table.n_columns; i++) {
        const char *name = source->table.columns[i].name;
        if (name && name[0] && strchr(letters, name[0]) &&
            !name[1 + strspn(name + 1, "0123456789")] && is_free(selection, i)) {
            add_pick(picks, &source->table, i, arena);
        }
    }
    if (picks->count > 1) {
        qsort(picks->items, picks->count, sizeof *picks->items, compare_numbers);
    }
}

static const char *names_of(nnl_picks picks, nnl_arena *arena) {
    enum { MOST_NAMED = 12 };
    const char *names = nullptr;
    for (size_t i = 0; i < picks.count && i < MOST_NAMED; i++) {
        names = nnl_join(arena, names, ", ", picks.items[i].name);
    }
    return picks.count > MOST_NAMED
               ? nnl_format(arena, "%s and %zu more", names, picks.count - MOST_NAMED)
               : names;
}

static bool is_blank(const nnl_column *column) {
    return !column->name && column->n_numbers == 0 && !column->first_text;
}

static void guess_output(nnl_selection *selection, const nnl_source *source,
                         nnl_findings *findings) {
    const nnl_table *table = &source->table;
    size_t end = table->n_columns;
    while (end > 0 && (!is_free(selection, end - 1) || is_blank(&table->columns[end - 1]))) {
        end--;
    }
    if (end == 0) {
        return;
    }
    const nnl_pick *pick = add_pick(&selection->outputs, table, end - 1, findings->arena);
    if (source->n_axes == 0 || table->n_columns > source->n_axes + 1) {
        nnl_findings_remark(
            findings,
            nnl_format(
                findings->arena,
                "No column is named y, so the output is the last one, %s; --outputs names others.",
                pick->name));
    }
}

/* What only counts or dates the rows, as does the unnamed first column that R and pandas write. */
static bool is_bookkeeping(const nnl_table *table, size_t column) {
    static const char *const names[] = {"time", "timestamp", "date", "index", "id"};
    const char *name = table->columns[column].name;
    return name ? strcmp(name, "t") == 0 ||
                      nnl_find_word(NNL_NAMES(names, NNL_COUNT(names)), name) != NNL_NONE
                : column == 0 && nnl_table_has_header(table);
}

static void guess_inputs(nnl_selection *selection, const nnl_table *table, nnl_findings *findings) {
    nnl_arena *arena = findings->arena;
    nnl_picks left_out = {0};
    for (size_t i = 0; i < table->n_columns; i++) {
        if (is_free(selection, i) && !is_blank(&table->columns[i])) {
            const bool serves = table->columns[i].n_numbers > 0 && !is_bookkeeping(table, i);
            add_pick(serves ? &selection->inputs : &left_out, table, i, arena);
        }
    }
    if (selection->inputs.count == 0 && left_out.count == 1) {
        add_pick(&selection->inputs, table, left_out.items[--left_out.count].column, arena);
    }
    if (selection->inputs.count > 0) {
        nnl_findings_remark(
            findings,
            nnl_format(arena,
                       "No column is named u, so the inputs are %s%s%s; --inputs names others.",
                       names_of(selection->inputs, arena), left_out.count > 0 ? ", and not " : "",
                       left_out.count > 0 ? names_of(left_out, arena) : ""));
    }
}

static nnl_status check_distinct(const nnl_selection *selection, nnl_where at, nnl_arena *arena,
                                 nnl_error *err) {
    nnl_pick *seen = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < selection->inputs.count + selection->outputs.count; i++) {
        const size_t n = selection->inputs.count;
        const nnl_pick pick = i < n ? selection->inputs.items[i] : selection->outputs.items[i - n];
        if (holds((nnl_picks){seen, count}, pick.column)) {
            return NNL_FAIL(err, at,
                            "column %zu (%s) is used twice; name it once, as an input or an output",
                            pick.column + 1, pick.name);
        }
        if (nnl_find_name(NNL_NAMES(seen, count), pick.name) != NNL_NONE) {
            return NNL_FAIL(err, at, "two columns are named '%s'; rename one, as in other=%zu",
                            pick.name, pick.column + 1);
        }
        *NNL_PUSH(arena, nnl_pick, seen, count) = pick;
    }
    return NNL_OK;
}

nnl_status nnl_selection_read(const nnl_node *inputs, const nnl_node *outputs, bool needs_outputs,
                              const nnl_source *source, nnl_selection *selection,
                              nnl_findings *findings, nnl_error *err) {
    const nnl_table *table = &source->table;
    nnl_arena *arena = findings->arena;
    selection->n_columns = table->n_columns;
    NNL_TRY(nnl_picks_read(inputs, table, &selection->inputs, arena, err));
    NNL_TRY(nnl_picks_read(outputs, table, &selection->outputs, arena, err));
    for (size_t i = 0; !inputs && i < source->n_axes; i++) {
        add_pick(&selection->inputs, table, i, arena);
    }
    if (!inputs && source->n_axes == 0) {
        pick_by_letter(selection, &selection->inputs, "uU", source, arena);
    }
    if (!outputs && needs_outputs) {
        pick_by_letter(selection, &selection->outputs, "yY", source, arena);
    }
    if (selection->outputs.count == 0 && needs_outputs) {
        guess_output(selection, source, findings);
    }
    if (selection->inputs.count == 0) {
        guess_inputs(selection, table, findings);
    }
    if (selection->inputs.count == 0 || (needs_outputs && selection->outputs.count == 0)) {
        return NNL_FAIL(
            err, NNL_IN_FILE(table->path),
            "of its %zu columns, none is left as an %s; name them with --inputs and --outputs",
            table->n_columns, selection->inputs.count == 0 ? "input" : "output");
    }
    return check_distinct(selection,
                          outputs  ? outputs->at
                          : inputs ? inputs->at
                                   : NNL_IN_FILE(table->path),
                          arena, err);
}

static nnl_status repeat_picks(nnl_picks *picks, size_t n_columns, const nnl_table *table,
                               nnl_arena *arena, nnl_error *err) {
    picks->items = NNL_COPY(arena, nnl_pick, picks->items, picks->count);
    if (!nnl_table_has_header(table)) {
        return table->n_columns == n_columns
                   ? NNL_OK
                   : NNL_FAIL(
                         err, NNL_IN_FILE(table->path),
                         "this has no header, and %zu columns where the training data has %zu; "
                         "give both the same columns",
                         table->n_columns, n_columns);
    }
    for (size_t i = 0; i < picks->count; i++) {
        NNL_TRY(nnl_table_find(table, picks->items[i].key, NNL_IN_FILE(table->path),
                               &picks->items[i].column, arena, err));
    }
    return NNL_OK;
}

nnl_status nnl_selection_repeat(const nnl_selection *first, const nnl_table *table,
                                nnl_selection *selection, nnl_arena *arena, nnl_error *err) {
    *selection = *first;
    selection->n_columns = table->n_columns;
    NNL_TRY(repeat_picks(&selection->inputs, first->n_columns, table, arena, err));
    return repeat_picks(&selection->outputs, first->n_columns, table, arena, err);
}
