#include "tests/cli/command_support.h"
#include <string.h>

/* A path such as "c/outputs/x/iae" under "controllers". */
static double result_at(const command_result *result, const char *path) {
    return printed_number(result, TEST_FORMAT("controllers/%s", path));
}

/* x = x0 / (1 - x0 t) escapes for three of the five. */
Test(sweep, failures_are_counted_and_leave_their_neighbours_alone) {
    test_file("s.yaml",
              "sample_time: 0.01\nduration: 2\nplant: {type: equations, equations: \"x' = x^2\"}\n"
              "controllers: {c: open_loop}\nsweep:\n  grid: {plant.initial.x: [2, -1, 3, 0, 0.9]}\n"
              "  require: [c.failed == 3 and c.x.iae.median < 1]");
    const command_result result = nnloop("sweep s.yaml --json");
    double iae = 0;
    for (int k = 0; k < 200; k++) {
        iae += 0.01 / (1 + 0.01 * k);
    }
    ASSERT_NEAR(result_at(&result, "c/outputs/x/iae/max"), iae, 1e-8);
    ASSERT_NEAR(result_at(&result, "c/outputs/x/iae/p5"), 0.05 * iae, 1e-8);
    ASSERT_MENTIONS(written("out/s/runs.csv"), "\n2,c,3,diverged,34,,,");
    cr_assert(written("out/s/distribution.svg") && written("out/s/axis_1.svg"));
}

static void write_busy_sweep(void) {
    test_file(
        "s.yaml",
        "sample_time: 0.02\nduration: 2\nplant: arm\nreference: aprbs\nsensor: {noise: 0.01}\n"
        "controllers: {c: {type: pid, kp: 20, kd: 3}}\nsweep:\n  runs: 3\n  grid:\n"
        "    plant.params.damping: [1, 2, 1e6]\n    actuator.delay: {from: 0, to: 0.05, count: 4}\n"
        "    controllers.c.ki: [0, 10]");
}

Test(sweep, threads_change_no_byte) {
    write_busy_sweep();
    cr_assert_eq(nnloop("sweep s.yaml --no-plots --threads 1 -o one").status, 0);
    cr_assert_eq(nnloop("sweep s.yaml --no-plots --threads 3 -o three").status, 0);
    cr_assert_str_eq(written("one/runs.csv"), written("three/runs.csv"));
    cr_assert_str_eq(written("one/results.json"), written("three/results.json"));
}

Test(sweep, a_replay_repeats_its_run_to_the_bit) {
    write_busy_sweep();
    cr_assert_eq(nnloop("sweep s.yaml --no-plots").status, 0);
    const command_result replay = nnloop("run s.yaml --replay 67 --json --no-plots");
    const char *iae = nnl_format_exact(test_arena(), result_at(&replay, "c/outputs/q/iae"));
    ASSERT_MENTIONS(written("out/s/runs.csv"), TEST_FORMAT("\n67,c,10,0.05,2,ok,101,%s,", iae));
}

/* Each lane has its own edges, and one is stiff. */
Test(sweep, each_lane_matches_its_closed_form) {
    test_file("s.yaml",
              "sample_time: 0.1\nduration: 1.1\nscore_from: 1\nreference: 1\ncontrollers: {c: "
              "open_loop}\n"
              "plant: {type: equations, params: {a: 1}, equations: \"x' = a*(u - x)\"}\n"
              "sweep: {grid: {actuator.delay: [0, 0.13, 0.2, 0.77], plant.params.a: [1, 3, 1e7]}}");
    cr_assert_eq(nnloop("sweep s.yaml --no-plots").status, 0);
    const double delays[] = {0, 0.13, 0.2, 0.77};
    const double rates[] = {1, 3, 1e7};
    const char *row = written("out/s/runs.csv");
    for (size_t run = 0; run < 12; run++) {
        row = strstr(row, "ok,12,");
        cr_assert_not_null(row);
        ASSERT_NEAR(nnl_scan_number(row + 6, &row),
                    0.1 * exp(-rates[run % 3] * (1 - delays[run / 3])), 1e-9);
    }
}

/* Two sampled integrators: each error shrinks by 1 - k T a sample. One run in four escapes. */
Test(sweep, one_linear_law_serves_a_whole_block) {
    test_file("s.yaml",
              "sample_time: 0.1\nduration: 1.1\nscore_from: 1\nreference: {x: 1, z: 2}\n"
              "plant:\n  type: equations\n  params: {a: 0}\n  inputs: [u, v]\n  outputs: [x, z]\n"
              "  equations: |\n    x' = u + a*x^2\n    z' = v\n"
              "controllers: {c: {type: state_feedback, gain: [[2, 0], [0, 5]]}}\n"
              "sweep: {runs: 16, grid: {plant.params.a: [0, 0, 1e4, 0]}}");
    const command_result result = nnloop("sweep s.yaml --json --no-plots");
    cr_assert_eq(result.status, 0, "%s", result.err);
    ASSERT_NEAR(result_at(&result, "c/failed"), 16, 0);
    ASSERT_NEAR(result_at(&result, "c/outputs/x/rmse/mean"), pow(0.8, 10), 1e-9);
    ASSERT_NEAR(result_at(&result, "c/outputs/z/rmse/mean"), 2 * pow(0.5, 10), 1e-9);
}

/* With a perfect model, state feedback has no offset. With the nominal one, it settles at 4/3. */
Test(sweep, controllers_do_not_see_swept_plant_values) {
    const char *const grids[] = {"plant.params.b: [2]", "plant.b: [2]"};
    for (size_t i = 0; i < NNL_COUNT(grids); i++) {
        test_file(
            "s.yaml",
            TEST_FORMAT("sample_time: 0.1\nduration: 20\nscore_from: 19\nreference: 1\n"
                        "plant: {type: state_space, params: {b: 1}, a: -1, b: b}\n"
                        "controllers: {c: {type: state_feedback, gain: 1}}\nsweep: {grid: {%s}}",
                        grids[i]));
        const command_result result = nnloop("sweep s.yaml --json --no-plots");
        ASSERT_NEAR(result_at(&result, "c/outputs/x/rmse/mean"), 1.0 / 3, 1e-9);
    }
}

Test(sweep, a_bad_value_or_path_is_refused_before_anything_runs) {
    write_busy_sweep();
    ASSERT_MENTIONS(nnloop("check s.yaml --set sweep.grid={plant.params.damping:\t[1,-1]}").err,
                    "at least 0, not -1");
    ASSERT_MENTIONS(nnloop("check s.yaml --set sweep.grid={plant.params.gravty:\t[1]}").err,
                    "did you mean 'gravity'");
    ASSERT_MENTIONS(nnloop("check s.yaml --set sweep.grid={controllers.c.kq:\t[1]}").err,
                    "unknown pid key 'kq'");
    ASSERT_MENTIONS(nnloop("check s.yaml --set sweep.runs=1e7").err, "at most 1e+07 runs");
}
