#include "controllers/step/state_feedback.h"
#include "tests/support.h"

static const char *loop(double sample_time, const char *plant, const char *controller,
                        const char *more) {
    return TEST_FORMAT("sample_time: %g\nduration: 400*%g\nplant: {%s}\ncontrollers: {c: {%s}}\n%s",
                       sample_time, sample_time, plant, controller, more);
}

static const double *gain_of(const char *yaml) {
    return ((const nnl_state_feedback *)test_scenario(yaml)->contenders[0].design.constants)->gain;
}

Test(lqr, is_discrete_and_tends_to_the_continuous_gain) {
    ASSERT_NEAR(
        gain_of(loop(1, "type: state_space, a: 1, b: 1, discrete: true", "type: lqr", ""))[0],
        0.618034, 1e-6);
    ASSERT_NEAR(gain_of(loop(1e-7, "type: state_space, a: 1, b: 1", "type: lqr", ""))[0], 2.414214,
                1e-6);
}

Test(lqr, cart_pole_gain) {
    const double wanted[] = {-2.779, -5.327, -45.39, -11.752};
    const double *gain =
        gain_of(loop(0.02, "type: cartpole", "type: lqr, q: {phi: 10}, r: 0.1", ""));
    for (size_t i = 0; i < 4; i++) {
        ASSERT_NEAR(gain[i] / wanted[i], 1, 2e-4);
    }
}

Test(lqr, holds_set_points_that_need_steady_inputs) {
    const test_trace *run = test_run(loop(0.1,
                                          "type: state_space, a: [[-1, 1], [0, 1]], b: [[1e-6, 0], "
                                          "[0, 1e3]], operating_point: {x1: 5, x2: 1}",
                                          "type: lqr, r: [1e-12, 1e6]", "reference: [2, -3]"),
                                     "c");
    ASSERT_NEAR(test_at(run, "x1", 40), 2, 1e-8);
    ASSERT_NEAR(test_at(run, "u2", 40), 3e-3, 1e-10);
}

Test(lqr, remembers_the_past_of_a_difference_equation) {
    const test_trace *run =
        test_run(loop(1, "type: equations, equations: 'y[k+1] = 1.5*y[k] - 0.3*y[k-1] + u[k-2]'",
                      "type: lqr", "reference: 2"),
                 "c");
    ASSERT_NEAR(test_at(run, "y", 400), 2, 1e-9);
}

Test(lqr, says_why_it_cannot_be_designed) {
    ASSERT_MENTIONS(
        test_refusal(loop(1, "type: equations, equations: \"x' = 1 - x + u\"", "type: lqr", "")),
        "give plant.operating_point");
    ASSERT_MENTIONS(
        test_refusal(loop(1, "type: state_space, a: [[1, 0], [0, 0]], b: [0, 1]", "type: lqr", "")),
        "no gain stabilises");
    ASSERT_MENTIONS(
        test_refusal(loop(1, "type: cartpole", "type: lqr", "sensor: {measured: [phi]}")),
        "no observer can estimate it");
    ASSERT_MENTIONS(
        test_refusal(loop(1, "type: cartpole", "type: state_feedback, gain: [1, 2, 3]", "")),
        "gain needs 4 numbers");
}

Test(state_feedback, balances_a_pole_that_has_gone_round_once) {
    const test_trace *run =
        test_run(loop(0.02, "type: cartpole, angles: [phi], initial: {phi: 2*pi + 0.1}",
                      "type: state_feedback, gain: [-2.8, -5.3, -45, -11.8]", "reference: 0.3"),
                 "c");
    ASSERT_NEAR(test_at(run, "phi", 8), 2 * NNL_PI, 1e-3);
    ASSERT_NEAR(test_at(run, "x", 8), 0.3, 1e-3);
}
