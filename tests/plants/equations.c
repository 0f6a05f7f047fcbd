#include "tests/support.h"

/* The equations start on line 7, in column 5. */
static const char *typed(const char *equations, const char *more) {
    return TEST_FORMAT("sample_time: 1\nduration: 101\ncontrollers: {c: open_loop}\n"
                       "plant:\n  type: equations\n  equations: |\n    %s\n%s",
                       equations, more);
}

Test(typed_plant, narendra_and_parthasarathys_second_example) {
    const test_trace *run =
        test_run(typed("y[k+1] = y[k]*y[k-1]*(y[k] + 2.5)/(1 + y[k]^2 + y[k-1]^2) + u[k]",
                       "reference: sin(2*pi*t/25)"),
                 "c");
    ASSERT_NEAR(test_at(run, "y", 101), 0.04205, 1e-5);
}

Test(typed_plant, the_past_is_the_initial_state_and_the_operating_input) {
    const test_trace *run =
        test_run(typed("y[k+1] = 0.25*y + 0.25*y[k-2] + u[k-3]",
                       "  operating_point: {y: 4}\n  initial: {y: 8}\nreference: 0"),
                 "c");
    ASSERT_NEAR(test_at(run, "y", 1), 0.25 * 8 + 0.25 * 8 + 2, 1e-14);
}

Test(typed_plant, textbook_indices_and_the_sample_number) {
    const test_trace *run = test_run(typed("y[k] = y[k-1] + k*u[k-1]", "reference: 1"), "c");
    cr_assert_eq(test_at(run, "y", 100), 5050);
}

Test(typed_plant, lines_in_any_order_with_derived_parameters_and_second_derivatives) {
    const test_trace *run =
        test_run(typed("θ'' = -spring*θ   # undamped\n      - 0*u\n    energy = θ^2 + "
                       "θ'^2/spring;\n    dz/dt = θ",
                       "  params: {w: 0.1, spring: w^2}\n  initial: {θ: 1}\n  outputs: [energy]"),
                 "c");
    ASSERT_NEAR(test_at(run, "energy", 100), 1, 1e-7);
    ASSERT_NEAR(test_at(run, "z", 100), 10 * sin(10), 1e-6);
}

Test(typed_plant, mistakes_are_named_at_their_place) {
    static const char *const cases[][2] = {
        {"x' = u\n    y' = -dampng*x", "test.yaml:8:11: unknown name 'dampng'"},
        {"a = b + 1\n    b = 2*a\n    x' = a", "define each other in a circle: a, b"},
        {"x' = u\n    x' = 1", "test.yaml:8:5: 'x' is defined twice, also on line 7"},
        {"x' = u[k-1]", "use one kind throughout"},
        {"x[k+1] = u[k+1]", "lies in the future"},
        {"x' = -k*x", "unknown name 'k'"},
        {"2*x' = u", "expected a name"},
        {"x' + x = u", "nothing else on the left"},
        {"u = 1\n    x' = u", "'u' is an input"},
        {"a = u", "has no state"},
        {"x' = v\n    v' = u", "needs 'outputs'"},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        ASSERT_MENTIONS(test_refusal(typed(cases[i][0], "")), cases[i][1]);
    }
}

static nnl_point rest_of(const char *equations, const char *more) {
    return test_scenario(typed(equations, more))->nominal.operating_point;
}

Test(operating_point, where_zero_is_singular) {
    const nnl_point magnet =
        rest_of("y' = v\n    v' = -9.8 + 5*u*abs(u)/y - 4*v", "  operating_point: {y: 2}");
    ASSERT_NEAR(magnet.inputs[0], 1.4 * sqrt(2), 1e-12);
    const nnl_point tanks = rest_of("h' = u - 0.2*sqrt(h)\n    y' = 0.2*sqrt(h) - 0.1*sqrt(y)",
                                    "  operating_point: {y: 36}");
    ASSERT_NEAR(tanks.signals[0], 9, 1e-10);
}

Test(operating_point, of_a_reactor_in_its_own_units) {
    const nnl_point point = rest_of("r = 7.2e10*exp(-8750/y)*c\n    c' = 1 - c - r\n"
                                    "    y' = 350 - y + 5e4/239*r + 5e4/23900*(u - y)",
                                    "  operating_point: {u: 300}\n  initial: {y: 320, c: 1}");
    ASSERT_NEAR(point.signals[0], 0.877253, 1e-6);
    ASSERT_NEAR(point.signals[1], 324.4754, 1e-4);
}

Test(operating_point, through_a_computed_output_and_within_the_actuators_limits) {
    const nnl_point point = rest_of("x' = u^2 - x\n    y = 1e6*x",
                                    "  operating_point: {y: 4e6}\nactuator: {min: -5, max: -1}");
    ASSERT_NEAR(point.inputs[0], -2, 1e-12);
}

Test(operating_point, that_cannot_be_held_is_refused) {
    ASSERT_MENTIONS(test_refusal(typed("y' = v\n    v' = u", "  operating_point: {v: 1}")),
                    "found no equilibrium");
    ASSERT_MENTIONS(
        test_refusal(typed("y' = u - y", "  operating_point: {y: 5}\nactuator: {max: 1}")),
        "takes u = 5, outside the actuator's limits");
}
