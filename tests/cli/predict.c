#include "nn/model/model.h"
#include "tests/cli/command_support.h"
#include <string.h>

static void train_model(const char *data, const char *options) {
    test_file("d.csv", data);
    const command_result result = nnloop(TEST_FORMAT("train d.csv --no-plots -o m %s", options));
    cr_assert_eq(result.status, 0, "%s", result.err);
}

static const char plane[] = "u1,u2,y\n0,0,1\n1,0,3\n0,1,-2\n1,1,0\n";

static double first_output(const char *words) {
    const command_result result = nnloop(words);
    cr_assert_eq(result.status, 0, "%s", result.err);
    const char *end = nullptr;
    return nnl_scan_number(strchr(result.out, '\n') + 1, &end);
}

Test(predict, every_row_reads_back_to_the_bits_of_the_library) {
    enum { ROWS = 20000 }; /* several pieces */
    train_model(plane, "--hidden 3");
    FILE *file = fopen(test_file("p.csv", nullptr), "we");
    cr_assert(file);
    nnl_write(file, "u2,other,u1\n");
    for (int i = 0; i < ROWS; i++) {
        nnl_write(file, "%.17g,x,%.17g\n", i / 32768.0, i % 64 / 64.0);
    }
    cr_assert_eq(fclose(file), 0);
    const command_result result = nnloop("predict m/model.json p.csv");
    cr_assert_str_empty(result.err);
    nnl_model model;
    nnl_error err;
    cr_assert_eq(nnl_model_load(test_file("m/model.json", nullptr), &model, test_arena(), &err),
                 NNL_OK);
    double *work = nnl_model_work(&model, test_arena());
    const char *rest = result.out + strlen("y");
    int exact = 0;
    for (int i = 0; i < ROWS; i++) {
        double y = 0;
        nnl_model_evaluate(&model, (double[]){i % 64 / 64.0, i / 32768.0}, &y, work);
        exact += nnl_scan_number(rest, &rest) == y;
    }
    cr_assert_eq(exact, ROWS);
    cr_assert_str_eq(rest, "\n");
}

/* y = 1 + 2 u1 - 3 u2 */
Test(predict, inputs_come_by_name_order_or_option) {
    train_model(plane, "--hidden 0");
    test_file("p.csv", "a,b\n0.5,1\n");
    ASSERT_MENTIONS(nnloop("predict m/model.json p.csv").err, "unknown column 'u1'");
    ASSERT_NEAR(first_output("predict m/model.json p.csv --inputs b,a"), 1.5, 1e-6);
    ASSERT_NEAR(first_output("predict m/model.json p.csv --inputs u2=b,u1=1"), -1, 1e-6);
    test_file("p.csv", "0.5,1\n");
    ASSERT_NEAR(first_output("predict m/model.json p.csv"), -1, 1e-6);
    test_file("p.csv", "u1,u2\n0.5,1\n0.5,\n");
    ASSERT_MENTIONS(nnloop("predict m/model.json p.csv").err, "p.csv:3:2:");
    ASSERT_MENTIONS(nnloop("predict m/model.json").err, "needs a DATA");
}

Test(predict, leaving_the_training_range_is_a_warning) {
    train_model(plane, "--hidden 0");
    test_file("p.csv", "u1,u2\n1,1\n0,7\n");
    const command_result result = nnloop("predict m/model.json p.csv");
    cr_assert_eq(result.status, 0);
    ASSERT_MENTIONS(result.err, "p.csv:3: warning: u2 = 7 is outside the training range, 0 to 1");
}

Test(predict, classes_are_named_and_stay_text_in_a_spreadsheet) {
    train_model("u,@kind\n0,=1+1\n1,=1+1\n5,\"a,\"\"b\"\n6,\"a,\"\"b\"\n", "--hidden 0");
    const command_result result = nnloop("predict m/model.json d.csv");
    ASSERT_MENTIONS(result.out, "'@kind,'=1+1,\"a,\"\"b\"\n'=1+1,");
    ASSERT_MENTIONS(result.out, "\n\"a,\"\"b\",");
}
