#include "core/table/matlab.h"

#include "core/names.h"
#include "core/table/mat_arrays.h"
#include "core/table/rows.h"
#include "core/table/time_column.h"
#include "core/text.h"
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { HEADER_BYTES = 128, MOST_NAMED = 12, MOST_ROWS = 1000000000 };

bool nnl_is_mat_file(const char *path) {
    char header[HEADER_BYTES] = {0};
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rbe") : nullptr;
    if (!file) {
        return false;
    }
    const size_t size = fread(header, 1, sizeof header, file);
    (void)fclose(file);
    /* Version 4 has no header, and starts with binary numbers. */
    const char *ending = strrchr(path, '.');
    return memchr(header, '\0', size) &&
           (strncmp(header, "MATLAB", 6) == 0 || (ending && nnl_same_word(ending, ".mat")));
}

/* The length that holds the most values. */
static size_t common_length(nnl_mat_arrays arrays) {
    size_t best = 0;
    size_t most = 0;
    for (size_t i = 0; i < arrays.count; i++) {
        const size_t rows = arrays.items[i].rows;
        size_t values = 0;
        for (size_t j = 0; j < arrays.count; j++) {
            values += arrays.items[j].rows == rows ? rows * arrays.items[j].columns : 0;
        }
        if (rows > best ? best <= 1 || values >= most : rows > 1 && values > most) {
            best = rows;
            most = values;
        }
    }
    return best;
}

/* A field goes by its own name where no other column has it. */
static const char *name_among(const nnl_mat_array *array, nnl_mat_arrays arrays) {
    for (const nnl_mat_array *other = arrays.items; other < arrays.items + arrays.count; other++) {
        if (other != array && other->rows == array->rows && strcmp(other->name, array->name) == 0) {
            return array->path;
        }
    }
    return array->name;
}

static void add_columns(nnl_table *table, const nnl_mat_array *array, const char *name,
                        nnl_arena *arena) {
    for (size_t j = 0; j < array->columns && table->n_columns <= NNL_MOST_COLUMNS; j++) {
        nnl_column *column = NNL_PUSH(arena, nnl_column, table->columns, table->n_columns);
        column->name = array->columns > 1 ? nnl_format(arena, "%s%zu", name, j + 1) : name;
        column->values = array->values + j * array->rows;
        for (size_t i = array->rows; i-- > 0;) {
            if (isinf(column->values[i])) {
                column->first_text = "Inf";
                column->first_text_row = i;
                column->values[i] = NAN;
            }
            column->n_numbers += isnan(column->values[i]) ? 0 : 1;
        }
    }
}

static bool take_sample_time(nnl_table *table, const nnl_mat_array *array, nnl_arena *arena) {
    if (array->rows != 1 || !(array->values[0] > 0) || isinf(array->values[0]) ||
        table->sample_time > 0) {
        return false;
    }
    const bool is_rate = nnl_same_word(array->name, "fs");
    if (is_rate || nnl_names_sample_time(array->name)) {
        table->sample_time = is_rate ? 1 / array->values[0] : array->values[0];
        table->sample_time_name = nnl_format(arena, "the variable %s", array->path);
    }
    return table->sample_time > 0;
}

static void leave_out(nnl_table *table, const nnl_mat_array *array, size_t place,
                      nnl_arena *arena) {
    const char *entry = array->values ? nnl_format(arena, "%s (%zu by %zu)", array->path,
                                                   array->rows, array->columns)
                                      : nnl_format(arena, "%s (no real array)", array->path);
    if (place <= MOST_NAMED) {
        table->layout.left_out =
            nnl_join(arena, table->layout.left_out, ", ", place < MOST_NAMED ? entry : "and more");
    }
}

nnl_status nnl_matlab_read(const char *path, nnl_table *table, nnl_arena *arena, nnl_error *err) {
    nnl_mat_arrays arrays = {0};
    NNL_TRY(nnl_mat_arrays_read(path, &arrays, arena, err));
    *table = (nnl_table){.path = path, .n_rows = common_length(arrays), .layout.is_matlab = true};
    for (size_t i = 0, n_left_out = 0; i < arrays.count; i++) {
        const nnl_mat_array *array = &arrays.items[i];
        if (array->values && array->rows == table->n_rows) {
            add_columns(table, array, name_among(array, arrays), arena);
        } else if (!array->values || !take_sample_time(table, array, arena)) {
            leave_out(table, array, n_left_out++, arena);
        }
    }
    if (arrays.count > NNL_MOST_COLUMNS || table->n_columns > NNL_MOST_COLUMNS ||
        table->n_rows > MOST_ROWS) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "a MAT-file may have %d variables, fields or columns, and %d rows; save "
                        "only the signals",
                        NNL_MOST_COLUMNS, MOST_ROWS);
    }
    if (table->n_columns == 0) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "found no real vector or matrix among: %s; save the signals of a table, "
                        "timeseries or iddata object as plain arrays",
                        table->layout.left_out ? table->layout.left_out : "no variables");
    }
    table->lines = NNL_NEW(arena, int, table->n_rows);
    for (size_t i = 0; i < table->n_rows; i++) {
        table->lines[i] = (int)i + 1;
    }
    return NNL_OK;
}
