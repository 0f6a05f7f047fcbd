#include "sim/signals/signal.h"
#include "tests/sim/identify/experiment_support.h"
#include <gsl/gsl_statistics_double.h>

#define LAG "plant: {type: transfer_function, num: [2], den: [5, 1]}\nsample_time: 0.5\n"
#define UNSTABLE "plant: {type: transfer_function, num: [1], den: [1, -1]}\nsample_time: 0.05\n"

static const double *column(const nnl_source *log, size_t index) {
    return log->table.columns[index].values;
}

static nnl_range range_of(const nnl_source *log, size_t index) {
    return nnl_range_of(column(log, index), log->table.n_rows);
}

static const char *refusal(const char *yaml) {
    nnl_source log;
    nnl_error err;
    cr_assert_neq(nnl_generate_source(test_yaml(yaml), 1, &log, test_arena(), &err), NNL_OK);
    return TEST_FORMAT("%s", err.message);
}

/* Under a held input, y(k+1) = a y(k) + gain (1 - a) u(k) exactly. */
static void assert_first_order(const nnl_source *log, double a, double gain) {
    const double *u = column(log, 1);
    const double *y = column(log, 2);
    for (size_t k = 0; k + 1 < log->table.n_rows; k++) {
        ASSERT_NEAR(y[k + 1], a * y[k] + gain * (1 - a) * u[k], 1e-7);
    }
}

Test(generate, logs_the_input_after_its_limits) {
    const nnl_source log =
        test_experiment(LAG "duration: 50\nexcitation: 3*sin(t)\nactuator: {min: -1, max: 2}", 1);
    cr_assert_eq(log.table.n_rows, 101);
    for (size_t k = 0; k < 101; k++) {
        ASSERT_NEAR(column(&log, 1)[k], nnl_clamp(3 * sin(0.5 * (double)k), -1, 2), 1e-12);
    }
    assert_first_order(&log, exp(-0.1), 2);
}

Test(generate, logs_the_measurement_and_not_the_disturbance) {
    const nnl_source log = test_experiment(
        LAG "duration: 999\nexcitation: 0\ndisturbance: 1\nsensor: {noise: 0.1}", 1);
    cr_assert_eq(range_of(&log, 1).high, 0);
    ASSERT_NEAR(gsl_stats_mean(column(&log, 2) + 999, 1, 1000), 2, 0.01);
    ASSERT_NEAR(gsl_stats_sd(column(&log, 2) + 999, 1, 1000), 0.1, 0.01);
}

Test(generate, designs_independent_steps_from_the_plant) {
    const nnl_source log = test_experiment(
        "plant: {type: state_space, a: [[-0.1, 0], [0, -0.02]], b: [[1, 0], [0, 1]]}\n"
        "sample_time: 1\nactuator: {min: [0, -500], max: [4, -100]}",
        1);
    const size_t rows = log.table.n_rows;
    size_t steps = 0;
    for (size_t k = 1; k < rows; k++) {
        steps += column(&log, 1)[k] != column(&log, 1)[k - 1];
    }
    ASSERT_NEAR((double)rows / (double)steps, (5 + 150) / 2.0, 15); /* 10 / 2 to 3 * 50 samples */
    cr_assert_gt(rows, 1000);                                       /* 20 decays of 50 samples */
    ASSERT_NEAR(range_of(&log, 1).low, 0.2, 0.2);
    ASSERT_NEAR(range_of(&log, 2).high, -120, 20);
    ASSERT_NEAR(gsl_stats_correlation(column(&log, 1), 1, column(&log, 2), 1, rows), 0, 0.3);
}

Test(generate, a_designed_signal_keeps_within_the_limits) {
    const nnl_source log = test_experiment(
        "plant: {type: transfer_function, num: [1], den: [1, 1, 0]}\nsample_time: 0.2\n"
        "actuator: {min: -50, max: 50}\nlimits: {y: [-1, 1]}",
        1);
    const nnl_range y = range_of(&log, 2);
    cr_assert(y.low >= -1 && y.high <= 1 && y.high - y.low > 0.2);
}

Test(generate, a_closed_loop_logs_the_whole_input) {
    const nnl_source log =
        test_experiment(UNSTABLE "controller: {type: pid, kp: 5, ki: 2}\nduration: 20\n"
                                 "reference: {type: step, at: 1}\nexcitation: {type: prbs}",
                        1);
    assert_first_order(&log, exp(0.05), -1);
    cr_assert_lt(range_of(&log, 2).high, 2);
    const nnl_source designed = test_experiment(UNSTABLE "controller: lqr", 1);
    cr_assert_gt(range_of(&designed, 2).high, 0.01);
}

Test(generate, seeds_differ_and_repeat) {
    const nnl_source logs[] = {test_experiment(LAG, 1), test_experiment(LAG, 2),
                               test_experiment(LAG "seed: 1", 2)};
    cr_assert_neq(column(&logs[0], 2)[99], column(&logs[1], 2)[99]);
    cr_assert_eq(column(&logs[0], 2)[99], column(&logs[2], 2)[99]);
}

Test(generate, a_limit_cycle_may_be_logged_in_open_loop) {
    const nnl_source log = test_experiment(
        "plant: {type: equations, equations: \"x'' = (1 - x^2)*x' - x + u\", outputs: [x]}\n"
        "sample_time: 0.1\nexcitation: {type: aprbs, min: -0.1, max: 0.1}",
        1);
    ASSERT_NEAR(range_of(&log, 2).high, 2, 0.2);
}

Test(generate, refuses_what_cannot_work) {
    ASSERT_MENTIONS(refusal(UNSTABLE), "unstable");
    ASSERT_MENTIONS(refusal(UNSTABLE "excitation: 1\nduration: 8"), "unstable");
    ASSERT_MENTIONS(refusal(UNSTABLE "controller: {type: pid, kp: 0.1}\nreference: 1"),
                    "controller holds");
    ASSERT_MENTIONS(refusal(LAG "excitation: 1\nlimits: {y: [-1, 1]}"), "y leaves its limits");
    ASSERT_MENTIONS(refusal(LAG "reference: 1"), "needs a controller");
    ASSERT_MENTIONS(refusal(LAG "excitation: {v: 1}"), "'v'");
    ASSERT_MENTIONS(refusal(LAG "duration: 1e8"), "shorten duration");
}
