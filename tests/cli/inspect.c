#include "tests/cli/command_support.h"

Test(inspect, says_what_was_understood) {
    test_file("log.csv",
              "Rig 4\nTime;speed\nms;m/s\n0;1,5\n20;\n\n40;-2\n100;oops\n120;3\n140;0,5\n");
    const command_result json = nnloop("inspect log.csv --json");
    static const struct {
        const char *path;
        double value;
    } wanted[] = {{"rows", 6},
                  {"sample_time", 0.02},
                  {"time_column", 1},
                  {"gap_lines/0", 8},
                  {"skipped_lines", 2},
                  {"columns/1/first", 1.5},
                  {"columns/1/last", 0.5},
                  {"columns/1/min", -2},
                  {"columns/1/max", 3},
                  {"columns/1/missing", 2}};
    for (size_t i = 0; i < NNL_COUNT(wanted); i++) {
        cr_assert_eq(printed_number(&json, wanted[i].path), wanted[i].value, "%s", wanted[i].path);
    }
    cr_assert_str_eq(json_string_value(printed(&json, "columns/1/unit")), "m/s");
    const command_result text = nnloop("inspect log.csv");
    ASSERT_MENTIONS(text.out, "semicolon");
    ASSERT_MENTIONS(text.out, "time jumps by 0.06 s at line 8");
    ASSERT_MENTIONS(text.out, "log.csv:8:2: 'oops'");
}

Test(inspect, shows_a_file_whose_times_are_uneven) {
    test_file("log.csv", "t,\xB0y\n0,1\n0.1,1\n0.3,1\n1,1\n2.5,1\n2.6,1\n6,1\n11,1\n");
    const command_result result = nnloop("inspect log.csv --json");
    cr_assert(result.status == 0 && json_is_null(printed(&result, "sample_time")));
    ASSERT_MENTIONS(json_string_value(printed(&result, "remarks/0")), "not evenly spaced");
    cr_assert_str_eq(json_string_value(printed(&result, "columns/1/name")), "?y");
    cr_assert_eq(nnloop("inspect log.csv --time k").status, 2);
}
