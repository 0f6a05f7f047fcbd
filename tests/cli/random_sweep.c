/* Random draws, comparisons, refusals and resuming. */
#include "tests/cli/command_support.h"
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* x stays at a - 10, so max_error is 10 - a. */
static command_result sweep_of_a(const char *draw) {
    test_file("s.yaml", TEST_FORMAT("sample_time: 1\nduration: 2\nscore_from: 1\nreference: 0\n"
                                    "plant: {type: equations, params: {a: 1, b: 1}, equations: "
                                    "'x[k+1] = a - 10 + 0*b*u[k]'}\n"
                                    "controllers: {c: open_loop}\nsweep: {runs: 20000, metric: 10 "
                                    "- x.max_error, random: {%s}}",
                                    draw));
    return nnloop("sweep s.yaml --json --no-plots");
}

static double drawn(const command_result *result, const char *statistic) {
    return printed_number(result, TEST_FORMAT("controllers/c/metric/%s", statistic));
}

Test(random_sweep, draws_follow_their_distributions) {
    const struct {
        const char *draw;
        double mean, p95;
    } cases[] = {
        {"uniform: [1, 3]", 2, 2.9},
        {"log_uniform: [1, 4]", 3 / log(4), pow(4, 0.95)},
        {"normal: [1, 0.5]", 1, 1 + 0.5 * 1.6449},
        {"normal: [0, 0.5], min: 0", 0.5 * sqrt(2 / NNL_PI), 0.5 * 1.96},
        {"choice: [1, 2, 2, 3]", 2, 3},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        const command_result result =
            sweep_of_a(TEST_FORMAT("plant.params.a: {%s}", cases[i].draw));
        ASSERT_NEAR(drawn(&result, "mean"), cases[i].mean, 0.02);
        ASSERT_NEAR(drawn(&result, "p95"), cases[i].p95, 0.03);
    }
}

Test(random_sweep, another_path_leaves_the_draws_alone) {
    const command_result alone = sweep_of_a("plant.params.a: {uniform: [1, 3]}");
    const command_result both =
        sweep_of_a("plant.params.b: {uniform: [1, 3]}, plant.params.a: {uniform: [1, 3]}");
    ASSERT_NEAR(drawn(&both, "mean"), drawn(&alone, "mean"), 0);
}

static void write_arm(const char *sweep) {
    test_file(
        "s.yaml",
        TEST_FORMAT(
            "sample_time: 0.02\nduration: 2\nplant: arm\nreference: 0.5\nsensor: {noise: 0.01}\n"
            "controllers: {soft: {type: pid, kp: 5}, twin: {type: pid, kp: 5}, firm: {type: pid, "
            "kp: 60, ki: 50, kd: 9}}\nsweep: {%s}",
            sweep));
}

Test(random_sweep, controllers_meet_the_same_draws_and_noise) {
    write_arm("runs: 50, random: {plant.params.damping: {normal: [0.1, 1]}, actuator.delay: "
              "{uniform: [0, 0.03]}}, require: [firm.vs.soft.ratio.high < 0.5]");
    const command_result result = nnloop("sweep s.yaml --json");
    ASSERT_NEAR(printed_number(&result, "controllers/twin/vs/soft/wins"), 0, 0);
    ASSERT_NEAR(printed_number(&result, "controllers/twin/vs/soft/losses"), 0, 0);
    ASSERT_NEAR(printed_number(&result, "controllers/firm/vs/soft/p_value"), pow(0.5, 49), 1e-20);
    cr_assert(written("out/s/envelope.svg") && written("out/s/map_firm.svg"));
    cr_assert_null(strstr(written("out/s/runs.csv"), ",-"), "damping is cut off at 0");

    const double worst = printed_number(&result, "controllers/firm/worst/0/run");
    const command_result replay =
        nnloop(TEST_FORMAT("run s.yaml --json --no-plots --replay %.0f", worst));
    ASSERT_NEAR(printed_number(&replay, "controllers/firm/outputs/q/iae"),
                printed_number(&result, "controllers/firm/outputs/q/iae/max"), 0);
}

Test(random_sweep, the_replay_command_repeats_the_options_as_shell_words) {
    write_arm("runs: 1");
    ASSERT_MENTIONS(nnloop("sweep s.yaml --no-plots --seed 7 --set title=it's$(x)").out,
                    "nnloop run s.yaml --set 'title=it'\\''s$(x)' --seed 7 --replay 0");
}

Test(random_sweep, a_refused_design_fails_its_own_runs_alone) {
    write_arm("runs: 5, grid: {controllers.firm.tf: [0, -1, 0.1]}");
    const command_result result = nnloop("sweep s.yaml --json --no-plots");
    ASSERT_NEAR(printed_number(&result, "controllers/firm/failed"), 5, 0);
    ASSERT_NEAR(printed_number(&result, "controllers/firm/vs/soft/losses"), 5, 0);
    ASSERT_NEAR(printed_number(&result, "controllers/soft/failed"), 0, 0);
    ASSERT_MENTIONS(nnloop("sweep s.yaml").out, "firm has no design in run 5");
    cr_assert_eq(nnloop("run s.yaml --replay 5 --no-plots").status, 0);
}

Test(random_sweep, mistakes_are_found_before_anything_runs) {
    static const char *const cases[][2] = {
        {"actuator.delay: {normal: [0, 1]}", "min and max cut"},
        {"plant.params.damping: {uniform: [-1, 1]}", "at least 0"},
        {"plant.params.damping: {normal: [-9, 1]}", "hardly ever"},
        {"plant.params.damping: [1, 2]", "takes one of"},
        {"plant.params.damping: {log_uniform: [0, 2]}", "one sign"},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        write_arm(TEST_FORMAT("runs: 50, random: {%s}", cases[i][0]));
        assert_refused("check s.yaml", cases[i][1]);
    }
}

/* A file in the way of a figure stops the sweep after its runs. Cutting the journal then stands for
 * a kill. */
static void stop_half_way(void) {
    struct stat journal;
    mkdir(test_file("cut", nullptr), 0777);
    const char *obstacle = test_file("cut/envelope.gp", "mine");
    assert_refused("sweep s.yaml --threads 1 -o cut", "did not write this file");
    unlink(obstacle);
    const char *path = test_file("cut/.nnloop-journal", nullptr);
    cr_assert(stat(path, &journal) == 0 && truncate(path, journal.st_size / 2 + 99) == 0);
}

Test(random_sweep, a_stopped_sweep_goes_on_to_the_same_bytes) {
    write_arm("runs: 128, random: {plant.params.gravity: {uniform: [5, 15]}}");
    cr_assert_eq(nnloop("sweep s.yaml -o whole").status, 0);
    stop_half_way();
    ASSERT_MENTIONS(nnloop("sweep s.yaml -o cut").out, "Resumed: 192 of 384");
    cr_assert_str_eq(written("cut/runs.csv"), written("whole/runs.csv"));
    cr_assert_str_eq(written("cut/envelope_3.dat"), written("whole/envelope_3.dat"));
    cr_assert_null(written("cut/.nnloop-journal"));
}

Test(random_sweep, a_changed_data_file_starts_the_sweep_again) {
    test_file("r.csv", "r\n1\n2\n");
    test_file("s.yaml", "sample_time: 1\nduration: 1\nplant: arm\nreference: {type: file, file: "
                        "r.csv}\ncontrollers: {c: open_loop}\nsweep: {runs: 128}");
    stop_half_way();
    test_file("r.csv", "r\n3\n2\n");
    const command_result result = nnloop("sweep s.yaml -o cut");
    cr_assert(result.status == 0 && !strstr(result.out, "Resumed"));
}
