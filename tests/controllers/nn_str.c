#include "tests/support.h"

#define STR "controllers: {c: {type: nn_str}}\n"
#define STEPS "reference: {type: steps, levels: [1, -0.5], hold: 100}\n"

static const test_trace *run_for(int samples, const char *rest) {
    return test_run(TEST_FORMAT("sample_time: 1\nduration: %d\n%s", samples, rest), "c");
}

static double arm_error(double y, double u, double t) {
    const char *yaml = TEST_FORMAT(
        "sample_time: %g\nduration: %g\nplant: {type: equations, inputs: [u], outputs: [y], "
        "params: {Y: %g, U: %g, T: %g}, equations: \"y' = Y*w/T\\nw' = (u/U - 10*sin(y/Y) - "
        "2*w)/T\"}\nreference: {type: step, at: %g, from: 0, to: %g}\n" STR,
        0.05 * t, 5 * t, y, u, t, t, y);
    return test_metric(test_run(yaml, "c"), "y", "rmse") / y;
}

Test(nn_str, units_and_the_sign_of_the_gain_do_not_matter) {
    const double plain = arm_error(1, 1, 1);
    ASSERT_NEAR(arm_error(1e3, -1e-3, 1e3), plain, 1e-3 * plain);
    ASSERT_NEAR(arm_error(1e-3, 1e3, 1e-3), plain, 1e-3 * plain);
}

Test(nn_str, unstable_zero_dead_time_and_load_leave_no_offset) {
    const test_trace *run =
        run_for(400, "plant: {type: transfer_function, num: [0.1, 0.632], den: [1, -0.368, -0.26], "
                     "discrete: true}\nactuator: {delay: 3}\n"
                     "disturbance: {type: step, at: 220, from: 0, to: 0.3}\n" STEPS STR);
    ASSERT_NEAR(test_at(run, "y", 299), 1, 2e-3);
    ASSERT_NEAR(test_at(run, "y", 399), -0.5, 2e-3);
}

Test(nn_str, does_not_burst_while_idle) {
    const test_trace *run =
        run_for(50000, "plant: {type: transfer_function, num: [1], den: [50, 15, 1]}\n"
                       "reference: 1\nsensor: {noise: 0.01}\nscore_from: 200\n" STR);
    cr_assert_lt(test_metric(run, "y", "max_error"), 0.04); /* four deviations of the noise */
}

Test(nn_str, learns_a_tripled_gain) {
    const test_trace *run = run_for(
        800, "plant: {type: equations, params: {b: 1}, equations: \"y[k+1] = 0.8*y[k] + b*u[k]\"}\n"
             "events: [{at: 250, set: {b: 3}}]\n" STEPS STR);
    ASSERT_NEAR(test_at(run, "gain_ratio", 799), 3, 0.3);
}

Test(nn_str, works_with_lower_orders_than_the_plant_has) {
    const test_trace *run =
        run_for(400, "plant: {type: transfer_function, num: [1], den: [10, 11, 1]}\n" STEPS
                     "controllers: {c: {type: nn_str, na: 1, nb: 1, nk: 1}}");
    ASSERT_NEAR(test_at(run, "y", 399), -0.5, 0.01);
}

Test(nn_str, controls_two_coupled_outputs) {
    const test_trace *run = run_for(
        100, "plant: {type: equations, inputs: [u, v], outputs: [y, z], equations: "
             "\"y' = (u + 2*v - y)/10\\nz' = (3*u + v - z)/5\"}\nreference: {y: 1, z: -2}\n" STR);
    ASSERT_NEAR(test_at(run, "y", 100), 1, 1e-3);
    ASSERT_NEAR(test_at(run, "z", 100), -2, 1e-3);
}

Test(nn_str, refuses_the_cart_pole_from_its_position) {
    ASSERT_MENTIONS(test_refusal("sample_time: 0.02\nduration: 10\nplant: {type: cartpole}\n" STR),
                    "unstable zero");
}

Test(nn_str, rejects_a_load_far_beyond_any_known_scale) {
    const test_trace *run =
        run_for(1200, "plant: {type: transfer_function, num: [1], den: [400, 20, 1]}\n"
                      "disturbance: {type: step, at: 400, from: 0, to: 1000}\n" STR);
    ASSERT_NEAR(test_at(run, "y", 1200), 0, 1e-3);
}
