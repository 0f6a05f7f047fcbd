#include "tests/nn/dynamic/records.h"
#include "tests/sim/identify/experiment_support.h"

#define SECOND_ORDER \
    "{type: equations, equations: 'y[k+1] = 1.2*y[k] - 0.4*y[k-1] + 0.4*u[k] + 1', units: {y: m}}"

/* It rests at y = 2 u + 5. */
static nnl_dynamic second_order(void) {
    return test_identified("{plant: " SECOND_ORDER ", sample_time: 0.5, duration: 150, "
                           "actuator: {min: 1, max: 3}}",
                           1, "{type: arx, na: 2, nb: 1, nk: 1}")
        .model;
}

static const char *scenario(const nnl_dynamic *model, const char *plant_keys, const char *rest) {
    return TEST_FORMAT("{plant: {type: model, file: '%s', %s}, sample_time: 0.5, duration: 40, %s}",
                       test_saved(model), plant_keys, rest);
}

#define IDLE "controllers: {c: open_loop}"

Test(model_plant, rests_in_the_middle_of_its_data) {
    const nnl_dynamic model = second_order();
    const test_trace *run = test_run(scenario(&model, "", IDLE), "c");
    ASSERT_NEAR(test_at(run, "u", 0), 2, 0.2);
    ASSERT_NEAR(test_at(run, "y", 0), 2 * test_at(run, "u", 0) + 5, 1e-5);
    ASSERT_NEAR(test_at(run, "y", 40), test_at(run, "y", 0), 1e-9);
}

Test(model_plant, follows_the_difference_equation_from_a_given_start) {
    const nnl_dynamic model = second_order();
    const test_trace *run =
        test_run(scenario(&model, "initial: {y: 10}, operating_point: {y: 8}", IDLE), "c");
    const double *y = test_column(run, "y");
    ASSERT_NEAR(test_at(run, "u", 0), 1.5, 1e-5);
    cr_assert_eq(y[0], 10);
    for (size_t k = 0; k < 20; k++) {
        ASSERT_NEAR(y[k + 1], 1.2 * y[k] - 0.4 * y[k > 0 ? k - 1 : 0] + 0.4 * 1.5 + 1, 1e-5);
    }
}

Test(model_plant, has_the_slopes_that_designs_need) {
    const nnl_dynamic model = second_order();
    const nnl_scenario *read = test_scenario(scenario(&model, "", IDLE));
    const nnl_linear system =
        nnl_nominal_linearise(&read->nominal, read->nominal.operating_point, test_arena());
    cr_assert(read->nominal.at_rest);
    ASSERT_NEAR(nnl_linear_gain_at(&system, 0, test_arena()).values[0], 2, 1e-5);
    ASSERT_NEAR(nnl_matrix_radius(system.a, test_arena()), sqrt(0.4), 1e-5);

    const char *yaml = scenario(&model, "",
                                "reference: 10, controllers: {lqr: lqr, str: nn_str, "
                                "npid: {type: nn_pid, kp: 0.2, ki: 0.3}}");
    static const char *const names[] = {"lqr", "str", "npid"};
    for (size_t i = 0; i < NNL_COUNT(names); i++) {
        ASSERT_NEAR(test_at(test_run(yaml, names[i]), "y", 40), 10, 0.02);
    }
}

Test(model_plant, an_integrator_rests_too) {
    const nnl_identified result = test_identified(
        "{plant: {type: equations, equations: y' = 2*(u - 1)}, sample_time: 0.5, duration: 60, "
        "excitation: {type: aprbs, min: 0, max: 3}}",
        1,
        "{type: grey_box, plant: {type: equations, params: {b: 1}, equations: y' = b*(u - 1)}, "
        "fit: b}");
    const test_trace *run = test_run(scenario(&result.model, "", IDLE), "c");
    ASSERT_NEAR(test_at(run, "u", 0), 1, 1e-9);
    ASSERT_NEAR(test_at(run, "y", 40), result.model.outputs.centres[0], 1e-6);
}

/* y(k) = 0.5 y(k-1) + u(k) in the log. In a loop, the output at k can only know u(k-1). */
Test(model_plant, feedthrough_shows_the_held_input) {
    const nnl_source log = test_experiment(
        "{plant: {type: equations, equations: 'y[k+1] = 0.5*y[k] + u[k]'}, sample_time: 0.5}", 1);
    nnl_samples samples = test_logged(&log);
    double *early = samples.data.targets[0] + 1;
    samples.data = nnl_dataset_rows(&samples.data, 0, 200, test_arena());
    samples.data.targets = &early;
    const nnl_identify_settings settings =
        test_quick_settings("{type: arx, na: 1, nb: 1, nk: 0}", 0.5);
    const nnl_identified result = *test_identify_with(&settings, &samples);
    const test_trace *run =
        test_run(scenario(&result.model, "operating_point: {u: 0}", "reference: 1, " IDLE), "c");
    ASSERT_NEAR(test_at(run, "y", 0), 0, 1e-5);
    ASSERT_NEAR(test_at(run, "y", 0.5), 1.5, 1e-5);
}

Test(model_plant, makes_names_of_a_logs_headings) {
    nnl_dynamic model = second_order();
    model.output_names = (const char *const[]){"2nd tank: level"};
    model.input_names = (const char *const[]){"2nd tank level (ref)"};
    model.output_units = (const char *const[]){"cm"};
    const nnl_layout *layout = &test_scenario(scenario(&model, "", IDLE))->plant.layout;
    cr_assert_str_eq(layout->signals[0].name, "_2nd_tank_level");
    cr_assert_str_eq(layout->inputs[0].name, "_2nd_tank_level_ref_");
    cr_assert_str_eq(layout->signals[0].unit, "cm");
}

Test(model_plant, keeps_to_its_sample_time) {
    nnl_dynamic model = second_order();
    ASSERT_MENTIONS(test_refusal(scenario(&model, "", "events: [{at: 1, set: {y: 1}}], " IDLE)),
                    "cannot set");
    model.sample_time = 0.51;
    ASSERT_MENTIONS(test_refusal(scenario(&model, "", IDLE)), "set sample_time to 0.51");
    model.sample_time = 0.504;
    cr_assert(test_scenario(scenario(&model, "", IDLE)));
    model.sample_time = NAN;
    cr_assert(test_scenario(scenario(&model, "", IDLE)));
}
