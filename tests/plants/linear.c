#include "tests/support.h"

static const char *stepped(const char *plant, const char *more) {
    return TEST_FORMAT(
        "sample_time: 0.1\nduration: 3\nplant: {%s}\ncontrollers: {c: open_loop}\n%s", plant, more);
}

static double step_response(const char *plant, const char *signal, double t) {
    return test_at(test_run(stepped(plant, "reference: 1"), "c"), signal, t);
}

/* (1 - s) / ((s + 1)(s + 2)) steps as 1/2 - 2 exp(-t) + 3/2 exp(-2 t). */
Test(transfer_function, with_a_zero_and_a_fractional_dead_time) {
    ASSERT_NEAR(
        step_response("type: transfer_function, num: [0, -2, 2], den: [2, 6, 4], delay: 0.25", "y",
                      1),
        0.5 - 2 * exp(-0.75) + 1.5 * exp(-1.5), 1e-8);
}

Test(transfer_function, with_feedthrough) {
    ASSERT_NEAR(step_response("type: transfer_function, num: [1, 2], den: [1, 1]", "y", 1),
                2 - exp(-1), 1e-8);
}

Test(transfer_function, discrete) {
    const char *plant =
        "type: transfer_function, num: [1], den: [1, -0.5], discrete: true, delay: 0.2";
    cr_assert_eq(step_response(plant, "y", 0.2), 0);
    cr_assert_eq(step_response(plant, "y", 0.5), 1.75);
}

/* y'' + 2 y' + y = 0 from y = 1 at rest gives (1 + t) exp(-t). */
Test(transfer_function, an_initial_output_starts_at_rest) {
    const char *plant = "type: transfer_function, num: [1], den: [1, 2, 1], initial: {y: 1}";
    ASSERT_NEAR(test_at(test_run(stepped(plant, ""), "c"), "y", 2), 3 * exp(-2), 1e-8);
}

Test(transfer_function, an_event_changes_a_coefficient) {
    const char *plant = "type: transfer_function, params: {gain: 1}, num: [gain], den: [1, 0]";
    const test_trace *run =
        test_run(stepped(plant, "reference: 1\nevents: [{at: 1.05, set: {gain: 3}}]"), "c");
    ASSERT_NEAR(test_at(run, "y", 2), 1.05 + 3 * 0.95, 1e-12);
}

Test(transfer_function, refusals) {
    ASSERT_MENTIONS(
        test_refusal(stepped("type: transfer_function, num: [1, 0, 0], den: [1, 1]", "")),
        "higher order");
    ASSERT_MENTIONS(test_refusal(stepped("type: transfer_function, num: [1], den: [1 -0.5]", "")),
                    "put commas");
    ASSERT_MENTIONS(
        test_refusal(
            stepped("type: transfer_function, num: [1, 0], den: [1, -0.5], discrete: true", "")),
        "would depend on u[k]");
    ASSERT_MENTIONS(
        test_refusal(stepped(
            "type: transfer_function, num: [1], den: [1, 0], discrete: true, delay: 0.15", "")),
        "try 0.2");
}

Test(state_space, an_oscillator_with_named_signals) {
    const char *plant =
        "type: state_space, A: [[0, 1], [-4, 0]], B: [0, 4], C: [1, 0], D: 0, states: [p, v]";
    ASSERT_NEAR(step_response(plant, "y", 3), 1 - cos(6), 1e-7);
    ASSERT_NEAR(step_response(plant, "v", 3), 2 * sin(6), 1e-7);
    ASSERT_MENTIONS(
        test_refusal(stepped("type: state_space, a: [[0, 1], [0, 0]], b: [1, 2, 3]", "")),
        "b needs 2 rows, not 3");
}

/* Against the matrix exponential, for plants with two inputs and states in very different units. */
Test(state_space, random_plants_match_their_exact_samples) {
    enum { N = 4 };
    nnl_rng rng = {7};
    for (int trial = 0; trial < 20; trial++) {
        double units[N];
        const char *a = nullptr;
        const char *b = nullptr;
        for (size_t i = 0; i < N; i++) {
            units[i] = pow(10, nnl_rng_uniform(&rng, -9, 9));
        }
        for (size_t i = 0; i < N; i++) {
            const char *row = nullptr;
            for (size_t j = 0; j < N; j++) {
                const double element =
                    (nnl_rng_uniform(&rng, -5, 5) - 6 * (i == j)) * units[i] / units[j];
                row = nnl_join(test_arena(), row, ", ", TEST_FORMAT("%.17g", element));
            }
            a = nnl_join(test_arena(), a, ", ", TEST_FORMAT("[%s]", row));
            b = nnl_join(test_arena(), b, ", ",
                         TEST_FORMAT("[%.17g, %.17g]", units[i] * (i == 0), units[i] * (i == 1)));
        }
        const char *yaml =
            stepped(TEST_FORMAT("type: state_space, a: [%s], b: [%s]", a, b), "reference: 1");
        const nnl_nominal *plant = &test_scenario(yaml)->nominal;
        const nnl_linear system =
            nnl_nominal_linearise(plant, plant->operating_point, test_arena());
        const nnl_matrix exact = nnl_linear_sampled(&system, 3, test_arena()).b;
        const double *final = test_outcome(test_run(yaml, "c"))->final;
        for (size_t i = 0; i < N; i++) {
            const double wanted = (nnl_row(exact, i)[0] + nnl_row(exact, i)[1]) / units[i];
            ASSERT_NEAR(final[i] / units[i], wanted, 1e-7 * (1 + fabs(wanted)));
        }
    }
}
