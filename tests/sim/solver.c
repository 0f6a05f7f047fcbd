#include "tests/support.h"

static const test_trace *solve(const char *timing, const char *equations, const char *more) {
    return test_run(TEST_FORMAT("%s\ncontrollers: {c: open_loop}\n"
                                "plant:\n  type: equations\n  outputs: [x]\n  equations: %s\n%s",
                                timing, equations, more),
                    "c");
}

#define TENTHS "sample_time: 0.1\nduration: 5"

/* The input jumps at every sample, which a solver that reuses its last derivative gets wrong. */
Test(solver, every_method_follows_a_held_input) {
    for (const char *const *name = nnl_solver_names; *name; name++) {
        const test_trace *run =
            solve(TEST_FORMAT("sample_time: 0.05\nduration: 1\nsolver: %s", *name), "x' = -x + u",
                  "reference: {type: steps, levels: [1, -1], hold: 0.05}");
        const double wanted = -tanh(0.025) * (1 - exp(-1));
        cr_assert_float_eq(test_at(run, "x", 1), wanted, 2e-6, "%s", *name);
    }
}

Test(solver, every_method_starts_a_chain_from_rest) {
    for (const char *const *name = nnl_solver_names; *name; name++) {
        const test_trace *run =
            solve(TEST_FORMAT("sample_time: 0.1\nduration: 1\nsolver: %s", *name),
                  "x' = a; a' = b; b' = c; c' = d; d' = e; e' = u", "reference: 720");
        cr_assert_float_eq(test_at(run, "x", 1), 1, 1e-3, "%s gives %g", *name,
                           test_at(run, "x", 1));
    }
}

Test(solver, rk4_converges_at_fourth_order) {
    double errors[2];
    for (int i = 0; i < 2; i++) {
        const char *timing = TEST_FORMAT("sample_time: 0.05/%d\nduration: 1\nsolver: rk4", i + 1);
        errors[i] = test_at(solve(timing, "x' = -2*x + u", "  initial: {x: 1}"), "x", 1) - exp(-2);
    }
    ASSERT_NEAR(log2(errors[0] / errors[1]), 4, 0.1);
}

Test(solver, units_of_state_and_time_make_no_difference) {
    const double units[] = {1e-15, 1, 1e15};
    for (size_t i = 0; i < 9; i++) {
        const double size = units[i / 3];
        const double time = units[i % 3];
        const test_trace *run =
            solve(TEST_FORMAT("sample_time: %g\nduration: %g", time, 10 * time),
                  TEST_FORMAT("x'' = (%g*u - 25*x)/%g", 25 * size, time * time), "reference: 1");
        ASSERT_NEAR(test_at(run, "x", 10 * time) / size, 1 - cos(50), 1e-6);
    }
}

Test(solver, a_small_motion_on_a_large_offset) {
    const test_trace *run = solve("sample_time: 1\nduration: 10", "x'' = 25*(1e5 + u - x)",
                                  "  initial: {x: 1e5}\nreference: 1");
    ASSERT_NEAR(test_at(run, "x", 10) - 1e5, 1 - cos(50), 1e-4);
}

Test(solver, rests_at_an_equilibrium_that_only_rounding_disturbs) {
    const test_trace *run = solve("sample_time: 0.1\nduration: 200", "x'' = -9.8 + 5*u^2/x - 4*x'",
                                  "  operating_point: {x: 1.7}");
    ASSERT_NEAR(test_at(run, "x", 200), 1.7, 1e-12);
}

Test(solver, a_stiff_lag_goes_implicit) {
    const double rates[] = {1e5, 1e8, 1e16};
    for (size_t i = 0; i < NNL_COUNT(rates); i++) {
        const double rate = rates[i];
        const test_trace *run =
            solve(TENTHS, TEST_FORMAT("x' = -x + i; i' = %g*(u - i)", rate), "reference: 1");
        ASSERT_NEAR(test_at(run, "x", 5), 1 - rate / (rate - 1) * exp(-5), 1e-7);
        cr_assert(test_outcome(run)->was_stiff);
    }
}

/* Robertson's reactions; the values at t = 40 are Hairer and Wanner's. */
Test(solver, stiff_chemistry) {
    const test_trace *run =
        solve("sample_time: 4\nduration: 40",
              "x' = -0.04*x + 1e4*y*z; y' = 0.04*x - 1e4*y*z - 3e7*y^2; z' = 3e7*y^2",
              "  initial: {x: 1}");
    ASSERT_NEAR(test_at(run, "x", 40), 0.7158270687, 1e-7);
    ASSERT_NEAR(test_at(run, "y", 40), 9.185534765e-6, 1e-11);
}

/* x' = -L (x - cos t) - sin t has the solution cos t. */
Test(solver, a_stiff_plant_that_time_drives) {
    const test_trace *run = solve(TENTHS, "x' = -1e7*(x - cos(t)) - sin(t)", "  initial: {x: 1}");
    ASSERT_NEAR(test_at(run, "x", 5), cos(5), 1e-7);
}

Test(solver, stops_at_the_edges_of_typed_equations) {
    ASSERT_NEAR(test_at(solve(TENTHS, "x' = if(t > 2.03 and t < 2.0301, 1e4, 0)", ""), "x", 5), 1,
                1e-9);
    ASSERT_NEAR(test_at(solve(TENTHS "\nsolver: rk4", "x' = (t >= 0.3) + (t > 0.75)", ""), "x", 1),
                0.95, 1e-14);
    ASSERT_NEAR(test_at(solve(TENTHS, "x' = 1000*(mod(t, 0.7) < 0.001)", ""), "x", 5), 8, 1e-8);
    ASSERT_NEAR(
        test_at(solve(TENTHS, "x' = u", "disturbance: 1e3*(abs(t - 1.234) < 1e-3)"), "x", 5), 2,
        1e-9);
}

Test(solver, finds_a_jump_that_the_state_decides) {
    const test_trace *run = solve(TENTHS, "y' = y; x' = if(y > 2, 1, 0)", "  initial: {y: 1}");
    ASSERT_NEAR(test_at(run, "x", 1), 1 - log(2), 1e-7);
}

static void assert_stops(const test_trace *run, const char *cause, double t, double within) {
    const nnl_outcome *outcome = test_outcome(run);
    cr_assert_eq(outcome->status, NNL_RUN_DIVERGED);
    cr_assert_str_eq(outcome->signal, "x");
    ASSERT_MENTIONS(outcome->cause, cause);
    ASSERT_NEAR(outcome->time, t, within);
    cr_assert(isnan(test_metric(run, "x", "iae")));
}

Test(solver, names_the_time_and_signal_of_an_escape) {
    assert_stops(solve(TENTHS, "y' = -y; x' = x^2", "  initial: {x: 0.9}"), "escapes", 1 / 0.9,
                 1e-6);
    assert_stops(solve(TENTHS, "x' = x^2", "  initial: {x: 2}"), "escapes", 0.5, 1e-6);
    assert_stops(solve(TENTHS, "y' = 1e9*(x - y); x' = x^2", "  initial: {x: 0.9}"), "escapes",
                 1 / 0.9, 1e-6);
}

Test(solver, names_an_undefined_rate) {
    assert_stops(solve(TENTHS, "y' = -1; x' = sqrt(y)", "  initial: {y: 1.25}"), "no number", 1.25,
                 1e-6);
}

Test(solver, names_endless_chatter) {
    assert_stops(solve(TENTHS, "y' = x; x' = -sign(x)", "  initial: {x: 1.25}"), "chatters", 1.25,
                 0.01);
    assert_stops(solve(TENTHS, "x' = -sign(x - 100)", "  initial: {x: 98.75}"), "chatters", 1.25,
                 0.3);
}

Test(solver, a_fast_oscillation_is_no_chatter) {
    const test_trace *run =
        solve("sample_time: 1\nduration: 3", "x'' = -1e6*x", "  initial: {x: 1}");
    ASSERT_NEAR(test_at(run, "x", 3), cos(3000), 1e-4);
}

Test(solver, exponential_growth_diverges_but_large_units_do_not) {
    assert_stops(solve("sample_time: 0.1\nduration: 50", "x' = x", "  initial: {x: 1}"), "grows",
                 28, 1);
    const test_trace *run =
        solve("sample_time: 0.001\nduration: 20", "x' = y - x; y' = 1e24*u - y", "reference: 1");
    ASSERT_NEAR(test_at(run, "x", 20), 1e24, 1e17);
}
