/* A PID that tunes itself. */
#include "controllers/step/pid.h"
#include "tests/support.h"
#include <complex.h>

static const char *loop(const char *plant, const char *more) {
    return TEST_FORMAT("{sample_time: 0.1, duration: 60, plant: {%s}, reference: {type: steps, "
                       "levels: [1, -1], hold: 30}, %s}",
                       plant, more);
}

static nnl_pid_loop tuned(const char *plant, const char *settings) {
    const nnl_scenario *scenario =
        test_scenario(loop(plant, TEST_FORMAT("controllers: {c: {type: pid%s}}", settings)));
    return ((const nnl_pid *)scenario->contenders[0].design.constants)->loops[0];
}

/* exp(-0.5 s) / (s + 1), held, is (1 - a) / (z^5 (z - a)). */
static double peak_sensitivity(nnl_pid_loop pid) {
    const double a = exp(-0.1);
    double peak = 0;
    for (int k = 1; k <= 3000; k++) {
        const double complex z = cexp(I * NNL_PI * k / 3000);
        const double complex law = pid.gains.kp + pid.gains.ki * 0.1 / (z - 1) +
                                   pid.gains.kd * (z - 1) / ((pid.tf + 0.1) * z - pid.tf);
        peak = fmax(peak, 1 / cabs(1 + law * (1 - a) / (cpow(z, 5) * (z - a))));
    }
    return peak;
}

Test(pid_tuning, keeps_the_margin_that_it_is_given_and_uses_it) {
    const char *plant = "type: transfer_function, num: [1], den: [1, 1], delay: 0.5";
    cr_assert_leq(peak_sensitivity(tuned(plant, "")), 2.03); /* its own grid is coarser */
    ASSERT_NEAR(peak_sensitivity(tuned(plant, ", peak_sensitivity: 1.3")), 1.3, 0.03);
}

/* Skogestad's rule for that plant gives kp = ki = 1. */
Test(pid_tuning, beats_a_good_tuning_rule) {
    const char *yaml = loop("type: transfer_function, num: [1], den: [1, 1], delay: 0.5",
                            "controllers: {c: pid, rule: {type: pid, kp: 1, ki: 1}}");
    cr_assert_lt(test_metric(test_run(yaml, "c"), "y", "iae"),
                 0.9 * test_metric(test_run(yaml, "rule"), "y", "iae"));
}

Test(pid_tuning, gains_follow_the_units_and_the_sign) {
    const nnl_pid_loop plain =
        tuned("type: transfer_function, num: [1], den: [1, 2, 1], delay: 0.2", "");
    const nnl_pid_loop other =
        tuned("type: transfer_function, num: [-1000], den: [1, 2, 1], delay: 0.2", "");
    ASSERT_NEAR(-1000 * other.gains.kp / plain.gains.kp, 1,
                0.1); /* the simplex may end elsewhere */
    ASSERT_NEAR(-1000 * other.gains.ki / plain.gains.ki, 1, 0.1);
}

Test(pid_tuning, holds_an_unstable_plant_at_twice_its_gain) {
    const char *yaml = loop("type: transfer_function, num: [1], den: [1, -0.5]",
                            "events: [{at: 10, gain: 2}], controllers: {c: pid}");
    ASSERT_NEAR(test_at(test_run(yaml, "c"), "y", 59), -1, 1e-3);
}

Test(pid_tuning, refuses_what_no_pid_can_hold) {
    ASSERT_MENTIONS(test_refusal(loop("type: cartpole", "controllers: {c: pid}")), "use lqr");
    ASSERT_MENTIONS(test_refusal(loop("type: ball_and_beam", "controllers: {c: pid}")), "use lqr");
}

/* Its peak is 4.5 times its static gain, so little more than the integral can be used. */
Test(pid_tuning, holds_a_lightly_damped_plant) {
    const char *yaml = loop("type: transfer_function, num: [100], den: [0.2, 1.2, 21, 100]",
                            "controllers: {c: pid}");
    ASSERT_NEAR(test_at(test_run(yaml, "c"), "y", 59), -1, 1e-3);
}
