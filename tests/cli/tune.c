#include "sim/tune/tryout.h"
#include "tests/cli/command_support.h"

/* Under u = -k x, the integrator goes from 1 through (1 - b k)^n. With b = 1 the cost, the sum of
 * x^2 + u^2, is (1 + k^2) / (k (2 - k)), which is least at the golden ratio less 1. */
static void write_integrator(const char *more) {
    test_file("s.yaml",
              TEST_FORMAT(
                  "sample_time: 1\nduration: 100\nlimits: {x: [-9, 9]}\n"
                  "plant: {type: equations, params: {b: 1}, equations: 'x[k+1] = x[k] + b*u[k]', "
                  "initial: {x: 1}}\n"
                  "controllers: {c: {type: equations, params: {k: 0.2}, equations: u = -k*x}}\n%s",
                  more));
}

static double tuned_gain(const char *options) {
    const command_result result = nnloop(TEST_FORMAT("tune s.yaml --json --no-plots %s", options));
    return printed_number(&result, "controllers/c/settings/params.k/tuned");
}

Test(tune, finds_the_optimal_gain_by_either_method) {
    write_integrator("tune: {minimise: x.ise + 100*u.rms^2, budget: 150}");
    ASSERT_NEAR(tuned_gain(""), (sqrt(5) - 1) / 2, 1e-3);
    ASSERT_NEAR(tuned_gain("--set tune.method=genetic"), (sqrt(5) - 1) / 2, 1e-3);
}

/* The sum of u^2 is k / (2 - k). */
Test(tune, stops_at_a_condition_and_says_when_none_can_hold) {
    write_integrator("tune: {minimise: x.ise, subject_to: [100*u.rms^2 < 1/3], budget: 150}");
    ASSERT_NEAR(tuned_gain(""), 0.4995, 1e-3);
    const command_result result = nnloop("tune s.yaml --set tune.subject_to=x.max_error<0.5");
    cr_assert_eq(result.status, 1);
    ASSERT_MENTIONS(result.out, "no candidate met every condition");
}

/* The worse of b = 1 and b = 3 is best where 1 - k = 3 k - 1. */
Test(tune, minimises_the_worst_run_of_a_sweep) {
    write_integrator("sweep: {grid: {plant.params.b: [1, 3]}}\ntune: {minimise: x.ise, statistic: "
                     "max, budget: 150}");
    ASSERT_NEAR(tuned_gain(""), 0.5, 1e-3);
    ASSERT_NEAR(tuned_gain("--set tune.over=nominal"), 1, 2e-3);
}

Test(tune, the_tuned_scenario_runs_anywhere_and_repeats_the_fresh_score) {
    test_file("r.csv", "r\n0\n0.5\n");
    test_file("s.yaml",
              "sample_time: 0.05\nduration: 2\nplant: arm\nsensor: {noise: 0.01}\nreference: "
              "{type: file, file: r.csv}\n"
              "controllers: {c: {type: pid, peak_sensitivity: 1.3}}\nsweep: {runs: 8, random: "
              "{plant.params.gravity: {uniform: [5, 15]}}}\ntune: {budget: 60, search: {c: [kp]}}");
    const command_result tuning = nnloop("tune s.yaml --json");
    const double fresh = printed_number(&tuning, "controllers/c/tuned/fresh/objective");
    cr_assert_neq(fresh, printed_number(&tuning, "controllers/c/tuned/search/objective"));
    cr_assert_lt(fresh, printed_number(&tuning, "controllers/c/given/fresh/objective"));
    cr_assert(written("out/s/search.svg") && written("out/s/envelope.svg"));
    cr_assert_eq(nnloop("run s.yaml --no-plots").status, 0);
    const command_result sweep = nnloop("sweep out/s/tuned.yaml --json --no-plots");
    ASSERT_NEAR(printed_number(&sweep, "controllers/c/outputs/q/iae/mean"), fresh, 1e-12);
    cr_assert_eq(nnloop("tune s.yaml --no-plots").status, 0);
}

/* The holder's law is u = m times its part's, so only the product of m and k matters. */
Test(tune, a_holder_is_tuned_after_its_part) {
    write_integrator("tune: {minimise: x.ise, budget: 150}");
    test_file("t.yaml", "extends: s.yaml\ncontrollers: {c: {params: {k: 0.1}}, holder: {type: "
                        "equations, params: {m: 1}, equations: u = m*a.u, parts: {a: c}}}");
    const command_result result = nnloop("tune t.yaml --json --no-plots");
    ASSERT_NEAR(printed_number(&result, "controllers/holder/tuned/fresh/objective"), 1, 1e-4);
}

Test(tune, mistakes_are_found_before_the_search) {
    static const char *const cases[][2] = {
        {"tune: {search: [d]}", "choose from c"},
        {"tune: {search: {c: {gain: [1, 2]}}}", "unknown equations key"},
        {"tune: {search: {c: [params.j]}}", "give a range"},
        {"tune: {minimise: x.ias}", "x.iae"},
        {"tune: {over: sweep}", "has no sweep"},
        {"tune: {budget: 10}\nsweep: {grid: {controllers.c.params.k: [1]}}",
         "both swept and tuned"},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        write_integrator(cases[i][0]);
        assert_refused("check s.yaml", cases[i][1]);
    }
}

static double error_under(const nnl_scenario *scenario) {
    const nnl_run run = nnl_run_of(scenario, 0);
    nnl_outcome outcome;
    nnl_loop_run(&run, 1, nullptr, &outcome, test_arena());
    return outcome.metrics[0];
}

Test(tune, what_a_design_offers_makes_the_same_design, LONG_TEST) {
    static const char *const controllers[] = {
        "pid",
        "nn_pid",
        "lqr",
        "nn_mrac",
        "{type: nn_mrac, baseline: lqr}",
        "{type: nn_mrac, feedback: [4, 4]}",
        "nn_str",
        "nn_mpc",
        "nn_imc",
        "narma_l2",
        "model_free",
        "feedback_error",
        "expert",
        "{type: expert, network: {type: pid}}",
        "{type: equations, equations: u = a.u, parts: {a: {type: pid, min: -9}}}"};
    for (size_t i = 0; i < NNL_COUNT(controllers); i++) {
        const nnl_scenario *given = test_scenario(TEST_FORMAT(
            "{sample_time: 0.05, duration: 10, plant: arm, reference: {type: steps, levels: [0.5, "
            "-0.5]}, actuator: {min: -30, max: 30}, controllers: {c: %s}}",
            controllers[i]));
        const nnl_node *root = given->root;
        const nnl_scenario *pinned = nullptr;
        nnl_error err;
        cr_assert(nnl_knobs_apply(&(nnl_knobs){.scenario = given}, nullptr, &root, test_arena(),
                                  &err) == NNL_OK &&
                      nnl_candidate_design(given, root, 0, &pinned, test_arena(), &err) == NNL_OK,
                  "%s", err.message);
        cr_assert_null(pinned->contenders->refusal, "%s", controllers[i]);
        cr_expect_float_eq(error_under(pinned) / error_under(given), 1, 1e-6, "%s: %g",
                           controllers[i], error_under(pinned) / error_under(given));
    }
}
