/* Controllers inside others: the parts of a typed law, and those of an expert. */
#include "tests/support.h"

static const char *mass(const char *more) {
    return TEST_FORMAT("sample_time: 0.01\nduration: 20\nreference: 1\n"
                       "plant: {type: equations, inputs: [force], outputs: [x], equations: [x' = "
                       "v, v' = force - v]}\n%s",
                       more);
}

Test(parts, two_proportional_loops_are_one_state_feedback) {
    const char *yaml = mass("controllers:\n  direct: {type: state_feedback, gain: [10, 5]}\n"
                            "  cascade: {type: equations, equations: force = inner.u, parts: "
                            "{outer: {type: pid, kp: 2}, "
                            "inner: {type: pid, kp: 5, measure: v, reference: outer.u}}}");
    ASSERT_NEAR(test_metric(test_run(yaml, "cascade"), "x", "iae"),
                test_metric(test_run(yaml, "direct"), "x", "iae"), 1e-12);
}

/* The PI is told its own share of what the limit cut off, so the two are one law. */
Test(parts, a_scaled_part_keeps_its_anti_windup) {
    const char *yaml = mass(
        "actuator: {min: -1, max: 1}\ncontrollers:\n  whole: {type: pid, kp: 8, ki: 2, kd: 4}\n"
        "  half: {type: equations, equations: force = -2*p.force, parts: {p: {type: pid, kp: -4, "
        "ki: -1, kd: -2}}}");
    ASSERT_NEAR(test_metric(test_run(yaml, "half"), "x", "iae"),
                test_metric(test_run(yaml, "whole"), "x", "iae"), 1e-9);
}

Test(parts, an_outer_loop_does_not_wind_up_behind_a_saturated_inner_one) {
    const test_trace *run = test_run(
        mass("actuator: {min: -0.1, max: 0.1}\ncontrollers:\n"
             "  c: {type: equations, equations: force = inner.u, parts: {outer: {type: pid, kp: 1, "
             "ki: 0.2}, inner: {type: pid, kp: 5, measure: v, reference: outer.u}}}"),
        "c");
    ASSERT_NEAR(test_at(run, "outer_i_term", 8), 0, 1e-12);
}

Test(parts, a_hand_over_has_no_bump) {
    const test_trace *run =
        test_run(mass("controllers:\n  c:\n    type: equations\n    parts: {late: {type: pid, kp: "
                      "3, ki: 1, active: t > 1.005}}\n"
                      "    equations: force = if(t > 1.005, late.u + 0.1, 0.3)"),
                 "c");
    ASSERT_NEAR(test_at(run, "force", 1.01), 0.3, 1e-12);
    ASSERT_NEAR(test_at(run, "x", 20), 1, 0.01);
}

Test(parts, each_gets_the_set_point_that_it_would_get_alone) {
    const char *yaml =
        mass("reference_model: {num: [4], den: [1, 4, 4]}\ncontrollers:\n  m: nn_mrac\n  p: {type: "
             "pid, kp: 3}\n"
             "  with_m: {type: equations, equations: force = a.u, parts: {a: m, b: p}}\n"
             "  with_p: {type: equations, equations: force = b.u, parts: {a: m, b: p}}");
    ASSERT_NEAR(test_metric(test_run(yaml, "with_m"), "x", "iae"),
                test_metric(test_run(yaml, "m"), "x", "iae"), 1e-12);
    ASSERT_NEAR(test_metric(test_run(yaml, "with_p"), "x", "iae"),
                test_metric(test_run(yaml, "p"), "x", "iae"), 1e-12);
}

Test(parts, refusals) {
    static const char *const cases[][2] = {
        {"{a: {type: pid, kp: 1, reference: b.u}, b: {type: pid, kp: 1}}", "parts run in order"},
        {"{a: pid, b: {type: pid, kp: 1, measure: v, reference: a.u}}",
         "cannot be designed on the plant"},
        {"{b: c}", "a part of itself"},
        {"{b: {type: pid, kp: 1, measure: speed}}", "speed"},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        ASSERT_MENTIONS(
            test_refusal(mass(TEST_FORMAT(
                "controllers: {c: {type: equations, equations: force = b.u, parts: %s}}",
                cases[i][0]))),
            cases[i][1]);
    }
}

static const test_trace *supervised(const char *network, const char *rules) {
    return test_run(mass(TEST_FORMAT("controllers: {c: {type: expert, network: %s, safe: {type: "
                                     "pid, kp: 4, ki: 1, kd: 2}, rules: %s}}",
                                     network, rules)),
                    "c");
}

Test(expert, the_first_rule_that_is_on_decides_and_falls_back_without_a_bump) {
    const test_trace *run = supervised("{type: equations, equations: force = 0.2}",
                                       "[{when: t < 1, do: learn}, {when: x_error > 0.5, until: "
                                       "abs(x_error) < 0.001, hold: 0, do: fall_back}]");
    cr_assert_eq(test_at(run, "rule", 0.5), 1);
    cr_assert_eq(test_at(run, "rule", 1), 2);
    ASSERT_NEAR(test_at(run, "force", 1), 0.2, 1e-12);
    cr_assert(test_at(run, "rule", 5) == 2 && test_at(run, "x", 5) > 0.5, "`until` keeps it on");
}

Test(expert, a_command_that_is_not_finite_falls_back_under_any_rules) {
    const test_trace *run =
        supervised("{type: equations, equations: force = 0.1*sqrt(1 - t)}", "[]");
    cr_assert_eq(test_outcome(run)->held_samples, 0);
    ASSERT_NEAR(test_at(run, "x", 20), 1, 0.05);
}
