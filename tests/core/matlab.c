/* The files are written here byte by byte, after MathWorks' "MAT-File Format", level 5. */
#include "core/table/timing.h"
#include "tests/support.h"
#include <string.h>

enum {
    MI_INT8 = 1,
    MI_INT16 = 3,
    MI_INT32 = 5,
    MI_UINT32 = 6,
    MI_SINGLE = 7,
    MI_DOUBLE = 9,
    MI_MATRIX = 14
};
enum { MX_STRUCT = 2, MX_DOUBLE = 6, MX_SINGLE = 7, MX_INT16 = 10 };

typedef struct {
    char bytes[2048];
    size_t size;
} block;

static void put(block *to, uint32_t type, const void *data, size_t size) {
    const uint32_t tag[] = {type, (uint32_t)size};
    memcpy(to->bytes + to->size, tag, sizeof tag);
    memcpy(to->bytes + to->size + sizeof tag, data, size);
    to->size += sizeof tag + (size + 7) / 8 * 8;
}

static block array_head(const char *name, uint32_t class, int32_t rows, int32_t columns) {
    block head = {0};
    put(&head, MI_UINT32, (uint32_t[]){class, 0}, 8);
    put(&head, MI_INT32, (int32_t[]){rows, columns}, 8);
    put(&head, MI_INT8, name, strlen(name));
    return head;
}

static void put_array(block *to, block head, uint32_t type, const void *data, size_t size) {
    put(&head, type, data, size);
    put(to, MI_MATRIX, head.bytes, head.size);
}

static nnl_status read_back(const block *variables, nnl_table *table, nnl_error *err) {
    char header[124] = "MATLAB 5.0 MAT-file";
    const uint16_t version_and_order[] = {0x0100, 'M' << 8 | 'I'};
    const char *path = test_file("log.mat", nullptr);
    FILE *file = fopen(path, "wbe");
    cr_assert(file && fwrite(header, sizeof header, 1, file) &&
              fwrite(version_and_order, 4, 1, file) &&
              fwrite(variables->bytes, variables->size, 1, file) && fclose(file) == 0);
    const nnl_status status = nnl_table_read(path, table, test_arena(), err);
    if (status != NNL_OK && strstr(err->message, "built without libmatio")) {
        cr_skip_test("needs libmatio");
    }
    return status;
}

static block some_variables(void) {
    block file = {0};
    put_array(&file, array_head("u", MX_INT16, 2, 3), MI_INT16, (int16_t[]){1, -4, 2, -5, 3, -6},
              12);
    put_array(&file, array_head("gains", MX_DOUBLE, 1, 2), MI_DOUBLE, (double[]){1, 2}, 16);
    block run = array_head("run", MX_STRUCT, 1, 1);
    memcpy(run.bytes + run.size, (uint32_t[]){4U << 16U | MI_INT32, 4}, 8); /* bytes in a name */
    run.size += 8;
    put(&run, MI_INT8, "Ts\0\0y\0\0", 8);
    put_array(&run, array_head("", MX_DOUBLE, 1, 1), MI_DOUBLE, (double[]){0.25}, 8);
    put_array(&run, array_head("", MX_SINGLE, 3, 1), MI_SINGLE, (float[]){0.5F, NAN, 2.5F}, 12);
    put(&file, MI_MATRIX, run.bytes, run.size);
    return file;
}

Test(matlab, matrices_and_fields_of_any_class_are_columns) {
    const block file = some_variables();
    nnl_table table;
    nnl_error err;
    cr_assert_eq(read_back(&file, &table, &err), NNL_OK, "%s", err.message);
    const char *found = "";
    for (const nnl_column *c = table.columns; c < table.columns + table.n_columns; c++) {
        found = TEST_FORMAT("%s%s: %g %g (%zu); ", found, c->name, c->values[0], c->values[2],
                            c->n_numbers);
    }
    cr_assert_str_eq(found, "u1: 1 3 (3); u2: -4 -6 (3); y: 0.5 2.5 (2); ");
    cr_assert_eq(nnl_timing_stated(&table, test_arena()).sample_time, 0.25);
    size_t column = 0;
    cr_assert_neq(nnl_table_find(&table, "gains", NNL_NOWHERE, &column, test_arena(), &err),
                  NNL_OK);
    ASSERT_MENTIONS(err.message, "only variables of 3 rows are columns, and not gains (2 by 1)");
}

Test(matlab, a_file_that_was_cut_short_is_refused) {
    const size_t whole = some_variables().size;
    for (size_t cut = 8; cut < 160; cut += 24) {
        block file = some_variables();
        file.size = whole - cut;
        nnl_table table;
        nnl_error err;
        cr_assert_neq(read_back(&file, &table, &err), NNL_OK, "cut by %zu", cut);
        ASSERT_MENTIONS(err.message, "damaged");
    }
}
