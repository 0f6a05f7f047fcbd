#include "tests/sim/identify/experiment_support.h"

#include "nn/dynamic/file.h"
#include "sim/identify/registry.h"
#include "tests/nn/dynamic/records.h"

nnl_source test_experiment(const char *yaml, size_t seed) {
    nnl_source log;
    nnl_error err;
    cr_assert_eq(nnl_generate_source(test_yaml(yaml), seed, &log, test_arena(), &err), NNL_OK, "%s",
                 err.message);
    return log;
}

nnl_samples test_logged(const nnl_source *log) {
    const size_t m = log->inputs->count;
    const size_t count = m + log->outputs->count;
    const char **names = NNL_NEW(test_arena(), const char *, count);
    double **columns = NNL_NEW(test_arena(), double *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = log->table.columns[1 + i].name;
        columns[i] = log->table.columns[1 + i].values;
    }
    const nnl_stretch all = {0, log->table.n_rows, 0};
    return (nnl_samples){{all.count, m, count - m, columns, columns + m,
                          NNL_COPY(test_arena(), nnl_stretch, &all, 1), 1},
                         .input_names = names,
                         .target_names = names + m};
}

nnl_identify_settings test_quick_settings(const char *model, double sample_time) {
    nnl_identify_settings settings = test_identify_settings(model);
    settings.sample_time = sample_time;
    settings.registry = &nnl_model_registry;
    return settings;
}

nnl_identified test_identified(const char *experiment, size_t seed, const char *model) {
    const nnl_source log = test_experiment(experiment, seed);
    const nnl_samples samples = test_logged(&log);
    const nnl_identify_settings settings =
        test_quick_settings(model, log.table.columns[0].values[1]);
    return *test_identify_with(&settings, &samples);
}

const char *test_saved(const nnl_dynamic *model) {
    return test_file("model.json", nnl_dynamic_text(model, test_arena()));
}
