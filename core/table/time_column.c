#include "core/table/time_column.h"

#include "core/names.h"
#include "core/text.h"
#include <math.h>
#include <string.h>

#define IS_AMONG(words, word) \
    (nnl_find_word(NNL_NAMES(words, sizeof(words) / sizeof *(words)), word) != NNL_NONE)

static double seconds_in(const char *unit) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {
        {"ns", 1e-9},     {"nanoseconds", 1e-9},
        {"us", 1e-6},     {"µs", 1e-6},
        {"μs", 1e-6},     {"usec", 1e-6},
        {"micros", 1e-6}, {"microseconds", 1e-6},
        {"ms", 1e-3},     {"msec", 1e-3},
        {"millis", 1e-3}, {"milliseconds", 1e-3},
        {"s", 1},         {"sec", 1},
        {"secs", 1},      {"second", 1},
        {"seconds", 1},   {"min", 60},
        {"mins", 60},     {"minute", 60},
        {"minutes", 60},  {"h", 3600},
        {"hr", 3600},     {"hrs", 3600},
        {"hour", 3600},   {"hours", 3600},
        {"d", 86400},     {"day", 86400},
        {"days", 86400},
    };
    const size_t index = nnl_find_word(NNL_NAMES(units, sizeof units / sizeof *units), unit);
    return index == NNL_NONE ? NAN : units[index].seconds;
}

enum { STEM_SIZE = 16 };

/* "time_ms", "Time in ms", "t/ms" and "TimeMs" have the stem "time" or "t", and end in a unit. */
static double split_name(const char *name, char stem[STEM_SIZE]) {
    size_t length = 0;
    size_t last = 0;
    for (size_t i = 1; name[0] && name[i]; i++) {
        const bool is_hump = name[i] >= 'A' && name[i] <= 'Z' && name[i - 1] >= 'a';
        if (strchr("_ /", name[i]) || is_hump) {
            length = length ? length : i;
            last = i + !is_hump;
        }
    }
    const double unit = strlen(name) > 1 ? seconds_in(name + last) : NAN; /* h is a height */
    nnl_print(stem, STEM_SIZE, "%.*s", (int)(isnan(unit) || !length ? strlen(name) : length), name);
    return unit;
}

double nnl_time_unit(const nnl_column *column) {
    char stem[STEM_SIZE];
    if (column->stamps) {
        return 1;
    }
    return column->unit ? seconds_in(column->unit)
                        : split_name(column->name ? column->name : "", stem);
}

static bool mostly_rises(const nnl_column *column, size_t n_rows) {
    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = 1; i < n_rows; i++) {
        rises += column->values[i] > column->values[i - 1];
        falls += column->values[i] < column->values[i - 1];
    }
    return rises > 20 * falls;
}

typedef enum { NO_SIGN, HINTED, DATED, CLOCKED, NAMED } sign;

static sign sign_of_time(const nnl_table *table, size_t index) {
    static const char *const names[] = {"time",   "timestamp", "elapsed", "zeit",  "temps",
                                        "tiempo", "tout",      "millis",  "micros"};
    const nnl_column *column = &table->columns[index];
    if (column->stamps) {
        return column->stamps->has_clock ? CLOCKED : DATED;
    }
    if (!column->name || (column->n_numbers == 0 && !column->first_text)) {
        return NO_SIGN;
    }
    char stem[STEM_SIZE];
    split_name(column->name, stem);
    const bool has_time_unit = !isnan(nnl_time_unit(column));
    const bool has_other_unit = column->unit && !has_time_unit;
    /* T, t_h and Tout are as often temperatures. */
    const bool is_temperature =
        nnl_same_word(column->name, "tout") && strcmp(column->name, "tout") != 0;
    if ((IS_AMONG(names, stem) && !is_temperature) ||
        (strcmp(column->name, "t") == 0 && !has_other_unit)) {
        return column->n_numbers > 0 ? NAMED : HINTED;
    }
    char start[5];
    nnl_print(start, sizeof start, "%s", column->name);
    const bool is_t = nnl_same_word(stem, "t") || strncmp(start, "t_", 2) == 0;
    const bool is_hinted =
        nnl_same_word(start, "time") || nnl_same_word(start, "date") ||
        (is_t && has_time_unit && (column->unit || start[0] == 't')) ||
        (index == 0 && (has_time_unit || (is_t && !has_other_unit) ||
                        nnl_same_word(stem, "x_value") || strcmp(stem, "t") == 0));
    return is_hinted && mostly_rises(column, table->n_rows) ? HINTED : NO_SIGN;
}

size_t nnl_time_column(const nnl_table *table, const bool *taken) {
    size_t best = NNL_NONE;
    sign best_sign = NO_SIGN;
    for (size_t j = 0; j < table->n_columns; j++) {
        const sign own = taken && taken[j] ? NO_SIGN : sign_of_time(table, j);
        if (own > best_sign) {
            best = j;
            best_sign = own;
        }
    }
    return best;
}

bool nnl_names_sample_time(const char *name) {
    static const char *const names[] = {
        "Ts",         "dt",          "Delta_X",       "sample_time",
        "SampleTime", "sample time", "sampling time", "sample interval"};
    return name && IS_AMONG(names, name);
}

bool nnl_column_states_sample_time(const nnl_column *column) {
    return column->n_numbers == 1 && column->values[0] > 0 && nnl_names_sample_time(column->name);
}

nnl_status nnl_table_require_times(const nnl_table *table, size_t column, nnl_error *err) {
    const nnl_column *self = &table->columns[column];
    if (self->first_text && (self->stamps || self->n_numbers == 0)) {
        return NNL_FAIL(err, nnl_table_where(table, self->first_text_row, column),
                        "'%s' in column %zu is not a time; write a number, 23:59:59.5 or "
                        "2024-12-31 23:59:59.5",
                        self->first_text, column + 1);
    }
    if (self->stamps && self->stamps->doubt) {
        return NNL_FAIL(err, nnl_table_where(table, self->stamps->doubt_row, column), "%s",
                        self->stamps->doubt);
    }
    return self->stamps ? NNL_OK : nnl_table_refuse_text(table, column, err);
}
