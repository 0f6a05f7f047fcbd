#include "core/table/time_column.h"
#include "tests/support.h"

/* The seconds in the column of times, or the message. */
static const char *times_in(const char *text) {
    nnl_table table;
    nnl_error err;
    cr_assert_eq(nnl_table_read(test_file("log.csv", text), &table, test_arena(), &err), NNL_OK,
                 "%s", err.message);
    const size_t time = nnl_time_column(&table, nullptr);
    if (time == (size_t)-1) {
        return "none";
    }
    if (nnl_table_require_times(&table, time, &err) != NNL_OK) {
        return TEST_FORMAT("%s", err.message);
    }
    const char *times = nullptr;
    for (size_t i = 0; i < table.n_rows; i++) {
        times =
            nnl_join(test_arena(), times, " ", TEST_FORMAT("%.10g", table.columns[time].values[i]));
    }
    return times;
}

static const char *stamps(const char *first, const char *second) {
    return times_in(TEST_FORMAT("when;y\n%s;1\n%s;2\n", first, second));
}

Test(stamps, every_spelling_runs_on_through_a_leap_days_midnight) {
    static const char *const pairs[][2] = {
        {"2024-02-29T23:59:59", "2024-03-01T00:00:01.5"},
        {"2024-02-29 23:59:59Z", "2024-03-01 01:00:01.500+01:00"},
        {"2024-02-29 18:59:59 -0500", "2024-02-29 19:00:01.5 -0500"},
        {"2024/02/29 23:59:59", "2024/03/01 00:00:01,5"},
        {"20240229T235959", "20240301T000001.5"},
        {"29.02.2024 23:59:59", "1.3.2024 0:00:01,50000000000000000000"},
        {"29/02/24 23:59:59:000", "01/03/24 00:00:01:500"},
        {"2/29/2024 11:59:59 PM", "3/1/2024 12:00:01.5 AM"},
        {"29-Feb-2024 23:59:59", "01-Mar-2024 00:00:01.5"},
        {"February 29, 2024 11:59:59 pm", "March 1, 2024 12:00:01.5 am"},
        {"Thu Feb 29 23:59:59 CET 2024", "Fri Mar  1 00:00:01.5 CET 2024"},
        {"[23:59:59]", "[00:00:01.5]"},
    };
    for (size_t i = 0; i < NNL_COUNT(pairs); i++) {
        const char *found = stamps(pairs[i][0], pairs[i][1]);
        cr_assert_str_eq(found, "86399 86401.5", "%s gives %s", pairs[i][0], found);
    }
}

Test(stamps, are_found_however_the_cells_are_cut) {
    static const char *const files[] = {
        "Date,Time,y\n2024-02-28,00:00:01,1\n2024-02-29,00:00:02,2\n",
        "Interval,1\nat,1\n2024-02-28 00:00:01,1\n2024-02-29 00:00:02,2\n",
        "time y\n2024-02-28 00:00:01 1\n2024-02-29 00:00:02 2\n",
        "Feb 28 2024 00:00:01,1\nFeb 29 2024 00:00:02,2\n",
        "y\tat\n1\t2024-02-28 00:00:01\n2\t2024-02-29 00:00:02\n",
    };
    for (size_t i = 0; i < NNL_COUNT(files); i++) {
        cr_assert_str_eq(times_in(files[i]), "1 86402", "%s gives %s", files[i],
                         times_in(files[i]));
    }
    cr_assert_str_eq(times_in("00:00:01.000 -> 1.5,2\n00:00:01.250 -> 2.5,3\n"), "1 1.25");
}

Test(stamps, the_column_settles_what_one_stamp_leaves_open) {
    cr_assert_str_eq(stamps("01/02/2024 23:00", "02/02/2024 01:00"), "82800 90000");
    cr_assert_str_eq(stamps("02/01/2024 23:00", "02/02/2024 01:00"), "82800 90000");
    cr_assert_str_eq(stamps("01/02/2024 01:00", "01/02/2024 02:00"), "3600 7200");
    cr_assert_str_eq(stamps("12/02/2024", "13/02/2024"), "0 86400");
    cr_assert_str_eq(stamps("10:30", "10:31"), "37800 37860");
    cr_assert_str_eq(stamps("45:30", "45:31"), "2730 2731");
    cr_assert_str_eq(stamps("59:59.5", "00:00.5"), "3599.5 3600.5");
    ASSERT_MENTIONS(stamps("01/02/2024", "02/02/2024"),
                    "log.csv:3:1: no date shows whether the day");
    ASSERT_MENTIONS(stamps("13/02/2024", "02/14/2024"),
                    "log.csv:3:1: some dates have the day first");
    ASSERT_MENTIONS(times_in("at,y\n1:00:00,1\n1:61:00,2\n1:00:02,3\n"), "log.csv:3:1: '1:61:00'");
}

Test(stamps, a_temperature_is_not_the_time) {
    cr_assert_str_eq(times_in("u,T\n1,20\n2,21\n"), "none");
    cr_assert_str_eq(times_in("T (degC),u\n20,1\n21,2\n"), "none");
    cr_assert_str_eq(times_in("u,Tout,T_h\n1,20,30\n2,21,31\n"), "none");
    cr_assert_str_eq(times_in("h,u\n1,1\n2,2\n"), "none");
    cr_assert_str_eq(times_in("T,TIME\n20,1\n21,2\n"), "1 2");
    cr_assert_str_eq(times_in("T,u\n0,1\n5,2\n"), "0 5");
    cr_assert_str_eq(times_in("x-axis,1,2\nsecond,Volt,Volt\n0,1,1\n5,2,2\n"), "0 5");
}
