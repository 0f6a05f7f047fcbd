#include "tests/cli/command_support.h"
#include "tests/support.h"
#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <nnloop/nnloop.h>
#include <pthread.h>
#include <string.h>

#define LAG                                                                                     \
    "sample_time: 0.1\nduration: 20\nplant: {type: transfer_function, num: [1], den: [2, 1]}\n" \
    "reference: {type: steps, levels: [1, -1], hold: 5}\nactuator: {min: -4, max: 4}\n"
#define PI_LAW "controllers: {c: {type: pid, kp: 2, ki: 1}}\n"

static void *kept(void *object, const nnloop_error *error) {
    cr_assert(object, "%s", error->message);
    return nnl_own(test_arena(), object, nnloop_free);
}

static nnloop_scenario *parsed(const char *yaml) {
    nnloop_error error;
    return kept(nnloop_scenario_parse(yaml, nullptr, &error), &error);
}

static nnloop_controller *alone(const char *yaml) {
    nnloop_error error;
    return kept(nnloop_controller_new(parsed(yaml), nullptr, &error), &error);
}

static double command(nnloop_controller *controller, double y, double reference) {
    double u = NAN;
    nnloop_controller_step(controller, (double[]){y, 0}, &reference, &u);
    return u;
}

Test(api, a_stepped_loop_and_a_lone_controller_repeat_the_run) {
    const char *yaml = LAG "reference_model: {num: [1], den: [1, 1]}\ncontrollers: {c: nn_mrac}\n";
    const test_trace *trace = test_run(yaml, "c");
    nnloop_error error;
    nnloop_loop *loop = kept(nnloop_loop_new(parsed(yaml), "c", &error), &error);
    nnloop_controller *controller = alone(yaml);
    size_t row = 0;
    for (; nnloop_loop_step(loop); row++) {
        const double y = nnloop_loop_value(loop, "y");
        cr_assert_eq(y, test_column(trace, "y")[row]);
        ASSERT_NEAR(command(controller, y, nnloop_loop_value(loop, "y_ref")),
                    test_column(trace, "u")[row], 1e-12);
    }
    cr_assert_eq(row, 201);
    cr_assert_eq(nnloop_loop_value(loop, "t"), 20);
    cr_assert_null(nnloop_loop_failure(loop));
}

Test(api, a_loop_says_why_it_stopped) {
    nnloop_error error;
    nnloop_loop *loop =
        kept(nnloop_loop_new(parsed(LAG PI_LAW "limits: {y: [-2, 0.5]}"), nullptr, &error), &error);
    while (nnloop_loop_step(loop)) {
    }
    ASSERT_MENTIONS(nnloop_loop_failure(loop), "y leaves its limits");
}

Test(api, a_reset_makes_no_bump_and_a_lost_measurement_holds) {
    static const char *const laws[] = {"{type: pid, kp: 2, ki: 1}", "lqr", "nn_str",
                                       "{type: equations, equations: u = y_ref - y}"};
    for (size_t i = 0; i < NNL_COUNT(laws); i++) {
        nnloop_controller *controller = alone(TEST_FORMAT(LAG "controllers: {c: %s}", laws[i]));
        for (size_t pause = 0; pause < 2; pause++) {
            nnloop_controller_reset(controller, &(double){0.3}, &(double){1.7});
            ASSERT_NEAR(command(controller, 0.3, 1), 1.7, 1e-12);
            const double next = command(controller, 0.35, 1);
            cr_assert_eq(command(controller, NAN, 1), next);
            cr_assert_eq(command(controller, 0.35, INFINITY), next);
        }
    }
}

/* With an error of 1, u = 2 + 0.1 k while the integral runs. */
Test(api, a_rounded_input_is_no_limit_but_a_cut_one_is) {
    nnloop_controller *rounded = alone(LAG PI_LAW);
    nnloop_controller *cut = alone(LAG PI_LAW);
    for (size_t k = 0; k < 10; k++) {
        nnloop_controller_applied(rounded, &(double){floor(command(rounded, 0, 1) * 512) / 512});
        nnloop_controller_applied(cut, &(double){fmin(command(cut, 0, 1), 1)});
    }
    ASSERT_NEAR(command(rounded, 0, 1), 3, 1e-12);
    ASSERT_NEAR(command(cut, 0, 1), 2, 1e-12);
}

static void host_handler(const char *, const char *, int, int) {}

static void *run_in_thread(void *scenario) {
    return nnloop_run(scenario, nullptr, nullptr);
}

Test(api, threads_share_a_scenario_and_the_host_keeps_its_settings) {
    test_arena(); /* whose first use takes the libraries over */
    gsl_set_error_handler(host_handler);
    openblas_set_num_threads(2);
    const int blas_threads = openblas_get_num_threads();
    nnloop_scenario *scenario =
        parsed(LAG "sensor: {noise: 0.01}\ncontrollers: {a: lqr, b: nn_str}");
    pthread_t threads[4];
    void *results[4];
    for (size_t i = 0; i < NNL_COUNT(threads); i++) {
        pthread_create(&threads[i], nullptr, run_in_thread, scenario);
    }
    for (size_t i = 0; i < NNL_COUNT(threads); i++) {
        pthread_join(threads[i], &results[i]);
        cr_assert_str_eq(nnloop_results_json(kept(results[i], &(nnloop_error){"it did not run"})),
                         nnloop_results_json(results[0]));
    }
    cr_assert_eq(nnloop_results_number(results[0], "controllers.b.samples"), 201);
    cr_assert(isnan(nnloop_results_number(results[0], "controllers.nobody.samples")));
    cr_assert_eq(gsl_set_error_handler(nullptr), host_handler);
    cr_assert_eq(openblas_get_num_threads(), blas_threads);
}

Test(api, mistakes_are_messages) {
    nnloop_error error;
    cr_assert_null(nnloop_scenario_parse(LAG "controllers: {c: pdi}", nullptr, &error));
    ASSERT_MENTIONS(error.message, "scenario:6:18: unknown controller type 'pdi'");
    cr_assert_null(
        nnloop_scenario_parse(LAG PI_LAW, (const char *[]){"duration=-1", nullptr}, &error));
    ASSERT_MENTIONS(error.message, "duration");
    cr_assert_null(nnloop_run(nullptr, nullptr, &error));
    cr_assert_str_eq(error.message, "scenario is NULL");
    const double values[] = {1, NAN};
    cr_assert_null(
        nnloop_train(&(nnloop_data){2, 1, 1, values, .outputs = values}, nullptr, &error));
    ASSERT_MENTIONS(error.message, "inputs[1] is not finite");
    cr_assert_null(nnloop_model_load("nowhere.json", nullptr));
}

static void halve(const double *p, double, const double *x, const double *u, double *next) {
    next[0] = p[0] * x[0] + u[0];
}

/* x(k) = 2 (1 - 2^-k) under u = 1, in a sweep's lanes as well. */
Test(api, a_users_plant_runs_and_a_clash_adds_nothing) {
    static const nnloop_parameter parameters[] = {{.name = "a", .fallback = 0.5}, {0}};
    static const nnloop_signal states[] = {{.name = "x", .is_output = true}, {0}};
    static const nnloop_signal inputs[] = {{.name = "u"}, {0}};
    static nnloop_plant_type plants[] = {{"half", nullptr, parameters, states, inputs, true, halve},
                                         {"ARM", nullptr, parameters, states, inputs, true, halve},
                                         {0}};
    const nnloop_types types = {NNLOOP_TYPES_VERSION, plants, nullptr};
    nnloop_error error;
    cr_assert_not(nnloop_add_types(&types, &error));
    ASSERT_MENTIONS(error.message, "ARM: a plant type needs a name that no other has");
    plants[1].name = nullptr;
    cr_assert(nnloop_add_types(&types, &error), "%s", error.message);
    const nnl_scenario *scenario = test_scenario(
        "sample_time: 1\nduration: 3\nplant: half\nreference: 1\ncontrollers: {c: open_loop}");
    nnl_run runs[5];
    nnl_outcome outcomes[5];
    for (size_t i = 0; i < NNL_COUNT(runs); i++) {
        runs[i] = nnl_run_of(scenario, 0);
    }
    runs[4].params = &(double){1};
    nnl_loop_run(runs, NNL_COUNT(runs), nullptr, outcomes, test_arena());
    cr_assert_eq(outcomes[0].final[0], 1.75);
    cr_assert_eq(outcomes[4].final[0], 3);
}

Test(api, a_stored_model_steps_as_predict_does) {
    enum { ROWS = 200 };
    double u[ROWS];
    double y[ROWS] = {0};
    for (size_t k = 0; k + 1 < ROWS; k++) {
        u[k] = u[k + 1] = sin(0.01 * (double)(k * k));
        y[k + 1] = 0.5 * y[k] + u[k];
    }
    nnloop_error error;
    const nnloop_data data = {ROWS, 1, 1, u, .outputs = y};
    test_file("model.json",
              nnloop_model_json(kept(
                  nnloop_identify(&data, "{model: state_space, effort: quick}", &error), &error)));
    test_file("new.csv", "u\n1\n2\n0\n");
    nnloop_model *model = kept(nnloop_model_load(test_file("model.json", nullptr), &error), &error);
    const char *row = strchr(nnloop("predict model.json new.csv").out, '\n');
    for (size_t k = 1; k <= 3; k++) {
        double output = NAN;
        nnloop_model_step(model, &(double){(double)(k % 3)}, &output);
        ASSERT_NEAR(output, nnl_scan_number(row, &row), 1e-12);
    }
}
