#include "tests/nn/fit_support.h"

static const char *const *numbered(const char *stem, size_t count) {
    const char **names = NNL_NEW(test_arena(), const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = TEST_FORMAT("%s%zu", stem, i + 1);
    }
    return names;
}

nnl_samples test_samples(size_t rows, size_t n_inputs, size_t n_targets) {
    return (nnl_samples){.data = nnl_dataset_new(rows, n_inputs, n_targets, test_arena()),
                         .input_names = numbered("x", n_inputs),
                         .target_names = numbered("y", n_targets)};
}

nnl_samples test_samples_of(size_t rows, size_t n_inputs, size_t n_targets,
                            void (*function)(const double *x, double *y), uint64_t seed) {
    const nnl_samples samples = test_samples(rows, n_inputs, n_targets);
    double *x = NNL_NEW(test_arena(), double, n_inputs + n_targets);
    nnl_rng rng = {seed};
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < n_inputs; i++) {
            samples.data.inputs[i][row] = x[i] = nnl_rng_uniform(&rng, -1, 1);
        }
        for (size_t i = 0; i < n_targets; i++) {
            function(x, x + n_inputs);
            samples.data.targets[i][row] = x[n_inputs + i];
        }
    }
    return samples;
}

nnl_samples test_as_classes(nnl_samples samples, size_t n_classes) {
    samples.class_names = numbered("c", n_classes);
    samples.n_classes = n_classes;
    return samples;
}

nnl_fit_settings test_fit_settings(const char *yaml) {
    nnl_fit_settings settings = {.threads = 1};
    nnl_error err;
    const nnl_status status =
        nnl_params_read(test_yaml(yaml), "training", nnl_fit_params, &settings, test_arena(), &err);
    cr_assert_eq(status, NNL_OK, "%s", err.message);
    return settings;
}

const nnl_fit *test_fit(const char *yaml, const nnl_samples *samples) {
    const nnl_fit_settings settings = test_fit_settings(yaml);
    nnl_fit *fit = NNL_NEW(test_arena(), nnl_fit, 1);
    nnl_error err;
    cr_assert_eq(nnl_fit_run(&settings, samples, fit, test_arena(), &err), NNL_OK, "%s: %s", yaml,
                 err.message);
    return fit;
}

const char *test_fit_refusal(const char *yaml, const nnl_samples *samples) {
    const nnl_fit_settings settings = test_fit_settings(yaml);
    nnl_fit fit;
    nnl_error err;
    cr_assert_eq(nnl_fit_run(&settings, samples, &fit, test_arena(), &err), NNL_BAD_INPUT,
                 "accepted %s", yaml);
    return TEST_FORMAT("%s", err.message);
}

const char *test_remarks(const nnl_fit *fit) {
    const char *all = "";
    for (size_t i = 0; i < fit->history.n_remarks; i++) {
        all = TEST_FORMAT("%s%s. ", all, fit->history.remarks[i]);
    }
    return all;
}

double test_predict(const nnl_model *model, const double *x) {
    double *y = NNL_NEW(test_arena(), double, model->network.n_outputs);
    nnl_model_evaluate(model, x, y, nnl_model_work(model, test_arena()));
    return y[0];
}
