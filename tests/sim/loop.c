#include "tests/support.h"
#include <gsl/gsl_statistics_double.h>

static const char *lag(const char *more) {
    return TEST_FORMAT(
        "sample_time: 0.1\nduration: 6\ncontrollers: {c: open_loop, p: {type: pid, kp: 1, ki: 1}}\n"
        "plant:\n  type: equations\n  params: {a: 1, feed: 0}\n  equations: x' = -a*x + feed + "
        "u\n%s",
        more);
}

static double x_at(const char *more, double t) {
    return test_at(test_run(lag(more), "c"), "x", t);
}

Test(loop, rows_fall_on_the_decimal_times) {
    const nnl_clock clock = nnl_clock_new(0.1, 0.3);
    cr_assert_eq(clock.last, 3);
    cr_assert_eq(nnl_clock_end(&clock), 0.3);
}

Test(loop, events_act_at_their_exact_times_in_the_order_of_time) {
    ASSERT_NEAR(
        x_at("  initial: {x: 1}\nevents: [{at: 0.55, set: {a: 0}}, {at: 0.25, set: {a: 3}}]", 1),
        exp(-0.25 - 3 * 0.3), 1e-8);
    ASSERT_NEAR(x_at("events: [{at: 0.25, set: {x: 2}}]", 1), 2 * exp(-0.75), 1e-8);
}

Test(loop, disturbances_act_between_samples) {
    ASSERT_NEAR(x_at("disturbance: {type: pulse, at: 5.03, width: 0.01, height: 100}", 6),
                100 * (1 - exp(-0.01)) * exp(-0.96), 1e-8);
    ASSERT_NEAR(x_at("disturbance: {feed: {type: step, at: 1.05, to: 3}}", 2), 3 * (1 - exp(-0.95)),
                1e-8);
    const double forced = (sin(20.0) - 20 * cos(20.0) + 20 * exp(-1)) / 401;
    ASSERT_NEAR(x_at("disturbance: sin(20*t)", 1), forced, 1e-8);
    ASSERT_NEAR(x_at("disturbance: {feed: sin(20*t)}", 1), forced, 1e-8);
}

Test(loop, dead_time_is_exact) {
    const double delays[] = {0.03, 0.1, 0.25, 0.3, 0.7};
    for (size_t i = 0; i < NNL_COUNT(delays); i++) {
        const char *ramp = "reference: {type: steps, levels: [1, 2], hold: 0.1}";
        const double late = x_at(TEST_FORMAT("%s\nactuator: {delay: %g}", ramp, delays[i]), 6);
        const double shifted =
            x_at(TEST_FORMAT("disturbance: (t > %g)*(1 + (mod(t - %g, 0.2) > 0.1))", delays[i],
                             delays[i]),
                 6);
        ASSERT_NEAR(late, shifted, 1e-9);
    }
    cr_assert_eq(x_at("reference: 1\nactuator: {delay: 100}", 6), 0);
}

Test(loop, limits_apply_before_the_log_and_the_dead_zone_after) {
    const test_trace *run =
        test_run(lag("reference: 5\nactuator: {max: 2, rate: 4, dead_zone: 0.5}"), "c");
    ASSERT_NEAR(test_at(run, "u", 0), 0.4, 1e-15);
    cr_assert_eq(test_at(run, "x", 0.1), 0);
    ASSERT_NEAR(test_at(run, "x", 0.2), 0.3 * (1 - exp(-0.1)), 1e-9);
    cr_assert_eq(test_at(run, "u", 6), 2);
    cr_assert_eq(test_metric(run, "u", "saturated"), 1);
}

Test(loop, a_loop_started_at_its_operating_point_stays_there) {
    const test_trace *run =
        test_run(lag("  operating_point: {x: 40}\nreference_model: {num: [1], den: [1, 1]}\n"
                     "actuator: {delay: 0.35, rate: 5}\nsensor: {delay: 0.12}"),
                 "p");
    cr_assert_lt(test_metric(run, "x", "max_error"), 1e-11);
    ASSERT_NEAR(test_at(run, "u", 0), 40, 1e-12);
}

Test(loop, the_sensor_delays_exactly_and_rounds) {
    const test_trace *late = test_run(lag("  initial: {x: 1}\nsensor: {delay: 0.23}"), "c");
    cr_assert_eq(test_at(late, "x_measured", 0.2), 1);
    ASSERT_NEAR(test_at(late, "x_measured", 1), exp(-0.77), 1e-8);
    cr_assert_eq(test_at(test_run(lag("  initial: {x: 1}\nsensor: {resolution: 0.25}"), "c"),
                         "x_measured", 1),
                 0.25);
}

Test(loop, controllers_meet_the_same_noise_of_the_stated_size) {
    const char *yaml = "sample_time: 1\nduration: 20000\nplant: {type: state_space, a: 0, b: 0}\n"
                       "sensor: {noise: 0.1}\ncontrollers: {a: open_loop, b: {type: pid, kp: 1}}";
    const double *a = test_column(test_run(yaml, "a"), "x_measured");
    cr_assert_arr_eq(a, test_column(test_run(yaml, "b"), "x_measured"), 20001 * sizeof *a);
    ASSERT_NEAR(gsl_stats_sd(a, 1, 20001), 0.1, 0.002); /* four standard errors */
    cr_assert_neq(a[5], test_at(test_run(TEST_FORMAT("%s\nseed: 2", yaml), "a"), "x_measured", 5));
}

Test(loop, leaving_a_limit_ends_the_run_without_metrics) {
    const test_trace *run = test_run(lag("reference: 1\nlimits: {x: [-inf, 0.5]}"), "c");
    cr_assert_eq(test_outcome(run)->status, NNL_RUN_LIMIT);
    cr_assert_eq(test_outcome(run)->samples, 8); /* x passes 0.5 at ln 2 */
    cr_assert(isnan(test_metric(run, "x", "iae")));
}

Test(loop, the_reference_model_starts_at_rest_and_is_what_is_scored) {
    const char *more =
        "  initial: {x: 2}\nreference: 3\nreference_model: {num: [4], den: [1, 4, 4]}";
    const test_trace *run = test_run(lag(more), "p");
    ASSERT_NEAR(test_at(run, "x_model", 1), 3 - 3 * exp(-2), 1e-12);
    cr_assert_eq(test_at(run, "p_term", 0), 0);
    ASSERT_NEAR(test_at(run, "x_error", 1), test_at(run, "x_model", 1) - test_at(run, "x", 1),
                1e-15);
}

Test(loop, a_sensor_that_fails_holds_the_input) {
    const test_trace *run = test_run(
        "sample_time: 1\nduration: 5000\nplant: {type: state_space, a: 0, b: 0}\nreference: 1\n"
        "sensor: {noise: 'if(t == 1, log(-t), 0)'}\ncontrollers: {c: {type: pid, kp: 1, ki: 1}}",
        "c");
    cr_assert_arr_eq(test_column(run, "u"), ((double[]){1, 1, 2}), 3 * sizeof(double));
    cr_assert_eq(test_outcome(run)->held_samples, 1);
}

/* About the operating input of 2, a gain of 3 turns an input of 3 into 5. */
Test(loop, an_event_changes_the_gain_at_its_exact_time) {
    const test_trace *run =
        test_run("{sample_time: 1, duration: 3, plant: {type: equations, equations: y' = u - 2, "
                 "operating_point: {y: 0}}, "
                 "reference: 3, events: [{at: 1.5, gain: 3}], controllers: {c: open_loop}}",
                 "c");
    ASSERT_NEAR(test_at(run, "y", 3), 1.5 + 3 * 1.5, 1e-9);
}
