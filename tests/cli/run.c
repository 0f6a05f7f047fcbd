#include "tests/cli/command_support.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void write_scenario(const char *more) {
    test_file("s.yaml",
              TEST_FORMAT("sample_time: 0.1\nduration: 5\nplant: arm\nreference: 0.5\n"
                          "sensor: {noise: 0.01}\ncontrollers:\n  a: {type: pid, kp: 9, ki: 20}\n"
                          "  b-2: lqr\n%s",
                          more));
}

Test(run, writes_traces_figures_and_one_page) {
    write_scenario("");
    const command_result result = nnloop("run s.yaml");
    cr_assert_eq(result.status, 0, "%s", result.err);
    ASSERT_MENTIONS(result.out, "Report: out/s/report.html");
    ASSERT_MENTIONS(written("out/s/b-2.csv"), "t,q,w,u,q_ref,q_measured,w_measured\n0,0,0,");
    ASSERT_MENTIONS(written("out/s/tracking.svg"), "reference");
    ASSERT_MENTIONS(written("out/s/report.html"), "data:image/svg+xml");
}

Test(run, json_is_all_that_is_printed_and_the_seed_decides_it) {
    write_scenario("");
    const char *first = nnloop("run s.yaml --json --no-plots").out;
    cr_assert_str_eq(first, written("out/s/results.json"));
    cr_assert_str_eq(first, nnloop("run s.yaml --json --no-plots --no-traces --threads 1").out);
    cr_assert_str_neq(strstr(first, "controllers"),
                      strstr(nnloop("run s.yaml --json --no-plots --seed 2").out, "controllers"));
}

Test(run, exit_status_follows_the_require_lines) {
    write_scenario("require: [a.ok and b_2.q.iae < 10]");
    cr_assert_eq(nnloop("run s.yaml --no-plots").status, 0);
    const command_result failed =
        nnloop("run s.yaml --no-plots --set require=b_2.q.iae<10 --set limits.q=[1,2]");
    cr_assert_eq(failed.status, 1);
    ASSERT_MENTIONS(failed.out, "b_2.q.iae = null");
    cr_assert_eq(nnloop("run s.yaml --no-plots --set require=null --set limits.q=[1,2]").status, 1);
}

Test(run, bad_input_writes_nothing) {
    write_scenario("durration: 1");
    const command_result result = nnloop("run s.yaml");
    cr_assert_eq(result.status, 2);
    ASSERT_MENTIONS(result.err, "s.yaml:9:1: unknown scenario key 'durration'");
    cr_assert_neq(access(test_file("out", nullptr), F_OK), 0);
    ASSERT_MENTIONS(nnloop("run s.yaml --no-plot").err, "did you mean '--no-plots'");
    ASSERT_MENTIONS(nnloop("run missing.yaml").err, "missing.yaml: cannot read it");
}

Test(run, a_second_run_replaces_only_its_own_files) {
    write_scenario("");
    cr_assert_eq(nnloop("run s.yaml -o .").status, 0);
    test_file("notes.txt", "mine");
    test_file("error.gp", "edited");
    cr_assert_eq(nnloop("run s.yaml -o . --no-plots --set controllers.a=null").status, 0);
    cr_assert(!written("a.csv") && !written("report.html") && written("b-2.csv"));
    cr_assert_str_eq(written("notes.txt"), "mine");
    cr_assert_str_eq(written("error.gp"), "edited");

    const char *results = written("results.json");
    test_file("a.csv", "a day of measurements");
    const command_result refused = nnloop("run s.yaml -o . --no-plots");
    cr_assert_eq(refused.status, 2);
    ASSERT_MENTIONS(refused.err, "a.csv: nnloop did not write this file");
    cr_assert_str_eq(written("a.csv"), "a day of measurements");
    cr_assert_str_eq(written("results.json"), results);
}

Test(run, a_failure_to_write_keeps_the_earlier_results) {
    write_scenario("");
    cr_assert_eq(nnloop("run s.yaml --no-plots").status, 0);
    const char *trace = written("out/s/a.csv");
    cr_assert_neq(signal(SIGXFSZ, SIG_IGN), SIG_ERR);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, RLIM_INFINITY}), 0);
    const command_result result = nnloop("run s.yaml --no-plots --set duration=500");
    cr_assert_eq(result.status, 2);
    ASSERT_MENTIONS(result.err, "cannot write it");
    cr_assert_str_eq(written("out/s/a.csv"), trace);
}

Test(run, without_gnuplot_the_numbers_are_still_written) {
    write_scenario("");
    setenv("PATH", test_file("nowhere", nullptr), 1);
    const command_result result = nnloop("run s.yaml");
    cr_assert_eq(result.status, 0);
    ASSERT_MENTIONS(result.err, "apt-get install gnuplot-nox");
    cr_assert(written("out/s/results.json") && written("out/s/tracking.gp") &&
              !written("out/s/tracking.svg"));
}

Test(run, users_text_stays_text) {
    write_scenario("title: <script>&\"温度\"");
    cr_assert_eq(
        nnloop("run s.yaml -o . --set plant={type:\tarm,units:\t{q:\t'`touch\tran`\"@x_1^2<°'}}")
            .status,
        0);
    cr_assert_null(written("ran"));
    ASSERT_MENTIONS(written("tracking.svg"), "ran`\"@x_1^2&lt;°");
    ASSERT_MENTIONS(written("report.html"), "<h1>&#60;script&#62;&#38;&#34;温度&#34;</h1>");
    cr_assert_null(strstr(written("report.html"), "<script"));
}
