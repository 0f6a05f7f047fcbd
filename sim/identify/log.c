#include "sim/identify/log.h"

#include "core/table/time_column.h"
#include <string.h>

size_t nnl_selection_count(const nnl_selection *selection) {
    return selection->inputs.count + selection->outputs.count;
}

const nnl_pick *nnl_selection_pick(const nnl_selection *selection, size_t index) {
    const size_t n = selection->inputs.count;
    return index < n ? &selection->inputs.items[index] : &selection->outputs.items[index - n];
}

const nnl_column *nnl_log_column(const nnl_log *own, size_t signal) {
    const size_t column = nnl_selection_pick(&own->selection, signal)->column;
    return column == NNL_NONE ? nullptr : &own->source->table.columns[column];
}

static const bool *columns_taken(const nnl_log *own, nnl_arena *arena) {
    bool *taken = NNL_NEW(arena, bool, own->source->table.n_columns);
    for (size_t i = 0; i < nnl_selection_count(&own->selection); i++) {
        if (nnl_log_column(own, i)) {
            taken[nnl_selection_pick(&own->selection, i)->column] = true;
        }
    }
    return taken;
}

nnl_status nnl_log_read_timing(nnl_log *own, const nnl_node *time, nnl_arena *arena,
                               nnl_error *err) {
    nnl_time_choice choice = {.taken = columns_taken(own, arena)};
    if (time) {
        choice.at = time->at;
        NNL_TRY(nnl_read_text(time, "time", &choice.name, err));
    }
    return nnl_timing_read(&own->source->table, choice, &own->timing, arena, err);
}

/* Not notes, an empty column or a counter of rows; but faults in u or y are to be named. */
static bool may_be_signal(const nnl_column *column, size_t n_rows) {
    enum { ROWS_TO_KNOW_A_COUNTER = 20 };
    const char *name = column->name;
    if (name && strchr("uUyY", name[0]) && !name[1 + strspn(name + 1, "0123456789")]) {
        return true;
    }
    bool counts = n_rows >= ROWS_TO_KNOW_A_COUNTER;
    for (size_t i = 1; counts && i < n_rows; i++) {
        counts = column->values[i] == column->values[i - 1] + 1;
    }
    return column->n_numbers > 0 && !counts;
}

/* Columns that were not named are guessed in a view of the table without its times. */
nnl_status nnl_log_choose_columns(nnl_log *own, nnl_record_choice choice, nnl_findings *findings,
                                  nnl_error *err) {
    nnl_arena *arena = findings->arena;
    const nnl_table *table = &own->source->table;
    NNL_TRY(nnl_picks_read(choice.inputs, table, &own->selection.inputs, arena, err));
    NNL_TRY(nnl_picks_read(choice.outputs, table, &own->selection.outputs, arena, err));
    NNL_TRY(nnl_log_read_timing(own, choice.time, arena, err));
    const bool *taken = columns_taken(own, arena);
    const size_t named_time = nnl_time_column(table, taken);
    nnl_source view = *own->source;
    view.table.columns = NNL_COPY(arena, nnl_column, table->columns, table->n_columns);
    for (size_t j = 0; j < table->n_columns; j++) {
        const nnl_column *column = &table->columns[j];
        const bool tells_time = j == own->timing.column || j == named_time || column->stamps ||
                                (table->n_rows > 1 && nnl_column_states_sample_time(column));
        if (!taken[j] && (tells_time || !may_be_signal(column, table->n_rows))) {
            view.table.columns[j] = (nnl_column){0};
        }
    }
    own->selection = (nnl_selection){0};
    const nnl_status status = nnl_selection_read(choice.inputs, choice.outputs, true, &view,
                                                 &own->selection, findings, err);
    const bool lacks_signals =
        own->selection.inputs.count == 0 || own->selection.outputs.count == 0;
    if (status != NNL_OK && lacks_signals && own->timing.column != NNL_NONE) {
        nnl_error_append(err, " (%s is the time, and a model needs an input and an output too)",
                         nnl_column_title(table, own->timing.column, arena));
    }
    return status;
}

nnl_status nnl_log_repeat_columns(const nnl_log *first, const nnl_node *time, nnl_log *own,
                                  nnl_arena *arena, nnl_error *err) {
    const nnl_table *table = &own->source->table;
    NNL_TRY(nnl_selection_repeat(&first->selection, table, &own->selection, arena, err));
    for (size_t i = 0; i < nnl_selection_count(&own->selection); i++) {
        const char *units[] = {nnl_log_column(own, i)->unit, nnl_log_column(first, i)->unit};
        if (units[0] && units[1] && strcmp(units[0], units[1]) != 0) {
            return NNL_FAIL(err, NNL_IN_FILE(table->path),
                            "%s is in %s here, but in %s in %s; give both the same unit",
                            nnl_selection_pick(&own->selection, i)->name, units[0], units[1],
                            first->source->name);
        }
    }
    return nnl_log_read_timing(own, time, arena, err);
}

nnl_status nnl_log_check_cells(const nnl_log *own, nnl_arena *arena, nnl_error *err) {
    const nnl_table *table = &own->source->table;
    for (size_t i = 0; i < nnl_selection_count(&own->selection); i++) {
        const nnl_column *column = nnl_log_column(own, i);
        const size_t index = nnl_selection_pick(&own->selection, i)->column;
        if (!column) {
            continue;
        }
        NNL_TRY(nnl_table_refuse_text(table, index, err));
        if (column->n_numbers == 0 && (!own->may_lack_outputs || i < own->selection.inputs.count)) {
            return NNL_FAIL(err, nnl_table_where(table, 0, index),
                            "%s has no value in any row; choose another with --inputs or --outputs",
                            nnl_column_title(table, index, arena));
        }
    }
    return NNL_OK;
}
