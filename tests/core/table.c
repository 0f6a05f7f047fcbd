#include "core/table/table.h"
#include "tests/support.h"

static nnl_status read_column(const char *text, const char *name, const nnl_column **column,
                              size_t *rows, nnl_error *err) {
    nnl_table table;
    size_t index = 0;
    NNL_TRY(nnl_table_read(test_file("data.csv", text), &table, test_arena(), err));
    NNL_TRY(nnl_table_find(&table, name, NNL_NOWHERE, &index, test_arena(), err));
    *column = &table.columns[index];
    *rows = table.n_rows;
    return nnl_table_require_numbers(&table, index, err);
}

/* Its values, or the message. */
static const char *column_of(const char *text, const char *name) {
    const nnl_column *column = nullptr;
    size_t rows = 0;
    nnl_error err;
    if (read_column(text, name, &column, &rows, &err) != NNL_OK) {
        return TEST_FORMAT("%s", err.message);
    }
    const char *values = "";
    for (size_t i = 0; i < rows; i++) {
        values = TEST_FORMAT("%s %g", values, column->values[i]);
    }
    return values;
}

Test(table, reads_the_same_however_it_was_saved) {
    static const char *const files[] = {
        "t,y\n0,1.5\n1,-2\n2,3.25\n",
        "\xEF\xBB\xBFt,y\r\n0,1.5\r\n1,-2\r\n2,3.25",
        "t,y\r0,1.5\r1,-2\r2,3.25\r",
        "t;y\n0;1,5\n1;-2\n2;3,25\n",
        "t\tY\n0\t1,5\n1\t-2\n2\t3,25\n",
        "  t     y\n  0   1.5\n  1  -2\n  2   3.25\n",
        "\"t\",\"y (m)\",\n\"0\",\"1,5\",\n\"1\",\"-2\",\n\"2\",\"3,25\",\n",
        "Rig 4, day 2\n\nt,y\n0,1.5\n\n,\n1,-2\n2,3.25\n\n",
        "Operator,JS\nGain,5\nt,y\n0,1.5\n1,-2\n2,3.25\n",
        "t,y\ns,Volt\n0,1.5\n1,-2\n2,3.25\n",
        "# t y\n0 1.5\n# paused\n1 -2\n2 +3.25E0\n",
        "y\n1,5\n-2\n3,25\n",
        "t,y,note\n0,1.5,start\n1,-2,\n2,3.25,\"a, b\"\n",
    };
    for (size_t i = 0; i < NNL_COUNT(files); i++) {
        cr_assert_str_eq(column_of(files[i], "y"), " 1.5 -2 3.25", "%s gives %s", files[i],
                         column_of(files[i], "y"));
    }
    cr_assert_str_eq(column_of("0;1,5\n0,5;2\n", "2"), " 1.5 2");
}

Test(table, names_the_cell_that_is_wrong) {
    ASSERT_MENTIONS(column_of("t,y\n0,1\n1,oops\n2,3\n3,4\n", "y"), "data.csv:3:2: 'oops'");
    ASSERT_MENTIONS(column_of("t,y\n0,oops\n1,2\n2,3\n3,4\n", "y"), "data.csv:2:2: 'oops'");
    ASSERT_MENTIONS(column_of("t,y\n0,1\n#DIV/0!,2\n2,3\n3,4\n", "t"), "data.csv:3:1: '#DIV/0!'");
    ASSERT_MENTIONS(column_of("t,y\n1,2x\nfoo,bar\n5,6\n7,8\n9,10\n", "y"), "data.csv:2:2: '2x'");
    ASSERT_MENTIONS(column_of("t,y\n?,?\n(1),2-\n5,6\n7,8\n9,10\n", "y"), "data.csv:2:2: '?'");
    ASSERT_MENTIONS(column_of("t,y\n0,\n1,2\n2,3\n3,4\n", "y"),
                    "data.csv:2:2: column 2 has no value");
    ASSERT_MENTIONS(column_of("t,y\n0,1\n1,NaN\n2,3\n", "y"),
                    "data.csv:3:2: column 2 has no value");
    ASSERT_MENTIONS(column_of("t,y\n0,1,5\n1,2,5\n", "y"), "separate the cells with ';'");
    ASSERT_MENTIONS(column_of("t;y\n0.5;1,200\n1.5;2\n", "y"), "one decimal mark");
    ASSERT_MENTIONS(column_of("t,speed\n0,1\n", "sped"), "did you mean 'speed'");
    ASSERT_MENTIONS(column_of("just words\n", "y"), "no rows of numbers");
}

Test(table, a_long_file_reads_the_same_across_its_pieces) {
    enum { ROWS = 40000 };
    static const char *const kinds[] = {"\"two\r\nlines\"", "b", "c"};
    const char *path = test_file("long.csv", nullptr);
    FILE *file = fopen(path, "we");
    nnl_write(file, "n,kind\r\n");
    for (int i = 0; i < ROWS; i++) {
        nnl_write(file, "%d.5,%s\r\n%s", i, kinds[i < ROWS / 2 ? i % 2 : 2 - i % 3],
                  i % 7 ? "" : "\r\n");
    }
    cr_assert_eq(fclose(file), 0);
    nnl_table table;
    nnl_error err;
    cr_assert_eq(nnl_table_read(path, &table, test_arena(), &err), NNL_OK, "%s", err.message);
    cr_assert(table.n_rows == ROWS && table.columns[1].n_labels == 3);
    int line = 1;
    for (int i = 0; i < ROWS; i++) {
        const int kind = i < ROWS / 2 ? i % 2 : 2 - i % 3;
        line += 1 + (kind == 0);
        if (table.columns[0].values[i] != i + 0.5 || table.columns[1].label_of[i] != kind + 1 ||
            table.lines[i] != line) {
            cr_assert_fail("row %d", i);
        }
        line += i % 7 == 0;
    }
}

Test(table, thousands_separators_are_named_as_the_cause) {
    ASSERT_MENTIONS(column_of("a,b\n1,2\n\"2,160.38\",3\n", "a"), "without thousands separators");
    ASSERT_MENTIONS(column_of("a;b\n1,5;2\n-2.160,38;3\n", "a"), "without thousands separators");
    ASSERT_MENTIONS(column_of("t;a\n1;2.160,38\n2;3.120,5\n", "2"), "without thousands separators");
    ASSERT_MENTIONS(column_of("a,b\n1,2\n2.160V,3\n", "a"), "mend it or remove the row");
}
