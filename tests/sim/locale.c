#include "sim/run/run.h"
#include "tests/support.h"
#include <locale.h>
#include <stdlib.h>

Test(locale, files_hold_and_read_points_under_a_german_host) {
    setenv("LOCPATH", NNLOOP_LOCALES, 1);
    cr_assert_not_null(setlocale(LC_ALL, "de_DE"));
    cr_assert_str_eq(localeconv()->decimal_point, ",");

    const nnl_scenario *scenario = test_scenario(TEST_FORMAT(
        "sample_time: 0.5\nduration: 0.5\nplant: {type: equations, equations: 'y[k+1] = 0.5*u'}\n"
        "reference: {type: file, file: %s}\ncontrollers: {c: open_loop}",
        test_file("r.csv", "0.5\n1.5\n")));
    nnl_findings findings;
    nnl_error err;
    const nnl_study_options options = {.name = "a", .folder = test_file("out", nullptr)};
    nnl_study study = {scenario, &options, &findings, .arena = test_arena()};
    cr_assert_eq(nnl_run_study(&study, nnl_trials_of(scenario, test_arena()), &err), NNL_OK);
    cr_assert_str_eq(test_read(test_file("out/c.csv", nullptr)),
                     "t,y,u,y_ref\n0,0,0.5,0.5\n0.5,0.25,1.5,1.5\n");
    ASSERT_MENTIONS(findings.json, "\"iae\": 0.25,");
    ASSERT_MENTIONS(test_read(test_file("out/tracking.gp", nullptr)), "set xrange [0:0.5]");
    cr_assert_not_null(setlocale(LC_ALL, "C"));
}
