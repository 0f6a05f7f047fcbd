#include "tests/support.h"

/* An arm whose gravity doubles, with its angle, input and time in the given units. */
static double arm_error(double y, double u, double t, const char *keys) {
    const test_trace *run = test_run(
        TEST_FORMAT("sample_time: %g\nduration: %g\nscore_from: %g\n"
                    "plant: {type: equations, params: {g: 10, Y: %g, U: %g, T: %g}, outputs: [q],\n"
                    "  equations: \"q' = w\\nw' = Y/T^2*(u/U - g*sin(q/Y)) - 2*w/T\"}\n"
                    "reference: {type: steps, levels: [%g, %g], hold: %g}\n"
                    "reference_model: {num: [9], den: [%g, %g, 9]}\n"
                    "events: [{at: %g, set: {g: 20}}]\ncontrollers: {c: {type: nn_mrac, %s}}",
                    0.01 * t, 30 * t, 20 * t, y, u, t, y / 2, -y / 2, 5 * t, t * t, 6 * t, 7 * t,
                    keys),
        "c");
    return test_metric(run, "q", "rmse") / y;
}

Test(nn_mrac, result_scales_with_the_units_and_the_sign) {
    const double error = arm_error(1, 1, 1, "network: rbf");
    ASSERT_NEAR(arm_error(1e3, -1e-3, 1e-3, "network: rbf"), error, 0.02 * error);
    ASSERT_NEAR(arm_error(1e-3, 1e3, 1e3, "network: rbf"), error, 0.02 * error);
}

Test(nn_mrac, learning_beats_the_same_loop_without_it) {
    cr_assert_lt(arm_error(1, 1, 1, "network: mlp"), arm_error(1, 1, 1, "rate: 0") / 3);
    cr_assert_lt(arm_error(1, 1, 1, "feedback: [25, 10]"),
                 arm_error(1, 1, 1, "feedback: [25, 10], rate: 0") / 3);
}

Test(nn_mrac, refuses_feedback_of_the_wrong_order) {
    ASSERT_MENTIONS(test_refusal("sample_time: 0.01\nduration: 1\nplant: {type: arm}\n"
                                 "controllers: {c: {type: nn_mrac, feedback: [1]}}"),
                    "feedback needs 2 numbers");
}

static const test_trace *loaded_arm(const char *keys) {
    return test_run(TEST_FORMAT("sample_time: 0.01\nduration: 10\nplant: {type: arm}\n"
                                "reference: 0.5\nreference_model: {num: [9], den: [1, 6, 9]}\n"
                                "disturbance: 3\ncontrollers: {c: {type: nn_mrac, %s}}",
                                keys),
                    "c");
}

Test(nn_mrac, leaves_no_offset_under_a_load) {
    ASSERT_NEAR(test_at(loaded_arm("network: rbf"), "q", 10), 0.5, 1e-6);
}

Test(nn_mrac, projection_bounds_the_weights) {
    ASSERT_NEAR(test_at(loaded_arm("projection: 0.01"), "weight_norm", 10), 0.01, 1e-12);
}

Test(nn_mrac, nothing_is_learned_inside_the_dead_zone) {
    cr_assert_eq(test_at(loaded_arm("dead_zone: 1"), "weight_norm", 10), 0);
}
