/* nn_mpc, nn_imc, narma_l2 and indirect_mrac, and the solver that they share. */
#include "controllers/step/inversion.h"
#include "tests/support.h"

#define LAG "type: transfer_function, num: [0.2], den: [1, -0.8], discrete: true"

static const char *loop(const char *plant, const char *controller, const char *more) {
    return TEST_FORMAT("{sample_time: 1, duration: 100, plant: {%s}, reference: {type: step, at: "
                       "10, from: 0, to: 1}, controllers: {c: {%s}}, %s}",
                       plant, controller, more);
}

/* (d1 - 2)^2 + (d1 + d2)^2 + 3 (d1 - 1)^2 above d1 = 1 is least at d1 = 5/4. */
Test(hinges, finds_the_minimum_of_a_piecewise_quadratic) {
    const nnl_hinged problem = {
        2, 8, 1, (const double[]){-INFINITY}, (const double[]){1}, (const double[]){3}};
    double *memory = NNL_NEW(test_arena(), double, nnl_hinged_size(&problem));
    memory[0] = 1;
    nnl_hinged_add(&problem, memory, (const double[8]){1, 0, -2}, 1);
    nnl_hinged_add(&problem, memory, (const double[8]){1, 1, 0}, 1);
    const double *d = nnl_hinged_solve(&problem, memory);
    ASSERT_NEAR(d[0], 1.25, 1e-8);
    ASSERT_NEAR(d[1], -1.25, 1e-8);
}

/* One move and one prediction: (0.2 u - 1)^2 + 0.1 u^2 is least at u = 0.2 / 0.14. */
Test(nn_mpc, agrees_with_the_closed_form) {
    const test_trace *run = test_run(
        loop(LAG, "type: nn_mpc, horizon: 1, moves: 1, move_weight: 0.1, lag: inf", "seed: 1"),
        "c");
    ASSERT_NEAR(test_at(run, "u", 10), 0.2 / 0.14, 1e-4);
}

Test(nn_mpc, keeps_soft_bounds_and_plans_for_the_rate_limit) {
    const char *mass = "type: transfer_function, num: [0.05], den: [1, 0.05, 0]";
    const test_trace *run = test_run(loop(mass, "type: nn_mpc, bounds: {y: [-1, 0.8]}",
                                          "actuator: {min: -1, max: 1, rate: 0.1}"),
                                     "c");
    for (size_t k = 0; k <= 100; k++) {
        cr_assert_lt(test_column(run, "y")[k], 0.81);
    }
    ASSERT_NEAR(test_at(run, "y", 100), 0.8, 0.01);
}

Test(nn_mpc, a_bound_that_cannot_be_met_gives_a_finite_input_and_a_flag) {
    const test_trace *run = test_run(
        loop(LAG, "type: nn_mpc, bounds: {y: [5, 6]}", "actuator: {min: -2, max: 2}"), "c");
    cr_assert_eq(test_outcome(run)->held_samples, 0);
    ASSERT_NEAR(test_at(run, "u", 50), 2, 1e-6);
    cr_assert_eq(test_outcome(run)->flagged[3], 101);
}

Test(nn_mpc, sees_the_future_only_with_preview) {
    ASSERT_NEAR(test_at(test_run(loop(LAG, "type: nn_mpc", "seed: 1"), "c"), "u", 9), 0, 1e-4);
    cr_assert_gt(test_at(test_run(loop(LAG, "type: nn_mpc, preview: 3", "seed: 1"), "c"), "u", 9),
                 0.5);
    ASSERT_NEAR(test_at(test_run(loop(LAG, "type: nn_mpc, preview: 3", "seed: 1"), "c"), "u", 6), 0,
                1e-4);
}

Test(model_based, no_offset_is_left_by_a_load_a_wrong_gain_or_dead_time) {
    static const char *const types[] = {"nn_mpc", "nn_imc", "narma_l2", "indirect_mrac"};
    for (size_t i = 0; i < NNL_COUNT(types); i++) {
        const char *yaml =
            loop(LAG, TEST_FORMAT("type: %s", types[i]),
                 "actuator: {delay: 2}, disturbance: 0.3, events: [{at: 0, gain: 1.2}]");
        cr_assert_lt(fabs(test_at(test_run(yaml, "c"), "y", 100) - 1), 0.003, "%s", types[i]);
    }
}

Test(nn_imc, refuses_an_unstable_model) {
    ASSERT_MENTIONS(
        test_refusal(loop("type: transfer_function, num: [1], den: [1, -1.1], discrete: true",
                          "type: nn_imc", "seed: 1")),
        "unstable");
}

/* The model is made y(k+1) = f + 1e-12 u, which a plain inverse would answer with 1e12. */
Test(narma_l2, a_vanishing_gain_gives_a_finite_input_and_a_flag) {
    const nnl_scenario *scenario = test_scenario(
        loop(LAG, "type: narma_l2, horizon: 1, lag: inf", "actuator: {min: -10, max: 10}"));
    const nnl_controller *made = &scenario->contenders[0].design;
    const nnl_state_space *net = &((const nnl_inversion *)made->constants)->predictor.net;
    ((double *)net->weights)[net->advance.n_in - 1] = 1e-12;
    unsigned flags = 0;
    double u = 0;
    void *memory = nnl_alloc(test_arena(), 1, made->memory_size);
    const nnl_sample in = {.measured = &(double){1}, .setpoint = &(double){2}, .flags = &flags};
    nnl_law_reset(made->law, made->constants, memory, &in, &u, &(nnl_rng){});
    made->law->step(made->constants, memory, &in, &u);
    cr_assert_leq(fabs(u), 10);
    cr_assert(flags & NNL_GUARDED);
}

/* The sampled double integrator has a zero at -1, which a one-step inverse turns into ringing. */
Test(narma_l2, does_not_ring_on_a_mechanical_plant) {
    const char *mass = "type: transfer_function, num: [0.05], den: [1, 0.01, 0]";
    const test_trace *run =
        test_run(loop(mass, "type: narma_l2", "actuator: {min: -5, max: 5}"), "c");
    ASSERT_NEAR(test_at(run, "u", 60), 0, 1e-3);
    ASSERT_NEAR(test_at(run, "y", 60), 1, 1e-3);
}
