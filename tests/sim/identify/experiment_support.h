/* Logs and models from experiments that a test gives as text. */
#ifndef NNL_TESTS_SIM_IDENTIFY_EXPERIMENT_SUPPORT_H
#define NNL_TESTS_SIM_IDENTIFY_EXPERIMENT_SUPPORT_H

#include "nn/dynamic/identify.h"
#include "sim/identify/generate.h"
#include "tests/support.h"

nnl_source test_experiment(const char *yaml, size_t seed);

/* Its inputs and outputs, as one record. */
nnl_samples test_logged(const nnl_source *log);

/* With quick effort, on one thread. */
nnl_identify_settings test_quick_settings(const char *model, double sample_time);

nnl_identified test_identified(const char *experiment, size_t seed, const char *model);

/* The path of its model file. */
const char *test_saved(const nnl_dynamic *model);

#endif
