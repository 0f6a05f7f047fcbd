#include "sim/identify/records.h"

#include "core/table/time_column.h"
#include "core/table/timing.h"
#include "core/text.h"
#include <math.h>
#include <string.h>

#define SAMPLE_TIME_SLACK 0.01

enum { MOST_NAMED_SPLITS = 5 };

typedef struct {
    const nnl_source *source;
    nnl_selection selection;
    nnl_timing timing;
} experiment;

typedef struct {
    nnl_records *records;
    experiment *experiments;
    const char *sample_time_origin; /* completes "the sample time is 2 s ..." */
    bool needs_outputs;
    nnl_stretch *stretches;
    size_t n_stretches;
    nnl_findings *findings;
    nnl_arena *arena;
} builder;

/* The inputs, and then the outputs. */
static size_t count_signals(const nnl_selection *selection) {
    return selection->inputs.count + selection->outputs.count;
}

static const nnl_pick *signal_at(const nnl_selection *selection, size_t index) {
    const size_t n = selection->inputs.count;
    return index < n ? &selection->inputs.items[index] : &selection->outputs.items[index - n];
}

/* NULL for an output that the source lacks. */
static const nnl_column *column_at(const experiment *own, size_t signal) {
    const size_t column = signal_at(&own->selection, signal)->column;
    return column == NNL_NONE ? NULL : &own->source->table.columns[column];
}

static const bool *columns_taken(const experiment *own, nnl_arena *arena) {
    bool *taken = NNL_NEW(arena, bool, own->source->table.n_columns);
    for (size_t i = 0; i < count_signals(&own->selection); i++) {
        if (column_at(own, i)) {
            taken[signal_at(&own->selection, i)->column] = true;
        }
    }
    return taken;
}

static nnl_status read_timing(experiment *own, const nnl_node *time, nnl_arena *arena,
                              nnl_error *err) {
    nnl_time_choice choice = {.taken = columns_taken(own, arena)};
    if (time) {
        choice.at = time->at;
        NNL_TRY(nnl_read_text(time, "time", &choice.name, err));
    }
    return nnl_timing_read(&own->source->table, choice, &own->timing, arena, err);
}

/* Columns that were not named are guessed in a view of the table without its times. */
static nnl_status choose_columns(experiment *own, nnl_record_choice choice, nnl_findings *findings,
                                 nnl_error *err) {
    nnl_arena *arena = findings->arena;
    const nnl_table *table = &own->source->table;
    NNL_TRY(nnl_picks_read(choice.inputs, table, &own->selection.inputs, arena, err));
    NNL_TRY(nnl_picks_read(choice.outputs, table, &own->selection.outputs, arena, err));
    NNL_TRY(read_timing(own, choice.time, arena, err));
    const bool *taken = columns_taken(own, arena);
    const size_t named_time = nnl_time_column(table, taken);
    nnl_source view = *own->source;
    view.table.columns = NNL_COPY(arena, nnl_column, table->columns, table->n_columns);
    for (size_t j = 0; j < table->n_columns; j++) {
        const nnl_column *column = &table->columns[j];
        const bool tells_time = j == own->timing.column || j == named_time || column->stamps ||
                                (table->n_rows > 1 && nnl_column_states_sample_time(column));
        const bool is_signal =
            column->n_numbers > 0 || (column->name && strchr("uUyY", column->name[0]));
        if (!taken[j] && (tells_time || !is_signal)) {
            view.table.columns[j] = (nnl_column){0};
        }
    }
    own->selection = (nnl_selection){0};
    return nnl_selection_read(choice.inputs, choice.outputs, true, &view, &own->selection, findings,
                              err);
}

static nnl_status agree_on_sample_time(builder *self, const experiment *own, nnl_error *err) {
    const nnl_timing *timing = &own->timing;
    double *agreed = &self->records->sample_time;
    if (isnan(timing->sample_time) || (timing->only_counts && !isnan(*agreed))) {
        return NNL_OK;
    }
    if (isnan(*agreed)) {
        *agreed = timing->sample_time;
        self->sample_time_origin = nnl_format(self->arena, "in %s", own->source->name);
        const nnl_column *column =
            timing->column == NNL_NONE ? NULL : &own->source->table.columns[timing->column];
        if (!column || !column->name || column->stamps || timing->unit != 1) {
            nnl_findings_remark(self->findings,
                                nnl_format(self->arena, "The sample time is %g s, from %s.",
                                           *agreed, timing->origin));
        }
    }
    const double slack = SAMPLE_TIME_SLACK * *agreed + timing->spacing.uncertainty * timing->unit;
    if (fabs(timing->sample_time - *agreed) > slack) {
        return NNL_FAIL(
            err, NNL_IN_FILE(own->source->table.path),
            "the sample time is %g s here, from %s, but %g s %s; they must agree within "
            "1%%. If the file is misread, head its times as in 'time (ms)', or give "
            "--time none",
            timing->sample_time, timing->origin, *agreed, self->sample_time_origin);
    }
    return NNL_OK;
}

static nnl_status check_cells(const builder *self, const experiment *own, nnl_error *err) {
    const nnl_table *table = &own->source->table;
    for (size_t i = 0; i < count_signals(&own->selection); i++) {
        const nnl_column *column = column_at(own, i);
        const size_t index = signal_at(&own->selection, i)->column;
        if (!column) {
            continue;
        }
        NNL_TRY(nnl_table_refuse_text(table, index, err));
        if (column->n_numbers == 0 && (self->needs_outputs || i < own->selection.inputs.count)) {
            return NNL_FAIL(err, nnl_table_where(table, 0, index),
                            "%s has no value in any row; choose another with --inputs or --outputs",
                            nnl_column_title(table, index, self->arena));
        }
    }
    return NNL_OK;
}

/* The first column that a row needs and lacks, or NNL_NONE. */
static size_t lacking_column(const builder *self, const experiment *own, size_t row) {
    const nnl_selection *selection = &own->selection;
    const size_t needed = self->needs_outputs ? count_signals(selection) : selection->inputs.count;
    for (size_t i = 0; i < needed; i++) {
        if (isnan(column_at(own, i)->values[row])) {
            return signal_at(selection, i)->column;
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
static size_t skip_lacking(const builder *self, const experiment *own, size_t row,
                           split_causes *causes) {
    const nnl_table *table = &own->source->table;
    size_t end = row;
    while (end < table->n_rows && lacking_column(self, own, end) != NNL_NONE) {
        end++;
    }
    if (end > row && causes->count++ < MOST_NAMED_SPLITS) {
        const char *place = nnl_row_title(table, row, self->arena);
        const char *title = nnl_column_title(table, lacking_column(self, own, row), self->arena);
        causes->text = nnl_join(
            self->arena, causes->text, "; ",
            end == row + 1 ? nnl_format(self->arena, "%s has no value at %s", title, place)
                           : nnl_format(self->arena, "values are missing from %s, in %s, to %s",
                                        place, title, nnl_row_title(table, end - 1, self->arena)));
    }
    return end;
}

static void remark_on_splits(const builder *self, const experiment *own, size_t n_stretches,
                             size_t used_rows, split_causes causes) {
    const nnl_table *table = &own->source->table;
    const char *name = own->source->name;
    nnl_arena *arena = self->arena;
    if (causes.count > 0) {
        const size_t unnamed =
            causes.count > MOST_NAMED_SPLITS ? causes.count - MOST_NAMED_SPLITS : 0;
        nnl_findings_remark(
            self->findings,
            nnl_format(arena, "%s has gaps, and gives %zu record%s with %zu of its %zu rows: %s%s.",
                       name, n_stretches, n_stretches == 1 ? "" : "s", used_rows, table->n_rows,
                       causes.text, unnamed ? nnl_format(arena, "; and %zu more", unnamed) : ""));
    }
    const char *caveat = nnl_timing_caveat(table, &own->timing, arena);
    if (caveat) {
        nnl_findings_remark(self->findings, nnl_format(arena, "In %s, %s.", name, caveat));
    }
    if (table->layout.left_out) {
        nnl_findings_remark(
            self->findings,
            nnl_format(arena, "The variables of %zu rows in %s are its columns, and not %s.",
                       table->n_rows, name, table->layout.left_out));
    }
    const size_t skipped = table->layout.skipped_lines;
    if (skipped > 0 && own->timing.column == NNL_NONE) {
        nnl_findings_remark(
            self->findings,
            nnl_format(
                arena,
                "%s has %zu empty or comment line%s among its rows, from line %zu, and is read "
                "straight on; a row of NaN would mark a gap.",
                name, skipped, skipped == 1 ? "" : "s", table->layout.first_skipped_line));
    }
}

static nnl_status split(builder *self, const experiment *own, size_t offset, nnl_error *err) {
    const nnl_table *table = &own->source->table;
    const nnl_spacing *spacing = &own->timing.spacing;
    const size_t stretches_before = self->n_stretches;
    split_causes causes = {0};
    size_t used_rows = 0;
    size_t next_break = 0;
    for (size_t row = skip_lacking(self, own, 0, &causes); row < table->n_rows;) {
        for (; next_break < spacing->n_breaks && spacing->breaks[next_break] <= row; next_break++) {
            if (causes.count++ < MOST_NAMED_SPLITS) {
                causes.text =
                    nnl_join(self->arena, causes.text, "; ",
                             nnl_timing_break(table, &own->timing, next_break, self->arena));
            }
        }
        const size_t limit =
            next_break < spacing->n_breaks ? spacing->breaks[next_break] : table->n_rows;
        size_t end = row + 1;
        while (end < limit && lacking_column(self, own, end) == NNL_NONE) {
            end++;
        }
        *NNL_PUSH(self->arena, nnl_stretch, self->stretches, self->n_stretches) =
            (nnl_stretch){.first = offset + row, .count = end - row};
        used_rows += end - row;
        row = skip_lacking(self, own, end, &causes);
    }
    const size_t n_stretches = self->n_stretches - stretches_before;
    if (used_rows == (self->needs_outputs ? n_stretches : 0)) {
        return NNL_FAIL(err, nnl_table_where(table, 0, own->selection.inputs.items[0].column),
                        "too few rows: of %zu, no two whole ones follow each other%s%s; a dynamic "
                        "model needs a run of rows with every input and output",
                        table->n_rows, causes.text ? ", as " : "", causes.text ? causes.text : "");
    }
    remark_on_splits(self, own, n_stretches, used_rows, causes);
    return NNL_OK;
}

static void fill_times(const experiment *own, double sample_time, double *times) {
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

/* One source's columns serve as they are. */
static double *join_signal(const builder *self, size_t signal, size_t rows) {
    const nnl_column *first = column_at(self->experiments, signal);
    if (first && self->records->n_sources == 1) {
        return first->values;
    }
    double *values = NNL_NEW(self->arena, double, rows);
    for (size_t i = 0, offset = 0; i < self->records->n_sources; i++) {
        const nnl_column *column = column_at(&self->experiments[i], signal);
        for (size_t row = 0; row < self->experiments[i].source->table.n_rows; row++) {
            values[offset++] = column ? column->values[row] : NAN;
        }
    }
    return values;
}

static nnl_status assemble(builder *self, nnl_error *err) {
    nnl_records *records = self->records;
    size_t rows = 0;
    for (size_t i = 0; i < records->n_sources; i++) {
        NNL_TRY(check_cells(self, &self->experiments[i], err));
        NNL_TRY(agree_on_sample_time(self, &self->experiments[i], err));
        NNL_TRY(split(self, &self->experiments[i], rows, err));
        rows += records->sources[i].table.n_rows;
    }
    double *times = NNL_NEW(self->arena, double, rows);
    for (size_t i = 0, offset = 0; i < records->n_sources; i++) {
        fill_times(&self->experiments[i], records->sample_time, times + offset);
        offset += records->sources[i].table.n_rows;
    }
    const nnl_selection *selection = &self->experiments->selection;
    const size_t count = count_signals(selection);
    double **columns = NNL_NEW(self->arena, double *, count);
    const char **names = NNL_NEW(self->arena, const char *, count);
    const char **units = NNL_NEW(self->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const nnl_column *column = column_at(self->experiments, i);
        columns[i] = join_signal(self, i, rows);
        names[i] = signal_at(selection, i)->name;
        units[i] = column ? column->unit : NULL;
    }
    const size_t n = selection->inputs.count;
    records->samples = (nnl_samples){
        .data = {rows, n, count - n, columns, columns + n, self->stretches, self->n_stretches},
        .input_names = names,
        .target_names = names + n,
    };
    records->input_units = units;
    records->output_units = units + n;
    records->times = times;
    records->selection = *selection;
    return NNL_OK;
}

static bool is_constant(const nnl_dataset *data, const double *values) {
    for (size_t i = 0; i < data->n_stretches; i++) {
        for (size_t k = 0; k < data->stretches[i].count; k++) {
            if (values[data->stretches[i].first + k] != values[data->stretches[0].first]) {
                return false;
            }
        }
    }
    return true;
}

static nnl_status refuse_constants(const nnl_records *records, nnl_arena *arena, nnl_error *err) {
    const nnl_dataset *data = &records->samples.data;
    const nnl_table *table = &records->sources->table;
    const size_t first = data->stretches[0].first;
    for (size_t i = 0; i < count_signals(&records->selection); i++) {
        const bool is_input = i < data->n_inputs;
        const double *values = is_input ? data->inputs[i] : data->targets[i - data->n_inputs];
        const size_t column = signal_at(&records->selection, i)->column;
        if (is_constant(data, values)) {
            return NNL_FAIL(
                err, nnl_table_where(table, first, column),
                "%s is %g in every row from here on%s, so %s; leave it out with --%s, or "
                "log a test in which it changes",
                nnl_column_title(table, column, arena), values[first],
                records->n_sources > 1 ? " and in the other files" : "",
                is_input ? "the effect of this constant input cannot be seen"
                         : "this constant output has nothing to model",
                is_input ? "inputs" : "outputs");
        }
    }
    return NNL_OK;
}

static builder start(const nnl_source *sources, size_t n_sources, const nnl_node *time,
                     double sample_time, nnl_records *records, nnl_findings *findings) {
    *records = (nnl_records){
        .sources = sources, .n_sources = n_sources, .time = time, .sample_time = sample_time};
    experiment *experiments = NNL_NEW(findings->arena, experiment, n_sources);
    for (size_t i = 0; i < n_sources; i++) {
        experiments[i].source = &sources[i];
    }
    return (builder){.records = records,
                     .experiments = experiments,
                     .needs_outputs = true,
                     .findings = findings,
                     .arena = findings->arena};
}

static nnl_status repeat_columns(const builder *self, const experiment *first, experiment *own,
                                 nnl_error *err) {
    const nnl_table *table = &own->source->table;
    NNL_TRY(nnl_selection_repeat(&first->selection, table, &own->selection, self->arena, err));
    for (size_t i = 0; i < count_signals(&own->selection); i++) {
        const char *units[] = {column_at(own, i)->unit, column_at(first, i)->unit};
        if (units[0] && units[1] && strcmp(units[0], units[1]) != 0) {
            return NNL_FAIL(err, NNL_IN_FILE(table->path),
                            "%s is in %s here, but in %s in %s; give both the same unit",
                            signal_at(&own->selection, i)->name, units[0], units[1],
                            first->source->name);
        }
    }
    return read_timing(own, self->records->time, self->arena, err);
}

nnl_status nnl_records_read(const nnl_source *sources, size_t n_sources, nnl_record_choice choice,
                            nnl_records *records, nnl_findings *findings, nnl_error *err) {
    builder self = start(sources, n_sources, choice.time, choice.sample_time, records, findings);
    self.sample_time_origin = "was given";
    NNL_TRY(choose_columns(self.experiments, choice, findings, err));
    for (size_t i = 1; i < n_sources; i++) {
        NNL_TRY(repeat_columns(&self, self.experiments, &self.experiments[i], err));
    }
    NNL_TRY(assemble(&self, err));
    return refuse_constants(records, self.arena, err);
}

nnl_status nnl_records_repeat(const nnl_records *first, const nnl_source *source,
                              nnl_records *records, nnl_findings *findings, nnl_error *err) {
    builder self = start(source, 1, first->time, first->sample_time, records, findings);
    self.sample_time_origin = "in the training data";
    const experiment trained = {.source = first->sources, .selection = first->selection};
    NNL_TRY(repeat_columns(&self, &trained, self.experiments, err));
    return assemble(&self, err);
}

nnl_status nnl_records_to_run(const nnl_source *source, const nnl_selection *selection,
                              const nnl_node *time, double sample_time, nnl_records *records,
                              nnl_findings *findings, nnl_error *err) {
    builder self = start(source, 1, time, sample_time, records, findings);
    self.sample_time_origin = "in the model";
    self.needs_outputs = false;
    self.experiments->selection = *selection;
    NNL_TRY(read_timing(self.experiments, time, self.arena, err));
    return assemble(&self, err);
}

nnl_where nnl_records_where(const nnl_records *records, size_t row) {
    const nnl_source *source = records->sources;
    for (; row >= source->table.n_rows; source++) {
        row -= source->table.n_rows;
    }
    return nnl_table_where(&source->table, row, 0);
}
