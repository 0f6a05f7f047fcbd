#include "core/table/timing.h"

#include "core/names.h"
#include "core/table/time_column.h"
#include "core/text.h"
#include <math.h>
#include <strings.h>

static constexpr double DAY = 86400.0;
static constexpr double NOTABLE_JITTER = 0.1; /* of a step */

static double step_to(const nnl_table *table, const nnl_timing *timing, size_t row) {
    const double *times = table->columns[timing->column].values;
    return (times[row] - times[row - 1]) * timing->unit;
}

/* Without a header, a first column that rises evenly is the time. */
static bool starts_with_times(const nnl_table *table, const bool *taken, nnl_arena *arena) {
    const nnl_column *first = &table->columns[0];
    if (nnl_table_has_header(table) || table->n_columns < 2 || (taken && taken[0])) {
        return false;
    }
    size_t rises = 0;
    for (size_t i = 1; i < table->n_rows; i++) {
        rises += first->values[i] > first->values[i - 1];
    }
    if (10 * rises < 9 * (table->n_rows - 1) || rises < 2) {
        return false;
    }
    /* If it never falls, uneven steps are to be refused, and not to make it an input. */
    return rises == table->n_rows - 1 ||
           nnl_spacing_of(first->values, table->n_rows, arena).uneven_row == 0;
}

static nnl_status choose_column(const nnl_table *table, nnl_time_choice choice, size_t *column,
                                nnl_arena *arena, nnl_error *err) {
    if (choice.name) {
        return nnl_same_word(choice.name, "none")
                   ? NNL_OK
                   : nnl_table_find(table, choice.name, choice.at, column, arena, err);
    }
    *column = nnl_time_column(table, choice.taken);
    if (*column == NNL_NONE && starts_with_times(table, choice.taken, arena)) {
        *column = 0;
    }
    return NNL_OK;
}

static double in_seconds(double value, double unit) {
    return unit < 1 ? value / round(1 / unit) : value * unit; /* 9 * 0.001 is not 0.009 */
}

nnl_timing nnl_timing_stated(const nnl_table *table, nnl_arena *arena) {
    nnl_timing timing = {.column = NNL_NONE, .unit = 1, .sample_time = NAN};
    if (table->sample_time > 0) {
        timing.sample_time = table->sample_time;
        timing.origin = table->sample_time_name;
    }
    for (size_t j = 0; j < table->n_columns && table->n_rows > 1; j++) {
        const nnl_column *column = &table->columns[j];
        if (nnl_column_states_sample_time(column)) {
            const double unit = column->unit ? nnl_time_unit(column) : NAN;
            timing.sample_time = in_seconds(column->values[0], isnan(unit) ? 1 : unit);
            timing.origin = nnl_column_title(table, j, arena);
        }
    }
    return timing;
}

/* Within 0.01% of a number with two digits; else NaN. */
static double as_round(double value) {
    const double place = pow(10, floor(log10(value)) - 1);
    const double rounded = round(value / place) * place;
    return fabs(rounded - value) < 1e-4 * value ? rounded : NAN;
}

/* A spreadsheet counts days from 1900. That shows in a heading such as "date", or in a step that is
 * round only as days. */
static bool counts_days(const nnl_column *column, double step) {
    const bool is_this_century = column->values[0] >= 36526 && column->values[0] < 73051;
    const bool is_date = column->name && strncasecmp(column->name, "date", 4) == 0;
    return is_this_century &&
           (is_date || (step < 1 && isnan(as_round(step)) && !isnan(as_round(step * DAY))));
}

static nnl_status measure(const nnl_table *table, nnl_timing *timing, nnl_arena *arena,
                          nnl_error *err) {
    const nnl_column *column = &table->columns[timing->column];
    const char *title = nnl_column_title(table, timing->column, arena);
    const char *const way_out = "or give --time none and --sample-time to take them as even";
    NNL_TRY(nnl_table_require_times(table, timing->column, err));
    timing->spacing = nnl_spacing_of(column->values, table->n_rows, arena);
    const bool is_serial =
        isnan(nnl_time_unit(column)) && counts_days(column, timing->spacing.step);
    const double unit = is_serial ? DAY : nnl_time_unit(column);
    timing->unit = isnan(unit) ? 1 : unit;
    const size_t row = timing->spacing.uneven_row;
    if (row > 0) {
        return NNL_FAIL(
            err, nnl_table_where(table, row, timing->column),
            "the times in %s are not evenly spaced: the step is %.4g s here, and %.4g s "
            "elsewhere; resample the rows, %s",
            title, step_to(table, timing, row), timing->spacing.step * timing->unit, way_out);
    }
    if (!(timing->spacing.step > 0) && table->n_rows > 1) {
        return NNL_FAIL(err, nnl_table_where(table, 1, timing->column),
                        "the time in %s never advances; sort the rows by time, %s", title, way_out);
    }
    timing->only_counts = !column->name && !column->stamps && timing->spacing.step == 1;
    timing->sample_time = in_seconds(timing->spacing.step, timing->unit);
    if (is_serial && !isnan(as_round(timing->sample_time))) {
        timing->sample_time = as_round(timing->sample_time);
    }
    timing->origin = is_serial ? nnl_format(arena, "%s, read as a spreadsheet's days", title)
                     : column->stamps
                         ? nnl_format(arena, "%s, read as %s", title, column->stamps->reading)
                     : isnan(unit) ? nnl_format(arena, "%s, taken as seconds", title)
                     : unit != 1   ? nnl_format(arena, "%s, in units of %g s", title, unit)
                                   : title;
    return NNL_OK;
}

nnl_status nnl_timing_read(const nnl_table *table, nnl_time_choice choice, nnl_timing *timing,
                           nnl_arena *arena, nnl_error *err) {
    *timing = (nnl_timing){.column = NNL_NONE, .unit = 1, .sample_time = NAN};
    NNL_TRY(choose_column(table, choice, &timing->column, arena, err));
    if (timing->column != NNL_NONE) {
        return measure(table, timing, arena, err);
    }
    if (!choice.name) {
        *timing = nnl_timing_stated(table, arena);
    }
    return NNL_OK;
}

const char *nnl_timing_break(const nnl_table *table, const nnl_timing *timing, size_t index,
                             nnl_arena *arena) {
    const size_t row = timing->spacing.breaks[index];
    const double step = step_to(table, timing, row);
    const char *place = nnl_row_title(table, row, arena);
    if (step == 0) {
        return nnl_format(arena, "time stands still at %s", place);
    }
    return nnl_format(arena, "time %s %.6g s at %s",
                      step < 0                     ? "goes back by"
                      : step < timing->sample_time ? "moves by only"
                                                   : "jumps by",
                      fabs(step), place);
}

const char *nnl_timing_caveat(const nnl_table *table, const nnl_timing *timing, nnl_arena *arena) {
    const nnl_spacing *spacing = &timing->spacing;
    if (spacing->tick > 0) {
        return nnl_format(
            arena,
            "the clock moves %.3g s at a time, so the rows are taken as evenly spaced, "
            "and a shorter gap would not show",
            spacing->tick * timing->unit);
    }
    if (spacing->jitter > NOTABLE_JITTER * spacing->step) {
        return nnl_format(arena,
                          "a step of %.4g s, at %s, is the furthest off, and is taken as jitter",
                          step_to(table, timing, spacing->jitter_row),
                          nnl_row_title(table, spacing->jitter_row, arena));
    }
    return nullptr;
}
