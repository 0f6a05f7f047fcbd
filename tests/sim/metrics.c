#include "tests/support.h"

/* A plant whose output plays back `outputs`, one for each unit of time. */
static const test_trace *played(const char *outputs, double first, const char *reference) {
    return test_run(
        TEST_FORMAT("sample_time: 1\nduration: 5\ncontrollers: {c: {type: pid, kp: 0}}\n"
                    "plant: {type: equations, equations: 'y[k+1] = u', initial: {y: %g}}\n"
                    "disturbance: {type: steps, levels: [%s], hold: 1}\nreference: %s",
                    first, outputs, reference),
        "c");
}

Test(metrics, a_step_may_start_anywhere_and_go_either_way) {
    const test_trace *runs[] = {played("-1, -2.5, -2, -2, -2", 0, "-2"),
                                played("11, 12.5, 12, 12, 12", 10, "12"),
                                played("1, -0.5, 0, 0, 0", 2, "0")};
    for (size_t i = 0; i < NNL_COUNT(runs); i++) {
        ASSERT_NEAR(test_metric(runs[i], "y", "rise_time"), 4.0 / 3, 1e-12);
        ASSERT_NEAR(test_metric(runs[i], "y", "settling_time"), 2.92, 1e-12);
        ASSERT_NEAR(test_metric(runs[i], "y", "overshoot"), 25, 1e-12);
        cr_assert_eq(test_metric(runs[i], "y", "peak_time"), 2);
    }
}

Test(metrics, undershoot_is_a_share_of_the_step) {
    const test_trace *run = played("-1, 1, 2, 2, 2", 0, "2");
    cr_assert_eq(test_metric(run, "y", "undershoot"), 50);
    cr_assert_eq(test_metric(run, "y", "overshoot"), 0);
    ASSERT_NEAR(test_metric(run, "y", "rise_time"), 1.2, 1e-12);
    ASSERT_NEAR(test_metric(run, "y", "settling_time"), 2.96, 1e-12);
}

Test(metrics, sums_leave_out_the_last_row) {
    const test_trace *run = played("-1, 1, 2, 2, 9", 0, "2");
    cr_assert_eq(test_metric(run, "y", "iae"), 2 + 3 + 1);
    cr_assert_eq(test_metric(run, "y", "ise"), 4 + 9 + 1);
    cr_assert_eq(test_metric(run, "y", "itae"), 3 + 2);
    cr_assert_eq(test_metric(run, "y", "rmse"), sqrt(14.0 / 5));
    cr_assert_eq(test_metric(run, "y", "max_error"), 3);
}

static const test_trace *open_loop(const char *den, double duration, const char *more) {
    return test_run(TEST_FORMAT("sample_time: 0.01\nduration: %g\ncontrollers: {c: open_loop}\n"
                                "plant: {type: transfer_function, num: [1], den: [%s]}\n%s",
                                duration, den, more),
                    "c");
}

Test(metrics, the_last_sample_is_no_steady_state) {
    const test_trace *run = open_loop("1, 1", 2, "reference: 1");
    cr_assert(isnan(test_metric(run, "y", "settling_time")) &&
              isnan(test_metric(run, "y", "rise_time")));
}

/* 1/(s^2 + s + 1) overshoots by exp(-pi / sqrt 3), at 2 pi / sqrt 3. */
Test(metrics, describe_the_first_scored_step_that_matters) {
    static const char *const references[] = {
        "reference: 1",
        "reference: {type: steps, levels: [0.001, 1, 7], hold: 40}",
        "reference: {type: steps, levels: [5, -1, 3], hold: 40}\nscore_from: 60",
    };
    for (size_t i = 0; i < NNL_COUNT(references); i++) {
        const test_trace *run = open_loop("1, 1, 1", 119, references[i]);
        ASSERT_NEAR(test_metric(run, "y", "overshoot"), 100 * exp(-NNL_PI / sqrt(3)), 1e-3);
        ASSERT_NEAR(test_metric(run, "y", "peak_time"), 2 * NNL_PI / sqrt(3), 0.01);
    }
}

Test(metrics, a_moving_reference_has_no_step) {
    cr_assert(isnan(test_metric(open_loop("1, 1", 9, "reference: cos(t)"), "y", "overshoot")));
    cr_assert(isnan(test_metric(open_loop("1, 1", 9, "reference: min(t, 3)"), "y", "overshoot")));
}

Test(metrics, of_the_input) {
    const test_trace *run =
        open_loop("1, 1", 1, "reference: {type: square, amplitude: 3, period: 0.02}");
    cr_assert_eq(test_metric(run, "u", "rms"), 3);
    cr_assert_eq(test_metric(run, "u", "activity"), 6);
}
