/* Runs scenarios that a test gives as text. Whatever these return lasts until the test ends. */
#ifndef NNL_TESTS_SUPPORT_H
#define NNL_TESTS_SUPPORT_H

#include "core/text.h"
#include "sim/loop/loop.h"
#include <criterion/criterion.h>

nnl_arena *test_arena(void);

/* An option of Test(). The sanitizers slow training more than tenfold. */
#ifdef NNLOOP_SANITIZED
#define LONG_TEST .disabled = true
#else
#define LONG_TEST .disabled = false
#endif

#define TEST_FORMAT(...) nnl_format(test_arena(), __VA_ARGS__)

#define ASSERT_NEAR(value, wanted, within) \
    test_near(value, wanted, within, #value, __FILE__, __LINE__)
#define ASSERT_MENTIONS(text, words) test_mentions(text, words, __FILE__, __LINE__)

void test_near(double value, double wanted, double within, const char *what, const char *file,
               int line);
void test_mentions(const char *text, const char *words, const char *file, int line);

/* As if it were the file test.yaml. */
const nnl_node *test_yaml(const char *text);

/* Read and designed; the test fails if it is refused. */
nnl_scenario *test_scenario(const char *yaml);

/* The message; the test fails if the scenario is accepted. */
const char *test_refusal(const char *yaml);

typedef struct test_trace test_trace;

/* Runs one of the scenario's controllers, and keeps every row. */
const test_trace *test_run(const char *yaml, const char *controller);

const nnl_outcome *test_outcome(const test_trace *trace);
double test_metric(const test_trace *trace, const char *signal, const char *metric);

/* A column of the trace, or <output>_error; it has test_outcome()->samples rows. */
const double *test_column(const test_trace *trace, const char *name);
double test_at(const test_trace *trace, const char *name, double t);

/* In a folder that is removed when the test ends. With `text`, the file is written. */
const char *test_file(const char *name, const char *text);

/* nullptr if there is no such file. */
const char *test_read(const char *path);

#endif
