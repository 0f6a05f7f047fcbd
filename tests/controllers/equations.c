#include "tests/support.h"

static const char *with_law(const char *law, const char *more) {
    return TEST_FORMAT(
        "sample_time: 0.1\nduration: 5\nplant: {type: equations, equations: \"x' = u - x\"}\n"
        "reference: 1\ncontrollers:\n  pid: {type: pid, kp: 2, ki: 3}\n"
        "  c:\n    type: equations\n    equations: |\n      %s\n%s",
        law, more);
}

Test(typed_law, three_ways_to_write_the_same_pi) {
    static const char *const laws[] = {
        "e = x_ref - x\n      u = 2*e + z\n      z' = 3*e",
        "u = 2*(x_ref - x) + z[k]\n      z[k+1] = z[k] + 3*Ts*(x_ref - x)",
        "e = x_ref - x\n      u = u[k-1] + 2*(e - e[k-1]) + 3*Ts*e[k-1]",
    };
    for (size_t i = 0; i < NNL_COUNT(laws); i++) {
        ASSERT_NEAR(test_metric(test_run(with_law(laws[i], ""), "c"), "x", "iae"),
                    test_metric(test_run(with_law(laws[i], ""), "pid"), "x", "iae"), 1e-12);
    }
}

Test(typed_law, its_own_states_are_integrated_finely_enough) {
    const test_trace *run =
        test_run(with_law("u = 0\n      fast' = 500*(x_ref - fast)\n      s'' = -w^2*s",
                          "    params: {w: 3}\n    initial: {s: 1}"),
                 "c");
    ASSERT_NEAR(test_at(run, "fast", 0.1), 1, 1e-9);
    ASSERT_NEAR(test_at(run, "s", 5), cos(15), 1e-6);
}

Test(typed_law, sees_what_the_actuator_applied) {
    const test_trace *run =
        test_run(with_law("u = u[k-1] + 1\n      total' = u_applied", "actuator: {max: 2.5}"), "c");
    cr_assert_eq(test_at(run, "u", 1), 2.5);
    ASSERT_NEAR(test_at(run, "total", 0.4), 0.1 * (1 + 2 + 2.5 + 2.5), 1e-12);
}

Test(typed_law, a_command_that_is_not_finite_never_reaches_the_plant) {
    const test_trace *run = test_run(with_law("u = 1/(t - 2) + sqrt(4 - t)", ""), "c");
    cr_assert_eq(test_outcome(run)->status, NNL_RUN_OK);
    cr_assert_eq(test_outcome(run)->held_samples, 11);
    cr_assert_eq(test_at(run, "u", 2), test_at(run, "u", 1.9));
    cr_assert_eq(test_at(run, "u", 5), 0.5);
}

Test(typed_law, refusals) {
    ASSERT_MENTIONS(test_refusal(with_law("force = x", "")), "add a line u = ...");
    ASSERT_MENTIONS(test_refusal(with_law("u = u_applied", "")), "known only after the command");
    ASSERT_MENTIONS(test_refusal(with_law("u = x", "sensor: {measured: []}")), "not measured");
}
