#include "controllers/step/nn_pid.h"
#include "tests/support.h"

static const char *const forms[] = {"neuron", "bp", "rbf"};

/* `loop` has a parameter b, which becomes `b` at half time. The second half is scored. */
static const char *study(const char *loop, double duration, double b, const char *gains,
                         const char *keys) {
    return TEST_FORMAT("%s\nduration: %g\nscore_from: %g\nevents: [{at: %g, set: {b: %g}}]\n"
                       "controllers: {pid: {type: pid, %s}, nn: {type: nn_pid, %s, %s}}",
                       loop, duration, duration / 2, duration / 2, b, gains, gains, keys);
}

static double error_ratio(const char *yaml) {
    return test_metric(test_run(yaml, "nn"), "y", "iae") /
           test_metric(test_run(yaml, "pid"), "y", "iae");
}

#define PLANT(equations)                                                                          \
    "plant: {type: equations, params: {b: 1}, inputs: [u], outputs: [y], equations: \"" equations \
    "\"}\n"
#define STEPS(hold) "reference: {type: steps, levels: [0.5, -0.5], hold: " #hold "}\n"
#define LAG                                                                                      \
    "sample_time: 0.1\nactuator: {min: -10, max: 10, delay: 4}\nsensor: {noise: 0.002}\n" PLANT( \
        "y' = (b*u - y)/5")
#define LAG_GAINS "kp: 0.7, ki: 0.14"
#define UNSTABLE                                                                     \
    "sample_time: 0.02\nactuator: {min: -30, max: 30, delay: 0.1}\nsensor: {noise: " \
    "0.002}\n" PLANT("y' = y + b*u")

Test(nn_pid, without_learning_it_is_the_fixed_pid) {
    const char *yaml = study(LAG STEPS(60), 240, 3, LAG_GAINS ", kd: 1, tf: 0.3", "rate: 0");
    const test_trace *nn = test_run(yaml, "nn");
    cr_assert_arr_eq(test_column(nn, "u"), test_column(test_run(yaml, "pid"), "u"),
                     test_outcome(nn)->samples * sizeof(double));
}

Test(nn_pid, each_form_ties_rescues_and_recovers_behind_forty_samples_of_delay) {
    for (size_t i = 0; i < NNL_COUNT(forms); i++) {
        const char *keys = TEST_FORMAT("network: %s", forms[i]);
        cr_assert_lt(error_ratio(study(LAG STEPS(60), 2400, 1, LAG_GAINS, keys)), 1.05);
        cr_assert_lt(error_ratio(study(LAG STEPS(60), 2400, 3, LAG_GAINS, keys)), 0.1);
        cr_assert_lt(error_ratio(study(LAG STEPS(60), 2400, 0.333, LAG_GAINS, keys)), 0.7);
    }
}

static double error_in_units(double y, double u, double t) {
    const char *loop = TEST_FORMAT(
        "sample_time: %g\nactuator: {min: %g, max: %g, delay: %g}\nsensor: {noise: %g}\n"
        "reference: {type: steps, levels: [%g, %g], hold: %g}\n" PLANT("y' = (b*u*(%g) - y)/%g"),
        0.1 * t, -10 * fabs(u), 10 * fabs(u), t, 0.002 * y, y / 2, -y / 2, 30 * t, y / u, 5 * t);
    const char *gains = TEST_FORMAT("kp: %g, ki: %g", 2 * u / y, 0.4 * u / y / t);
    return test_metric(test_run(study(loop, 600 * t, 0.333, gains, "rate: 1"), "nn"), "y", "iae") /
           (y * t);
}

Test(nn_pid, units_and_sign_do_not_matter) {
    const double plain = error_in_units(1, 1, 1);
    ASSERT_NEAR(error_in_units(1e3, 1e-3, 1e-3), plain, 1e-3 * plain);
    ASSERT_NEAR(error_in_units(1e-3, -1e3, 1e3), plain, 1e-3 * plain);
}

/* At a cut, a bump would be e times the change in kp. The input moves only as y makes it, but for
 * the first part of the fading carry. */
Test(nn_pid, a_change_of_gain_does_not_bump_the_input) {
    const test_trace *run = test_run(
        study("sample_time: 0.1\nreference: 1\nactuator: {delay: 1}\n" PLANT("y' = (b*u - y)/5"),
              200, 6, "kp: 2", "rate: 1"),
        "nn");
    const double *kp = test_column(run, "kp");
    const double *u = test_column(run, "u");
    const double *y = test_column(run, "y");
    size_t cuts = 0;
    for (size_t k = 1; k < test_outcome(run)->samples; k++) {
        if (kp[k] < 0.75 * kp[k - 1]) {
            const double bump = (kp[k] - kp[k - 1]) * (1 - y[k - 1]);
            ASSERT_NEAR(u[k] - u[k - 1], kp[k] * (y[k - 1] - y[k]), 0.2 * fabs(bump));
            cuts++;
        }
    }
    cr_assert_gt(cuts, 0);
}

Test(nn_pid, sensor_noise_alone_moves_no_gain) {
    const test_trace *run = test_run(study(LAG, 20000, 1, LAG_GAINS, "rate: 1"), "nn");
    ASSERT_NEAR(test_at(run, "kp", 20000), 0.7, 0.02);
    ASSERT_NEAR(test_at(run, "ki", 20000), 0.14, 0.004);
    cr_assert_eq(test_at(run, "kd", 20000), 0);
}

Test(nn_pid, disturbances_do_not_talk_it_out_of_holding_an_unstable_plant) {
    static const char *const loads[] = {"{type: noise}", "sin(8*t)"};
    for (size_t i = 0; i < NNL_COUNT(loads); i++) {
        const char *loop = TEST_FORMAT("%sdisturbance: %s", UNSTABLE, loads[i]);
        cr_assert_lt(error_ratio(study(loop, 1000, 1, "kp: 4, ki: 3", "rate: 1")), 1.1);
        cr_assert_lt(error_ratio(study(loop, 1000, 0.333, "kp: 4, ki: 3", "rate: 1")), 1.3);
    }
}

Test(nn_pid, each_loop_learns_its_own_gains) {
    const test_trace *run = test_run(
        study("sample_time: 0.1\nactuator: {delay: 1}\n" STEPS(
                  30) "plant: {type: equations, params: {b: 1}, inputs: [u, v], outputs: [y, z],\n"
                      "        equations: \"y' = (b*u - y)/5\\nz' = (-v + 0.1*u - z)/5\"}",
              1200, 0.333, "kp: {y: 2, z: -2}, ki: {y: 0.4, z: -0.4}", "rate: 1"),
        "nn");
    cr_assert_gt(test_at(run, "kp_y", 1200), 4);
    ASSERT_NEAR(test_at(run, "kp_z", 1200), -2, 0.8);
}

/* L = k / (z - 1) is nearest to -1 at z = -1, where |1 + L| = 1 - k / 2. */
Test(nn_pid, margin_of_an_integrator_matches_its_closed_form) {
    nnl_margin_frequency grid[NNL_MARGIN_FREQUENCIES];
    for (size_t i = 0; i < NNL_MARGIN_FREQUENCIES; i++) {
        const double angle = NNL_PI * (double)(i + 1) / NNL_MARGIN_FREQUENCIES;
        grid[i] = (nnl_margin_frequency){.lag = {cos(angle), -sin(angle)}, .terms = {{1, 0}}};
    }
    const nnl_arx_slopes integrator = {.a = {1}, .b = {0.4}};
    nnl_margin_sweep sweep = {0};
    for (size_t i = 0; i < NNL_MARGIN_FREQUENCIES; i++) {
        nnl_margin_advance(grid, &integrator, (const double[]){2, 1, 1}, &sweep);
    }
    ASSERT_NEAR(sweep.least.distance, 0.6 * 0.6, 1e-12);
    ASSERT_NEAR(sweep.least.slopes[0], 0.6 * -0.4, 1e-12);
}

/* The plant never moves, so e = 1. X = (1, 1, 1) and then (0, 1, -1), and u = 0.6 at first. */
Test(nn_pid, hebb_rule_by_hand) {
    const test_trace *run = test_run(study("sample_time: 1\nreference: 1\n" PLANT("y' = 0*b*u"), 2,
                                           1, "kp: 0.1, ki: 0.3, kd: 0.2", "rule: hebb"),
                                     "nn");
    const double w[] = {0.1 + 0.4 * 0.6, 0.3 + 0.35 * 0.6, 0.2 + 0.4 * 0.6};
    ASSERT_NEAR(test_at(run, "u", 0), 0.6, 1e-12);
    ASSERT_NEAR(test_at(run, "u", 1), 0.6 + 0.6 * (w[1] - w[2]) / (w[0] + w[1] + w[2]), 1e-12);
}

Test(nn_pid, says_why_it_cannot_start) {
    ASSERT_MENTIONS(test_refusal(study(LAG STEPS(60), 240, 1, "kp: -1, ki: -0.1", "rate: 1")),
                    "check their sign");
    ASSERT_MENTIONS(test_refusal(study(LAG, 240, 1, "kp: 0", "rate: 1")), "are all 0");
    ASSERT_MENTIONS(test_refusal(study(LAG, 240, 1, LAG_GAINS, "rule: hebb, network: bp")),
                    "has no network");
}
