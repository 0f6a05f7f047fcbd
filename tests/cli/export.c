#include "core/process.h"
#include "core/resources.h"
#include "nn/model/fit.h"
#include "tests/cli/command_support.h"
#include "tests/support.h"

#define LAG                                                                                        \
    "sample_time: 0.1\nduration: 5\nreference: 1\nplant: {type: equations, inputs: [u], outputs: " \
    "[y], "                                                                                        \
    "equations: y' = u - y, units: {y: '*/ <&\" ?\?/'}}\n"

/* Builds main.c with the export in the folder c, and runs it. */
static void assert_program_passes(const char *body) {
    test_file(
        "main.c",
        TEST_FORMAT("#include \"c/m.h\"\n#include <math.h>\nint main(void) { m_state s; %s }\n",
                    body));
    const char *const words[] = {"sh", "-c", "cc main.c c/m.c c/nnl_*.c -lm -o main && ./main",
                                 nullptr};
    const char *failure = nnl_process_run(words, test_file(".", nullptr), test_arena()).last_words;
    cr_assert_null(failure, "%s", failure);
}

/* From [0, 10] to [-1, 1], through 2 tanh, and from [-1, 1] to [50, 150]. */
Test(export, the_scaling_is_inside) {
    nnl_model model = {
        .network = {.n_inputs = 1, .n_outputs = 1},
        .input_names = (const char *[]){"x"},
        .output_names = (const char *[]){"y"},
        .inputs = {1, &(double){5}, &(double){5}, nullptr, &(double){0}, &(double){10}},
        .outputs = {1, &(double){100}, &(double){50}, nullptr, &(double){50}, &(double){150}},
    };
    nnl_error err;
    cr_assert_eq(
        nnl_network_read(test_yaml("{type: mlp, hidden: 1}"), &model.network, test_arena(), &err),
        NNL_OK);
    nnl_put(model.network.weights, (double[]){1, 0, 2, 0}, 4);
    test_file("m.json", nnl_model_text(&model, test_arena()));
    cr_assert_eq(nnloop("export m.json -o c").status, 0);
    assert_program_passes("double y; m_init(&s); m_step(&s, &(double){7.5}, &y); return !(fabs(y - "
                          "146.211716) < 1e-6);");
}

/* y+ = 0.5 y + u. After a reset at y = 6 it stays there under u = 3, and a lost input changes
 * nothing. */
Test(export, a_model_takes_up_the_plants_state) {
    static const char *const types[] = {"arx", "state_space"};
    const char *log = "u,y\n";
    double y = 0;
    for (size_t k = 0; k < 200; k++) {
        const double u = 4 * sin(0.01 * (double)(k * k));
        log = TEST_FORMAT("%s%.17g,%.17g\n", log, u, y);
        y = 0.5 * y + u;
    }
    test_file("log.csv", log);
    for (size_t i = 0; i < NNL_COUNT(types); i++) {
        cr_assert_eq(
            nnloop(TEST_FORMAT("identify log.csv --model %s --effort quick --no-plots -o fit",
                               types[i]))
                .status,
            0);
        cr_assert_eq(nnloop("export fit/model.json --name m -o c").status, 0);
        assert_program_passes(
            "double u = 3, y = 6, a, b; m_reset(&s, &y, &u); m_step(&s, &(double){0}, &a);"
            "int lost = m_step(&s, &(double){NAN}, &b); m_step(&s, &u, &b);"
            "return !(lost && fabs(a - 6) < 1e-3 && fabs(b - 3) < 1e-3);");
    }
}

Test(export, names_and_units_stay_text_in_c_and_in_an_fmu) {
    test_file("s.yaml", LAG "controllers: {2 fast: {type: pid, kp: 1}}");
    const command_result result = nnloop("export s.yaml --to fmu -o c");
    cr_assert_eq(result.status, 0, "%s", result.err);
    ASSERT_MENTIONS(written("c/controller_2_fast.h"),
                    "CONTROLLER_2_FAST_MEASURED_y, /* * / <&\" ? ?/ */");
    ASSERT_MENTIONS(written("c/modelDescription.xml"), "unit=\"*/ &#60;&#38;&#34; ?\?/\"");
    ASSERT_MENTIONS(written("c/controller_2_fast.fmu"), "PK");
}

Test(export, refusals_name_the_cause) {
    test_file("s.yaml", LAG "controllers: {a: pid, b: lqr}");
    assert_refused("export s.yaml", "name one of a, b");
    assert_refused("export s.yaml --controller c", "unknown controller 'c'");
    assert_refused("export m.json --frozen", "are for a scenario");
    assert_refused("--plugin none.so list", "none.so");
    test_file("Makefile", "mine");
    assert_refused("export s.yaml --controller b -o .", "nnloop did not write this file");
    cr_assert_str_eq(written("Makefile"), "mine");
}

Test(new, an_example_stands_alone) {
    cr_assert_str_eq(nnloop("new --example cartpole").out,
                     nnl_resource_text("scenarios/cartpole.yaml"));
    cr_assert_eq(nnloop("new --example nn_pid_gain_falls falls.yaml").status, 0);
    ASSERT_MENTIONS(nnloop("check falls.yaml").out, "is valid");
    assert_refused("new --example cartpol", "cartpole");
}
