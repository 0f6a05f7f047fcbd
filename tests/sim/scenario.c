#include "tests/support.h"

#define PLANT "plant: cartpole\n"
#define TIMING "sample_time: 0.1\nduration: 1\n"
#define CONTROLLER "controllers: {c: open_loop}\n"
#define VALID TIMING PLANT CONTROLLER

Test(scenario, refusals_say_where_what_and_how) {
    static const char *const cases[][2] = {
        {"sample_tme: 0.1\n",
         "test.yaml:1:1: unknown scenario key 'sample_tme'; did you mean 'sample_time'?"},
        {TIMING CONTROLLER, "scenario needs 'plant'"},
        {"sample_time: 0,1\nduration: 1\n" PLANT CONTROLLER,
         "test.yaml:1:15: expected an operator, not ','; write decimals with a point"},
        {"sample_time: 10 ms\nduration: 1\n" PLANT CONTROLLER, "numbers without units"},
        {"sample_time: .nan\nduration: 1\n" PLANT CONTROLLER, "test.yaml:1:14:"},
        {"sample_time: 1e-9\nduration: 1e9\n" PLANT CONTROLLER,
         "duration is 1e+18 times sample_time"},
        {TIMING CONTROLLER "plant: {type: cartpole, params: {m: -0.1}}",
         "test.yaml:4:37: m must be at least 0, not -0.1"},
        {TIMING CONTROLLER "plant: cartpol", "did you mean 'cartpole'?"},
        {TIMING PLANT "controllers: {../c: open_loop}", "'../c' cannot name a controller"},
        {TIMING PLANT "controllers: {a: open_loop, A: open_loop}", "would share a file"},
        {TIMING PLANT "controllers: {type: pid, kp: 1}", "by name"},
        {VALID "events: [{at: 1, set: {M: 0}}]", "M must be above 0"},
        {VALID "actuator: {min: 1, max: -1}", "swap them"},
        {VALID "sensor: {noise: -1}", "noise must be at least 0"},
        {VALID "limits: {theta: [-1, 1]}",
         "unknown name in limits 'theta'; choose from x, v, phi, w, u"},
        {VALID "score_from: 1", "nothing to score"},
        {VALID "reference: 1/t", "not a finite number at t = 0"},
        {VALID "reference: {type: steps, levels: [1], hold: 1e-30}", "lengthen hold"},
        {VALID "reference_model: {num: [0.4], den: [1, -0.6]}", "add 'discrete: true'"},
        {VALID "require: [c.x.rsme < 1]",
         "test.yaml:5:11: unknown result 'c.x.rsme'; did you mean 'c.x.rmse'?"},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        ASSERT_MENTIONS(test_refusal(cases[i][0]), cases[i][1]);
    }
}

Test(scenario, its_own_words_may_be_in_any_case_but_m_is_not_M) {
    const nnl_scenario *scenario =
        test_scenario("Sample_Time: 1/10\nDURATION: 1\nSolver: RK4\n"
                      "Plant: {Type: CartPole, Params: {M: 2, m: 3, l: 4}}\n"
                      "Controllers: {c: {Type: PID, Kp: 1}}");
    cr_assert_eq(scenario->clock.last, 10);
    cr_assert_arr_eq(scenario->plant.values, ((double[]){2, 3, 4}), 3 * sizeof(double));
}
