/* A signal from a column of a data file. */
#include "core/file.h"
#include "core/table/time_column.h"
#include "core/table/timing.h"
#include "sim/signals/knots.h"

typedef struct {
    const char *file, *column, *time;
    double sample_time, time_scale, start;
    int interpolation;
} settings;

static const char *const interpolations[] = {"hold", "linear", nullptr};

static const nnl_param params[] = {
    NNL_TEXT(settings, file, NNL_REQUIRED, "A table of numbers, relative to the scenario"),
    NNL_TEXT(settings, column, NNL_AUTO,
             "A name, or a number from 1; default: the only one, or the signal's own name"),
    NNL_TEXT(settings, time, NNL_AUTO, "The column of times; default: t, time, or one of stamps"),
    NNL_REAL(
        settings, sample_time, NNL_AUTO, NNL_POSITIVE, "time",
        "Between rows, in place of a column of times; default: the file's own, or the scenario's"),
    NNL_REAL(settings, time_scale, NNL_AUTO, NNL_POSITIVE, "",
             "Multiplies the file's times, as 0.001 does for milliseconds; default 1"),
    NNL_REAL(settings, start, 0, NNL_ANY, "", "The time in the file that becomes t = 0"),
    NNL_CHOICE(settings, interpolation, interpolations, "Between rows"),
    {0},
};

static bool rises(const nnl_table *table, size_t column) {
    const double *values = table->columns[column].values;
    for (size_t i = 1; i < table->n_rows; i++) {
        if (!(values[i] >= values[i - 1])) {
            return false;
        }
    }
    return values[table->n_rows - 1] > values[0];
}

static nnl_status choose_time(const settings *self, const nnl_signal_task *task,
                              const nnl_table *table, size_t *time, nnl_error *err) {
    if (self->time) {
        return nnl_table_find(table, self->time, nnl_node_where(task->node, "time"), time,
                              task->arena, err);
    }
    *time = table->n_columns > 1 ? nnl_time_column(table, nullptr) : NNL_NONE;
    if (*time != NNL_NONE || table->n_columns == 1 || !isnan(self->sample_time) ||
        !isnan(nnl_timing_stated(table, task->arena).sample_time) || !rises(table, 0)) {
        return NNL_OK;
    }
    if (table->columns[0].name) {
        return NNL_FAIL(err, task->node->at,
                        "is column '%s' of %s the time? Add 'time: 1' if so, or else give "
                        "sample_time",
                        table->columns[0].name, table->path);
    }
    *time = 0;
    return NNL_OK;
}

static nnl_status choose_values(const settings *self, const nnl_signal_task *task,
                                const nnl_table *table, size_t time, size_t *column,
                                nnl_error *err) {
    if (self->column) {
        return nnl_table_find(table, self->column, nnl_node_where(task->node, "column"), column,
                              task->arena, err);
    }
    size_t candidates = 0;
    for (size_t j = 0; j < table->n_columns; j++) {
        if (j != time && table->columns[j].n_numbers > 0 &&
            (table->n_rows == 1 || !nnl_column_states_sample_time(&table->columns[j]))) {
            *column = j;
            candidates++;
        }
    }
    if (candidates == 1 ||
        nnl_table_find(table, task->use.name, NNL_NOWHERE, column, task->arena, err) == NNL_OK) {
        return NNL_OK;
    }
    return NNL_FAIL(err, task->node->at,
                    "%s has %zu columns of values; choose one with 'column', by name or number",
                    table->path, candidates);
}

static nnl_status read_times(const settings *self, const nnl_signal_task *task,
                             const nnl_table *table, size_t time, double *times, nnl_error *err) {
    const nnl_column *column = &table->columns[time];
    if (isnan(self->time_scale) && nnl_time_unit(column) < 1) {
        return NNL_FAIL(err, task->node->at,
                        "the times in %s are in units of %g s; give time_scale, which turns them "
                        "into the scenario's unit",
                        table->path, nnl_time_unit(column));
    }
    NNL_TRY(nnl_table_require_times(table, time, err));
    NNL_TRY(nnl_table_refuse_empty(table, time, err));
    const double start = self->start + (column->stamps ? column->values[0] : 0);
    for (size_t i = 0; i < table->n_rows; i++) {
        times[i] = (column->values[i] - start) * (isnan(self->time_scale) ? 1 : self->time_scale);
        if (i > 0 && times[i] < times[i - 1]) {
            return NNL_FAIL(err, nnl_table_where(table, i, time),
                            "time runs backwards here; sort the rows by time");
        }
    }
    if (times[0] > nnl_clock_end(task->use.clock)) {
        return NNL_FAIL(err, task->node->at,
                        "%s begins after the run ends; add 'start: %.15g' to play it from t = 0",
                        table->path, column->values[0]);
    }
    return NNL_OK;
}

static nnl_status build(void *config, const nnl_signal_task *task, nnl_error *err) {
    const settings *self = config;
    const nnl_where at = nnl_node_where(task->node, "file");
    nnl_table table;
    nnl_error cause;
    const nnl_status status =
        nnl_table_read(nnl_path_from(at, self->file, task->arena), &table, task->arena, &cause);
    if (status != NNL_OK) {
        return NNL_FAIL(err, status == NNL_IO_ERROR ? at : NNL_NOWHERE, "%s", cause.message);
    }
    size_t time = NNL_NONE;
    size_t column = 0;
    NNL_TRY(choose_time(self, task, &table, &time, err));
    NNL_TRY(choose_values(self, task, &table, time, &column, err));
    NNL_TRY(nnl_table_require_numbers(&table, column, err));

    double *times = NNL_NEW(task->arena, double, table.n_rows);
    if (time != NNL_NONE && isnan(self->sample_time)) {
        NNL_TRY(read_times(self, task, &table, time, times, err));
    } else {
        const double stated = isnan(self->sample_time)
                                  ? nnl_timing_stated(&table, task->arena).sample_time
                                  : self->sample_time;
        const double period = isnan(stated) ? task->use.clock->period : stated;
        for (size_t i = 0; i < table.n_rows; i++) {
            times[i] = (double)i * period - self->start;
        }
    }
    nnl_signal_add_knots(task, (nnl_knots){times, table.columns[column].values, table.n_rows,
                                           self->interpolation != 0});
    return NNL_OK;
}

const nnl_signal_type nnl_signal_file = {
    {"file", "A column of a data file; its last value holds to the end", params, sizeof(settings)},
    build,
};
