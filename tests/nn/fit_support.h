/* Made-up samples, and fits from settings given as text. */
#ifndef NNL_TESTS_NN_FIT_SUPPORT_H
#define NNL_TESTS_NN_FIT_SUPPORT_H

#include "nn/model/fit.h"
#include "tests/support.h"

/* Zeroed, with inputs x1, x2... and targets y1, y2...; fill in their columns. */
nnl_samples test_samples(size_t rows, size_t n_inputs, size_t n_targets);

/* Inputs drawn evenly from [-1, 1], and targets from `function`, which may be nullptr with none. */
nnl_samples test_samples_of(size_t rows, size_t n_inputs, size_t n_targets,
                            void (*function)(const double *x, double *y), uint64_t seed);

/* The one target becomes so many classes, named c1, c2... */
nnl_samples test_as_classes(nnl_samples samples, size_t n_classes);

/* Keys of nnl_fit_params, as in "{network: {type: mlp, hidden: 3}, epochs: 50}". */
nnl_fit_settings test_fit_settings(const char *yaml);
const nnl_fit *test_fit(const char *yaml, const nnl_samples *samples);
const char *test_fit_refusal(const char *yaml, const nnl_samples *samples);

/* All the remarks in one text. */
const char *test_remarks(const nnl_fit *fit);

/* The first output at one row of inputs. */
double test_predict(const nnl_model *model, const double *x);

/* The shared battery: slopes by central differences along every path that gives them, and saving
 * and loading to the same bits. Every type goes through it with its defaults; call it for variants.
 */
void test_network_battery(const char *network_yaml);

#endif
