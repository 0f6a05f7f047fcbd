#include "core/table/mat_arrays.h"

#ifndef NNL_MATIO_LIBRARY

nnl_status nnl_mat_arrays_read(const char *path, nnl_mat_arrays *arrays, nnl_arena *arena,
                               nnl_error *err) {
    (void)arrays, (void)arena;
    return NNL_FAIL(err, NNL_IN_FILE(path),
                    "this nnloop was built without libmatio, and cannot read MAT-files; install "
                    "libmatio-dev and build it anew, or save the data as CSV");
}

#else

#include "core/table/rows.h"
#include "core/text.h"
#include <dlfcn.h>
#include <matio.h>
#include <pthread.h>
#include <string.h>

enum { MOST_DEPTH = 8 };

/* Loaded at need: with HDF5 it brings some 35 libraries, which would slow every command's start. */
static struct {
    typeof(Mat_Open) *open;
    typeof(Mat_Close) *close;
    typeof(Mat_GetDir) *list;
    typeof(Mat_VarReadNext) *read_next;
    typeof(Mat_VarFree) *free_variable;
    typeof(Mat_VarGetNumberOfFields) *count_fields;
    typeof(Mat_VarGetStructFieldnames) *field_names;
    typeof(Mat_VarGetStructFieldByIndex) *field;
    typeof(Mat_SizeOfClass) *size_of;
    typeof(Mat_LogInitFunc) *set_log;
} matio;

/* libmatio returns nullptr for a fault as for the end of the file; only its log tells them apart.
 */
static _Thread_local char complaint[200];

static void keep_complaint(int level, char *message) {
    if (level <= MATIO_LOG_LEVEL_WARNING && !complaint[0]) {
        nnl_print(complaint, sizeof complaint, "%.*s", (int)strcspn(message, "\n"), message);
    }
}

static void load_matio(void) {
    void *library = dlopen(NNL_MATIO_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        return;
    }
#define LOAD(member, symbol) matio.member = (typeof(symbol) *)dlsym(library, #symbol)
    LOAD(open, Mat_Open);
    LOAD(close, Mat_Close);
    LOAD(list, Mat_GetDir);
    LOAD(read_next, Mat_VarReadNext);
    LOAD(free_variable, Mat_VarFree);
    LOAD(count_fields, Mat_VarGetNumberOfFields);
    LOAD(field_names, Mat_VarGetStructFieldnames);
    LOAD(field, Mat_VarGetStructFieldByIndex);
    LOAD(size_of, Mat_SizeOfClass);
    LOAD(set_log, Mat_LogInitFunc);
    matio.set_log("nnloop", keep_complaint);
}

static void close_file(void *file) {
    matio.close(file);
}

static void free_variable(void *variable) {
    matio.free_variable(variable);
}

static double element(const matvar_t *variable, size_t index) {
    const void *data = variable->data;
    switch (variable->class_type) {
    case MAT_C_DOUBLE:
        return ((const double *)data)[index];
    case MAT_C_SINGLE:
        return ((const float *)data)[index];
    case MAT_C_INT8:
        return ((const int8_t *)data)[index];
    case MAT_C_UINT8:
        return ((const uint8_t *)data)[index];
    case MAT_C_INT16:
        return ((const int16_t *)data)[index];
    case MAT_C_UINT16:
        return ((const uint16_t *)data)[index];
    case MAT_C_INT32:
        return ((const int32_t *)data)[index];
    case MAT_C_UINT32:
        return ((const uint32_t *)data)[index];
    case MAT_C_INT64:
        return (double)((const int64_t *)data)[index];
    default:
        return (double)((const uint64_t *)data)[index];
    }
}

/* Dimensions of 1 do not count: Simulink logs a scalar signal as 1 x 1 x N. */
static void take_numbers(const matvar_t *variable, nnl_mat_array *array, nnl_arena *arena) {
    size_t sizes[2] = {1, 1};
    size_t rank = 0;
    for (int i = 0; i < variable->rank; i++) {
        if (variable->dims[i] != 1) {
            sizes[rank++ % 2] = variable->dims[i];
        }
    }
    const bool is_numeric =
        variable->class_type >= MAT_C_DOUBLE && variable->class_type <= MAT_C_UINT64;
    if (!is_numeric || variable->isComplex || !variable->data || rank > 2 || sizes[0] == 0 ||
        sizes[1] == 0 ||
        variable->nbytes / matio.size_of((int)variable->class_type) / sizes[0] < sizes[1]) {
        return;
    }
    const bool is_turned = sizes[1] > sizes[0];
    array->rows = sizes[is_turned];
    array->columns = sizes[!is_turned];
    array->values = NNL_NEW(arena, double, array->rows * array->columns);
    for (size_t j = 0; j < array->columns; j++) {
        for (size_t i = 0; i < array->rows; i++) {
            array->values[j * array->rows + i] =
                element(variable, is_turned ? i * array->columns + j : j * array->rows + i);
        }
    }
}

static void collect(matvar_t *variable, nnl_mat_array array, int depth, nnl_mat_arrays *arrays,
                    nnl_arena *arena) {
    const bool is_struct =
        variable->class_type == MAT_C_STRUCT && variable->data && variable->rank == 2;
    const size_t count = is_struct ? variable->dims[0] * variable->dims[1] : 0;
    if (count == 0 || count > NNL_MOST_COLUMNS || depth == MOST_DEPTH) {
        take_numbers(variable, &array, arena);
        *NNL_PUSH(arena, nnl_mat_array, arrays->items, arrays->count) = array;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const char *path = count > 1 ? nnl_format(arena, "%s%zu", array.path, i + 1) : array.path;
        for (size_t j = 0; j < matio.count_fields(variable) && arrays->count <= NNL_MOST_COLUMNS;
             j++) {
            matvar_t *field = matio.field(variable, j, i);
            const char *name = nnl_format(arena, "%s", matio.field_names(variable)[j]);
            if (field) {
                collect(field,
                        (nnl_mat_array){.name = name, .path = nnl_join(arena, path, ".", name)},
                        depth + 1, arrays, arena);
            }
        }
    }
}

static void collect_all(mat_t *file, nnl_mat_arrays *arrays, nnl_arena *arena) {
    size_t listed = 0;
    size_t count = 0;
    (void)matio.list(file, &listed);
    for (; !complaint[0] && arrays->count <= NNL_MOST_COLUMNS; count++) {
        matvar_t *next = matio.read_next(file);
        if (!next) {
            if (count < listed && !complaint[0]) {
                nnl_print(complaint, sizeof complaint, "variable %zu is cut short", count + 1);
            }
            return;
        }
        nnl_arena *held = nnl_arena_within(arena);
        nnl_own(held, next, free_variable);
        /* What has an empty name is MATLAB's own store of the file's objects. */
        if (!complaint[0] && (!next->name || next->name[0])) {
            const char *name = nnl_format(arena, "%s", next->name ? next->name : "an object");
            collect(next, (nnl_mat_array){.name = name, .path = name}, 0, arrays, arena);
        }
        nnl_arena_free(held);
    }
}

nnl_status nnl_mat_arrays_read(const char *path, nnl_mat_arrays *arrays, nnl_arena *arena,
                               nnl_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_matio);
    if (!matio.open) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "a MAT-file needs " NNL_MATIO_LIBRARY ", which does not load; install "
                        "libmatio, or save the data as CSV");
    }
    complaint[0] = '\0';
    *arrays = (nnl_mat_arrays){0};
    nnl_arena *while_open = nnl_arena_within(arena);
    mat_t *file = matio.open(path, MAT_ACC_RDONLY);
    if (file) {
        nnl_own(while_open, file, close_file);
        collect_all(file, arrays, arena);
    }
    nnl_arena_free(while_open);
    if (!file || complaint[0]) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "this MAT-file is damaged or of an unknown kind (%s); save plain arrays "
                        "again with save -v7",
                        complaint[0] ? complaint : "it does not open");
    }
    return NNL_OK;
}

#endif
