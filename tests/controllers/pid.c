#include "controllers/step/pid.h"
#include "controllers/step/guard.h"
#include "tests/support.h"

/* The plant never moves, so the input shows the law alone. */
static const test_trace *on_still_plant(const char *rest) {
    return test_run(TEST_FORMAT("sample_time: 1\nduration: 4\n%s", rest), "c");
}

#define STILL_AT(x, more) \
    "plant: {type: equations, equations: \"x' = 0*u\", initial: {x: " #x "}" more "}\n"

Test(pid, integral_does_not_grow_into_a_limit) {
    const test_trace *run =
        on_still_plant(STILL_AT(0, "") "reference: {type: step, at: 3, from: 5, to: -0.5}\n"
                                       "actuator: {min: -1, max: 1}\n"
                                       "controllers: {c: {type: pid, kp: 1, ki: 1}}");
    cr_assert_eq(test_at(run, "u", 2), 1);
    cr_assert_eq(test_at(run, "u", 3), -0.5);
    cr_assert_eq(test_at(run, "u", 4), -1);
}

Test(pid, derivative_ignores_the_start_and_the_set_point) {
    const test_trace *run =
        on_still_plant(STILL_AT(20, "") "reference: {type: step, at: 2, from: 20, to: 25}\n"
                                        "controllers: {c: {type: pid, kd: 1}}");
    cr_assert_eq(test_metric(run, "u", "rms"), 0);
}

/* For y = t, D(k) = -kd (1 - (tf / (tf + Ts))^k). */
Test(pid, filtered_derivative_of_a_ramp) {
    const test_trace *run = on_still_plant("plant: {type: equations, equations: \"x' = 1 + 0*u\"}\n"
                                           "controllers: {c: {type: pid, kd: 2, tf: 3}}");
    ASSERT_NEAR(test_at(run, "u", 3), -2 * (1 - pow(0.75, 3)), 1e-12);
}

Test(pid, angle_error_goes_the_short_way) {
    const test_trace *run =
        on_still_plant(STILL_AT(3, ", angles: [x]") "reference: -3\n"
                                                    "controllers: {c: {type: pid, kp: 1}}");
    ASSERT_NEAR(test_at(run, "u", 0), 2 * NNL_PI - 6, 1e-12);
    ASSERT_NEAR(test_metric(run, "x", "rmse"), 0.283185, 1e-6);
}

Test(pid, a_nan_measurement_is_held_over_and_leaves_no_mark) {
    const nnl_pid_loop loop = {.gains = {.kp = 1, .ki = 1}, .sample_time = 1};
    const nnl_pid pid = {.n_loops = 1, .n_inputs = 1, .loops = &loop};
    const nnl_guarded guarded = {&nnl_pid_law, &pid, 1, 1, 1};
    const double measured[] = {0, NAN, 0};
    const double expected[] = {1, 1, 2};
    const double setpoint = 1;
    nnl_pid_state state = {0};
    bool started = false;
    double applied = 0;
    for (size_t k = 0; k < 3; k++) {
        const nnl_sample in = {.t = (double)k, .measured = &measured[k], .setpoint = &setpoint};
        double wanted = 0;
        const bool is_sound =
            nnl_guarded_step(&guarded, &state, &started, &in, &applied, nullptr, &wanted);
        cr_assert_eq(is_sound, k != 1);
        if (is_sound) {
            applied = wanted;
            nnl_pid_law.update(&pid, &state, &in, &applied);
        }
        cr_assert_eq(applied, expected[k]);
    }
}

/* The steady gain [1 2; 2 1] has relative gains of -1/3 on its diagonal. */
static const char *crossed(const char *pairs) {
    return TEST_FORMAT("sample_time: 0.05\nduration: 60\n"
                       "plant: {type: state_space, a: [[-1, 0], [0, -1]], b: [[1, 2], [2, 1]]}\n"
                       "reference: {x1: 1, x2: -1}\n"
                       "controllers: {c: {type: pid, kp: 0.5, ki: {x1: 0.5, x2: 0.4}%s}}",
                       pairs);
}

Test(pid, refuses_a_pairing_that_would_fight) {
    ASSERT_MENTIONS(test_refusal(crossed("")), "relative gain of -0.333");
}

Test(pid, controls_two_loops_as_paired) {
    const test_trace *run = test_run(crossed(", pairs: {x1: u2, x2: u1}"), "c");
    ASSERT_NEAR(test_at(run, "x1", 60), 1, 1e-6);
    ASSERT_NEAR(test_at(run, "u1", 60), -1, 1e-6);
}
