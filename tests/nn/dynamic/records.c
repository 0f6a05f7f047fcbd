#include "tests/nn/dynamic/records.h"

nnl_samples test_record(size_t rows, size_t n_inputs, size_t n_outputs, test_equation equation,
                        double noise, uint64_t seed) {
    nnl_samples samples = test_samples(rows + TEST_LONGEST_LAG, n_inputs, n_outputs);
    const nnl_dataset *data = &samples.data;
    double *levels = NNL_NEW(test_arena(), double, n_inputs);
    nnl_rng rng = {seed};
    for (size_t k = TEST_LONGEST_LAG; k < data->rows; k++) {
        for (size_t j = 0; j < n_inputs; j++) {
            const bool moves = nnl_rng_uniform(&rng, 0, 1) < 0.3;
            data->inputs[j][k] = levels[j] = moves ? nnl_rng_uniform(&rng, -1, 1) : levels[j];
        }
        equation(data->inputs, data->targets, k);
    }
    for (size_t i = 0; i < data->rows * n_outputs; i++) {
        data->targets[i % n_outputs][i / n_outputs] += nnl_rng_uniform(&rng, -noise, noise);
    }
    samples.data = nnl_dataset_rows(data, TEST_LONGEST_LAG, rows, test_arena());
    return samples;
}

nnl_identify_settings test_identify_settings(const char *model) {
    nnl_identify_settings settings = nnl_identify_defaults(test_arena());
    settings.model = nnl_node_get(test_yaml(TEST_FORMAT("model: %s", model)), "model");
    settings.effort = NNL_EFFORT_QUICK;
    settings.threads = 1;
    return settings;
}

const nnl_identified *test_identify_with(const nnl_identify_settings *settings,
                                         const nnl_samples *samples) {
    nnl_identified *result = NNL_NEW(test_arena(), nnl_identified, 1);
    nnl_error err = {0};
    const nnl_status status = nnl_identify(settings, samples, result, test_arena(), &err);
    cr_assert_eq(status, NNL_OK, "%s", err.message);
    return result;
}

const nnl_identified *test_identify(const char *model, const nnl_samples *samples) {
    const nnl_identify_settings settings = test_identify_settings(model);
    return test_identify_with(&settings, samples);
}

const char *test_identify_refusal(const char *model, const nnl_samples *samples) {
    const nnl_identify_settings settings = test_identify_settings(model);
    nnl_identified result;
    nnl_error *err = NNL_NEW(test_arena(), nnl_error, 1);
    cr_assert_eq(nnl_identify(&settings, samples, &result, test_arena(), err), NNL_BAD_INPUT,
                 "%s was accepted", model);
    return err->message;
}

const char *test_identified_remarks(const nnl_identified *result) {
    const char *text = "";
    for (size_t i = 0; i < result->n_remarks; i++) {
        text = TEST_FORMAT("%s%s\n", text, result->remarks[i]);
    }
    return text;
}

double test_free_run_error(const nnl_dynamic *model, const nnl_samples *samples) {
    const nnl_dataset records =
        nnl_dynamic_records(model, &samples->data, model->warmup, test_arena());
    return sqrt(nnl_dynamic_loss(model, &records, nnl_dynamic_work(model, test_arena())));
}
