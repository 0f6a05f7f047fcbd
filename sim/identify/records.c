#include "sim/identify/records.h"

#include "core/text.h"
#include "sim/identify/log.h"
#include <math.h>

typedef struct {
    nnl_records *records;
    nnl_log *logs;
    const char *sample_time_origin; /* completes "the sample time is 2 s ..." */
    nnl_stretch_list stretches;
    nnl_findings *findings;
    nnl_arena *arena;
} builder;

static nnl_status agree_on_sample_time(builder *self, const nnl_log *own, nnl_error *err) {
    const nnl_timing *timing = &own->timing;
    double *agreed = &self->records->sample_time;
    if (isnan(timing->sample_time) || (timing->only_counts && !isnan(*agreed))) {
        return NNL_OK;
    }
    if (isnan(*agreed)) {
        *agreed = timing->sample_time;
        self->sample_time_origin = nnl_format(self->arena, "in %s", own->source->name);
        const nnl_column *column =
            timing->column == NNL_NONE ? nullptr : &own->source->table.columns[timing->column];
        if (!column || !column->name || column->stamps || timing->unit != 1) {
            nnl_findings_remark(self->findings,
                                nnl_format(self->arena, "The sample time is %g s, from %s.",
                                           *agreed, timing->origin));
        }
    }
    const double slack =
        NNL_SAMPLE_TIME_SLACK * *agreed + timing->spacing.uncertainty * timing->unit;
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

/* One source's columns serve as they are. */
static double *join_signal(const builder *self, size_t signal, size_t rows) {
    const nnl_column *first = nnl_log_column(self->logs, signal);
    if (first && self->records->n_sources == 1) {
        return first->values;
    }
    double *values = NNL_NEW(self->arena, double, rows);
    for (size_t i = 0, offset = 0; i < self->records->n_sources; i++) {
        const nnl_column *column = nnl_log_column(&self->logs[i], signal);
        for (size_t row = 0; row < self->logs[i].source->table.n_rows; row++) {
            values[offset++] = column ? column->values[row] : NAN;
        }
    }
    return values;
}

static nnl_status assemble(builder *self, nnl_error *err) {
    nnl_records *records = self->records;
    size_t rows = 0;
    for (size_t i = 0; i < records->n_sources; i++) {
        NNL_TRY(nnl_log_check_cells(&self->logs[i], self->arena, err));
        NNL_TRY(agree_on_sample_time(self, &self->logs[i], err));
        NNL_TRY(nnl_log_split(&self->logs[i], rows, &self->stretches, self->findings, err));
        rows += records->sources[i].table.n_rows;
    }
    double *times = NNL_NEW(self->arena, double, rows);
    for (size_t i = 0, offset = 0; i < records->n_sources; i++) {
        nnl_log_fill_times(&self->logs[i], records->sample_time, times + offset);
        offset += records->sources[i].table.n_rows;
    }
    const nnl_selection *selection = &self->logs->selection;
    const size_t count = nnl_selection_count(selection);
    double **columns = NNL_NEW(self->arena, double *, count);
    const char **names = NNL_NEW(self->arena, const char *, count);
    const char **units = NNL_NEW(self->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const nnl_column *column = nnl_log_column(self->logs, i);
        columns[i] = join_signal(self, i, rows);
        names[i] = nnl_selection_pick(selection, i)->name;
        units[i] = column ? column->unit : nullptr;
    }
    const size_t n = selection->inputs.count;
    records->samples = (nnl_samples){
        .data = {rows, n, count - n, columns, columns + n, self->stretches.items,
                 self->stretches.count},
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
    for (size_t i = 0; i < nnl_selection_count(&records->selection); i++) {
        const bool is_input = i < data->n_inputs;
        const double *values = is_input ? data->inputs[i] : data->targets[i - data->n_inputs];
        const size_t column = nnl_selection_pick(&records->selection, i)->column;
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
    nnl_log *logs = NNL_NEW(findings->arena, nnl_log, n_sources);
    for (size_t i = 0; i < n_sources; i++) {
        logs[i].source = &sources[i];
    }
    return (builder){
        .records = records, .logs = logs, .findings = findings, .arena = findings->arena};
}

nnl_status nnl_records_read(const nnl_source *sources, size_t n_sources, nnl_record_choice choice,
                            nnl_records *records, nnl_findings *findings, nnl_error *err) {
    builder self = start(sources, n_sources, choice.time, choice.sample_time, records, findings);
    self.sample_time_origin = "was given";
    NNL_TRY(nnl_log_choose_columns(self.logs, choice, findings, err));
    for (size_t i = 1; i < n_sources; i++) {
        NNL_TRY(nnl_log_repeat_columns(self.logs, choice.time, &self.logs[i], self.arena, err));
    }
    NNL_TRY(assemble(&self, err));
    return refuse_constants(records, self.arena, err);
}

nnl_status nnl_records_repeat(const nnl_records *first, const nnl_source *source,
                              nnl_records *records, nnl_findings *findings, nnl_error *err) {
    builder self = start(source, 1, first->time, first->sample_time, records, findings);
    self.sample_time_origin = "in the training data";
    const nnl_log trained = {.source = first->sources, .selection = first->selection};
    NNL_TRY(nnl_log_repeat_columns(&trained, first->time, self.logs, self.arena, err));
    return assemble(&self, err);
}

nnl_status nnl_records_to_run(const nnl_source *source, const nnl_selection *selection,
                              const nnl_node *time, double sample_time, nnl_records *records,
                              nnl_findings *findings, nnl_error *err) {
    builder self = start(source, 1, time, sample_time, records, findings);
    self.sample_time_origin = "in the model";
    self.logs->may_lack_outputs = true;
    self.logs->selection = *selection;
    NNL_TRY(nnl_log_read_timing(self.logs, time, self.arena, err));
    return assemble(&self, err);
}

nnl_where nnl_records_where(const nnl_records *records, size_t row) {
    const nnl_source *source = records->sources;
    for (; row >= source->table.n_rows; source++) {
        row -= source->table.n_rows;
    }
    return nnl_table_where(&source->table, row, 0);
}
