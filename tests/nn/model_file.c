#include "tests/nn/fit_support.h"
#include <string.h>

/* Input [0, 10] onto [-1, 1]; 2 tanh(z); output [-1, 1] onto [50, 150]. As version 1 wrote it. */
static const char version_1[] = "{\"format\": \"nnloop model\", \"version\": 1,\n"
                                " \"network\": {\"type\": \"mlp\", \"hidden\": [1], "
                                "\"activation\": \"tanh\", \"output\": \"auto\",\n"
                                "             \"init\": \"nguyen_widrow\"},\n"
                                " \"inputs\": {\"names\": [\"x\"], \"centre\": [5], \"spread\": "
                                "[5], \"min\": [0], \"max\": [10]},\n"
                                " \"outputs\": {\"names\": [\"y\"], \"centre\": [100], \"spread\": "
                                "[50], \"min\": [50], \"max\": [150]},\n"
                                " \"weights\": [1, 0, 2, 0], \"checksum\": \"456e7bbf998dac9e\"}";

static nnl_status load(const char *text, nnl_model *model, nnl_error *err) {
    return nnl_model_load(test_file("model.json", text), model, test_arena(), err);
}

Test(model_file, version_1_opens_with_its_scaling) {
    nnl_model model;
    nnl_error err;
    cr_assert_eq(load(version_1, &model, &err), NNL_OK, "%s", err.message);
    ASSERT_NEAR(test_predict(&model, (double[]){7.5}), 146.211716, 1e-6);
}

Test(model_file, tiny_standardised_inputs_reload_to_the_same_bits) {
    const nnl_samples samples = test_samples(2, 1, 1);
    samples.data.inputs[0][0] = 1e-7;
    samples.data.inputs[0][1] = 3e-7;
    samples.data.targets[0][1] = 1;
    const nnl_model *trained = &test_fit("{scaling: standard, decorrelate: true}", &samples)->model;
    nnl_model loaded;
    nnl_error err;
    cr_assert_eq(load(nnl_model_text(trained, test_arena()), &loaded, &err), NNL_OK);
    cr_assert_eq(test_predict(&loaded, (double[]){2.2e-7}),
                 test_predict(trained, (double[]){2.2e-7}));
}

Test(model_file, any_damage_is_refused) {
    for (size_t i = 0; i < sizeof version_1 - 1; i++) {
        char *text = TEST_FORMAT("%s", version_1);
        nnl_model model;
        nnl_error err;
        if (nnl_is_digit(text[i]) || nnl_is_letter(text[i])) {
            text[i] = text[i] == '7' ? '8' : '7';
            cr_assert_eq(load(text, &model, &err), NNL_BAD_INPUT, "%s", text);
        }
        text[i] = '\0';
        cr_assert_eq(load(text, &model, &err), NNL_BAD_INPUT);
    }
}

Test(model_file, a_later_version_asks_for_an_upgrade) {
    nnl_model model;
    nnl_error err;
    cr_assert_eq(load("{\"format\": \"nnloop model\", \"version\": 2}", &model, &err),
                 NNL_BAD_INPUT);
    ASSERT_MENTIONS(err.message, "upgrade");
}
