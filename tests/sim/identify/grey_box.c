#include "nn/dynamic/file.h"
#include "sim/identify/registry.h"
#include "tests/nn/dynamic/records.h"
#include "tests/sim/identify/experiment_support.h"

#define SPRING(params)                                       \
    "{type: equations, params: {" params "}, outputs: [x], " \
    "equations: \"x'' = (u - k*x - c*x' - 2*x^3)/m\"}"
#define LAG(params) "{type: transfer_function, params: {" params "}, num: [K], den: [T, 1]}"
#define GREY(plant, fit) "{type: grey_box, plant: " plant ", fit: " fit "}"

static void assert_estimates(const nnl_identified *result, const double *wanted, size_t count,
                             double share) {
    cr_assert_eq(result->n_estimates, count);
    for (size_t j = 0; j < count; j++) {
        ASSERT_NEAR(result->estimates[j].value, wanted[j], share * fabs(wanted[j]));
    }
}

static const char *refusal(const char *model, double sample_time) {
    const nnl_source log =
        test_experiment("{plant: " LAG("K: 2, T: 5") ", sample_time: 1, duration: 99}", 1);
    const nnl_samples samples = test_logged(&log);
    const nnl_identify_settings settings = test_quick_settings(model, sample_time);
    nnl_identified result;
    nnl_error err;
    cr_assert_neq(nnl_identify(&settings, &samples, &result, test_arena(), &err), NNL_OK);
    return TEST_FORMAT("%s", err.message);
}

/* Exact data leaves only the solver's error. */
Test(grey_box, recovers_parameters_from_guesses_tenfold_off) {
    const nnl_identified result =
        test_identified("{plant: " SPRING("m: 2, k: 8, c: 0.3") ", sample_time: 0.1, duration: 40}",
                        1, GREY(SPRING("m: 0.2, k: 80, c: 3"), "[m, k, c]"));
    assert_estimates(&result, (const double[]){2, 8, 0.3}, 3, 1e-5);
    cr_assert_eq(result.n_folds, 1);
}

Test(grey_box, fits_a_dead_time_between_samples) {
    const nnl_identified result = test_identified(
        "{plant: " LAG("K: 2, T: 5") ", actuator: {delay: 3.4}, sample_time: 1, duration: 300}", 1,
        GREY(LAG("K: 1, T: 1"), "[K, T, delay]"));
    assert_estimates(&result, (const double[]){2, 5, 3.4}, 3, 1e-5);
}

Test(grey_box, fits_an_unstable_plant_in_closed_loop) {
    const nnl_identified result = test_identified(
        "{plant: {type: cartpole, params: {M: 1.4, L: 0.4}, outputs: [x, phi]}, controller: lqr,"
        " sample_time: 0.02, duration: 8, excitation: {type: prbs, hold: 0.1, amplitude: 3},"
        " sensor: {noise: 0.0002}}",
        1, GREY("{type: cartpole, params: {M: 3, L: 1}}", "[M, L]"));
    assert_estimates(&result, (const double[]){1.4, 0.4}, 2, 0.01);
    ASSERT_MENTIONS(test_identified_remarks(&result), "unstable");
}

/* Weighed alike, the noisy output would leave an error of about 1%. */
Test(grey_box, trusts_the_quieter_output) {
    const char *plant = "{type: equations, params: {a: %g}, outputs: [x, z], "
                        "equations: \"x' = u - a*x\\nz = x\"}";
    const nnl_identified result =
        test_identified(TEST_FORMAT("{plant: %s, sample_time: 0.2, duration: 60, "
                                    "sensor: {noise: {x: 0.3, z: 0.0001}}}",
                                    TEST_FORMAT(plant, 1.0)),
                        1, TEST_FORMAT(GREY("%s", "a"), TEST_FORMAT(plant, 3.0)));
    assert_estimates(&result, (const double[]){1}, 1, 1e-4);
}

Test(grey_box, gives_each_record_its_own_state) {
    const nnl_source log = test_experiment(
        "{plant: " SPRING("m: 2, k: 8, c: 0.3") ", sample_time: 0.1, duration: 30,"
                                                " events: [{at: 15, set: {x: -1, x_dot: 2}}]}",
        1);
    nnl_samples samples = test_logged(&log);
    samples.data.stretches = (const nnl_stretch[]){{20, 130, 0}, {150, 150, 0}};
    samples.data.n_stretches = 2;
    const nnl_identify_settings settings =
        test_quick_settings(GREY(SPRING("m: 1, k: 8, c: 1"), "[m, c]"), 0.1);
    const nnl_identified result = *test_identify_with(&settings, &samples);
    assert_estimates(&result, (const double[]){2, 0.3}, 2, 1e-5);
}

Test(grey_box, names_what_the_data_cannot_tell_apart) {
    const nnl_identified result = test_identified(
        "{plant: " LAG("K: 2, T: 5") ", sample_time: 1, duration: 200, sensor: {noise: 0.01}}", 1,
        GREY("{type: transfer_function, params: {a: 1, b: 3, T: 1, idle: 1}, num: [a*b], "
             "den: [T, 1]}",
             "[a, b, T, idle]"));
    const nnl_estimate *found = result.estimates;
    ASSERT_MENTIONS(test_identified_remarks(&result), "cannot tell a from b:");
    ASSERT_MENTIONS(test_identified_remarks(&result), "idle: it has no effect");
    cr_assert(isnan(found[0].low) && isnan(found[1].high) && isnan(found[3].low));
    ASSERT_NEAR(found[0].value * found[1].value, 2, 0.01);
    ASSERT_NEAR(found[2].high, found[2].low, 0.1);
}

Test(grey_box, keeps_within_bounds) {
    const nnl_identified result =
        test_identified("{plant: " LAG("K: 2, T: 5") ", sample_time: 1, duration: 200}", 1,
                        GREY(LAG("K: 1, T: 1"), "[T, K: [0, 1.5]]"));
    cr_assert(result.estimates[1].value <= 1.5 && result.estimates[1].value > 1.499);
    ASSERT_MENTIONS(test_identified_remarks(&result), "K ended on a bound");
}

/* Intervals for white noise would cover about a third of these. With a true share of 95%, fewer
 * than 50 of 60 has a chance of 2e-4; intervals twice too wide would show in the last check. */
Test(grey_box, intervals_hold_under_coloured_noise, LONG_TEST) {
    static const double wanted[] = {2, 5};
    size_t covered = 0;
    double squares = 0;
    for (size_t seed = 1; seed <= 30; seed++) {
        const nnl_identified result = test_identified(
            "{plant: " LAG(
                "K: 2, T: 5") ", sample_time: 1, duration: 400,"
                              " sensor: {noise: {type: noise, deviation: 0.1, time_constant: 10}}}",
            seed, "{type: grey_box, plant: " LAG("K: 2, T: 5") ", fit: [K, T], solver: rk4}");
        for (size_t j = 0; j < 2; j++) {
            const nnl_estimate found = result.estimates[j];
            covered += found.low < wanted[j] && wanted[j] < found.high;
            squares += pow((found.value - wanted[j]) / ((found.high - found.low) / 4), 2);
        }
    }
    cr_assert_geq(covered, 50);
    ASSERT_NEAR(sqrt(squares / 60), 0.95, 0.3);
}

/* The output depends on the input directly, which a dead time delays by part of a sample. */
Test(grey_box, its_file_runs_like_the_plant) {
    const char *experiment = "{plant: {type: transfer_function, num: [1, 2], den: [5, 1], delay: "
                             "1.5}, sample_time: 1, duration: 150}";
    const nnl_identified result = test_identified(
        experiment, 1,
        GREY("{type: transfer_function, params: {K: 1}, num: [1, K], den: [5, 1], delay: 1.5}",
             "K"));
    const char *path = test_saved(&result.model);
    nnl_dynamic model;
    nnl_error err;
    cr_assert_eq(nnl_dynamic_load(path, &nnl_model_registry, &model, test_arena(), &err), NNL_OK,
                 "%s", err.message);
    cr_assert_str_eq(nnl_dynamic_text(&model, test_arena()),
                     nnl_dynamic_text(&result.model, test_arena()));

    const nnl_source log = test_experiment(experiment, 2);
    const nnl_samples samples = test_logged(&log);
    const nnl_dataset records = nnl_dynamic_records(&model, &samples.data, 20, test_arena());
    double *work = nnl_dynamic_work(&model, test_arena());
    double *ahead = NNL_NEW(test_arena(), double, records.rows);
    cr_assert_lt(nnl_dynamic_loss(&model, &records, work), 1e-10);
    model.type->predict_ahead(&model, &records, records.stretches[0], &ahead, work);
    for (size_t row = 20; row < records.rows; row++) {
        ASSERT_NEAR(ahead[row], records.targets[0][row], 1e-5);
    }
}

Test(grey_box, refuses_what_cannot_work) {
    ASSERT_MENTIONS(refusal(GREY(LAG("K: 1, T: 1"), "[K, Tau]"), 1), "'Tau'");
    ASSERT_MENTIONS(refusal(GREY(LAG("K: 1, T: 1"), "[K, K]"), 1), "twice");
    ASSERT_MENTIONS(refusal(GREY(LAG("K: 1, T: 1"), "{K: [2, 3]}"), 1), "K starts at 1");
    ASSERT_MENTIONS(refusal(GREY(LAG("K: 1, T: 1"), "K"), NAN), "give sample_time");
    ASSERT_MENTIONS(refusal(GREY("{type: model, file: m.json}", "K"), 1), "no params");
    const char *typed = GREY("{type: equations, params: {a: 1}, %s}", "a");
    ASSERT_MENTIONS(refusal(TEST_FORMAT(typed, "equations: y' = a*sin(t) + u"), 1), "the time");
    ASSERT_MENTIONS(refusal(TEST_FORMAT(typed, "equations: y' = sqrt(-1 - a^2) + u"), 1), "fails");
    ASSERT_MENTIONS(refusal(TEST_FORMAT(typed, "inputs: [v, w], equations: y' = a*v + w"), 1),
                    "(v, w)");
}
