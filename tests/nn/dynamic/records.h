/* Made-up records, and identifications from settings given as text. */
#ifndef NNL_TESTS_NN_DYNAMIC_RECORDS_H
#define NNL_TESTS_NN_DYNAMIC_RECORDS_H

#include "nn/dynamic/identify.h"
#include "tests/nn/fit_support.h"

/* Writes row k of the outputs y[output][row], from the rows before it and the inputs. It may add
 * feedback to row k of the inputs. */
typedef void (*test_equation)(double *const *u, double *const *y, size_t k);

enum { TEST_LONGEST_LAG = 30 };

/* Random steps within [-1, 1] from rest, with uniform noise of this height on the outputs. */
nnl_samples test_record(size_t rows, size_t n_inputs, size_t n_outputs, test_equation equation,
                        double noise, uint64_t seed);

/* `model` is as in a study file. The effort is quick, on one thread. */
nnl_identify_settings test_identify_settings(const char *model);
const nnl_identified *test_identify_with(const nnl_identify_settings *settings,
                                         const nnl_samples *samples);
const nnl_identified *test_identify(const char *model, const nnl_samples *samples);
const char *test_identify_refusal(const char *model, const nnl_samples *samples);

/* All the remarks in one text. */
const char *test_identified_remarks(const nnl_identified *result);

/* The free run's RMS error after the model's warm-up, over the deviation of the training outputs.
 */
double test_free_run_error(const nnl_dynamic *model, const nnl_samples *samples);

#endif
