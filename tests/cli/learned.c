/* What a run keeps of a controller's learning, and what it says about it. */
#include "tests/cli/command_support.h"

static void write_scenario(const char *controllers, const char *more) {
    test_file(
        "s.yaml",
        TEST_FORMAT("{sample_time: 0.1, duration: 60, plant: {type: equations, equations: y' = u - "
                    "y - 0.3*y^3}, "
                    "reference: {type: steps, levels: [1, -1], hold: 5}, controllers: {%s}, %s}",
                    controllers, more));
}

static double error_of(const char *words, const char *controller) {
    const command_result result = nnloop(TEST_FORMAT("run s.yaml --json --no-plots %s", words));
    return printed_number(&result, TEST_FORMAT("controllers/%s/outputs/y/iae", controller));
}

Test(learned, a_loaded_controller_starts_where_the_saved_one_ended) {
    write_scenario("c: {type: model_free, rate: 0.02}", "seed: 1");
    const double learning = error_of("-o first", "c");
    const double untaught = error_of("-o second --set controllers.c.frozen=true", "c");
    const double taught = error_of(
        "-o second --set controllers.c.frozen=true --set controllers.c.load=first/c.learned.json",
        "c");
    cr_assert(taught < learning && learning < untaught);
    cr_assert_str_eq(written("first/c.learned.json"), written("second/c.learned.json"));
    assert_refused(
        "run s.yaml --set controllers.c.load=first/c.learned.json --set controllers.c.units=5",
        "does not fit");
    assert_refused("run s.yaml --set controllers.c={type:\tnn_str,load:\tfirst/c.learned.json}",
                   "of the type model_free");
    assert_refused("run s.yaml --set controllers.c.load=first/results.json",
                   "not what a controller learned");
    assert_refused("predict first/c.learned.json first/c.csv", "no nnloop model");
}

Test(learned, an_identified_model_serves_again_from_its_file) {
    write_scenario("c: nn_mpc", "actuator: {min: -3, max: 3}");
    const double first = error_of("-o first", "c");
    ASSERT_NEAR(error_of("-o second --set controllers.c.model=first/c.model.json", "c"), first,
                1e-9);
    assert_refused("run s.yaml --set controllers.c.model=first/c.model.json --set sample_time=0.2",
                   "set sample_time to 0.1");
}

/* The PID is linear in its last two samples, so the copy is exact. */
Test(learned, a_clone_copies_a_teacher_or_its_trace) {
    write_scenario("p: {type: pid, kp: 2, ki: 3, kd: 0.1, tf: 0.2}, c: {type: clone, teacher: p}",
                   "sensor: {noise: 0.001}");
    const double teacher = error_of("-o first", "p");
    ASSERT_NEAR(error_of("-o first", "c"), teacher, 1e-4);
    ASSERT_NEAR(
        error_of("-o second --set controllers.c.teacher=null --set controllers.c.log=first/p.csv",
                 "c"),
        teacher, 1e-4);
}

/* The plant is linear, so each rule's consequent is its inverse: u = 5 target - 4 y. */
Test(learned, fuzzy_rules_are_printed_in_the_plants_units) {
    test_file("s.yaml", "{sample_time: 1, duration: 50, plant: {type: equations, equations: "
                        "'y[k+1] = 0.8*y[k] + 0.2*u[k]'}, "
                        "reference: {type: steps, levels: [12, 10], hold: 10}, controllers: {c: "
                        "{type: neuro_fuzzy, horizon: 1}}}");
    ASSERT_MENTIONS(nnloop("check s.yaml").out, "If y is low");
    cr_assert_eq(nnloop("run s.yaml --no-plots -o out").status, 0);
    ASSERT_MENTIONS(written("out/c.rules.txt"), "+ 5 target - 4 y");
}

Test(learned, the_report_warns_of_what_went_wrong) {
    write_scenario("c: {type: model_free, rate: 0.05}", "actuator: {min: -0.1, max: 0.1}");
    ASSERT_MENTIONS(nnloop("run s.yaml --no-plots").out, "learning was frozen");
    write_scenario("c: {type: model_free, rate: 0.05}", "disturbance: t");
    ASSERT_MENTIONS(nnloop("run s.yaml --no-plots").out, "weights grew steadily");
    write_scenario("c: {type: nn_mrac, projection: 0.001}", "seed: 1");
    ASSERT_MENTIONS(nnloop("run s.yaml --no-plots").out, "held at their bound");
    write_scenario("c: narma_l2", "disturbance: {type: step, at: 30, to: 50}");
    ASSERT_MENTIONS(nnloop("run s.yaml --no-plots").out, "outside the range");
}
