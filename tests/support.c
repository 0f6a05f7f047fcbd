#include "tests/support.h"

#include "core/config/yaml.h"
#include "core/file.h"
#include "core/libraries.h"
#include "sim/loop/metrics.h"
#include "sim/report/columns.h"
#include "sim/run/run.h"
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

/* Criterion gives each test a process of its own. */
static nnl_arena arena;
static const char *scratch;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void clean_up(void) {
    if (scratch) {
        nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    nnl_arena_free(&arena);
}

nnl_arena *test_arena(void) {
    static bool is_set_up;
    if (!is_set_up) {
        is_set_up = true;
        nnl_take_over_libraries();
        cr_assert_eq(atexit(clean_up), 0);
    }
    return &arena;
}

void test_near(double value, double wanted, double within, const char *what, const char *file,
               int line) {
    cr_assert(fabs(value - wanted) <= within, "%s:%d: %s is %.16g, not %.16g within %g", file, line,
              what, value, wanted, within);
}

void test_mentions(const char *text, const char *words, const char *file, int line) {
    cr_assert(text && strstr(text, words), "%s:%d: \"%s\" is not in: %s", file, line, words,
              text ? text : "nothing");
}

static nnl_status parse(const char *text, const nnl_node **root, nnl_error *err) {
    return nnl_yaml_parse(text, strlen(text), (nnl_where){"test.yaml", 1, 1}, root, test_arena(),
                          err);
}

const nnl_node *test_yaml(const char *text) {
    const nnl_node *root = nullptr;
    nnl_error err;
    cr_assert_eq(parse(text, &root, &err), NNL_OK, "%s", err.message);
    return root;
}

static nnl_status prepare(const char *yaml, nnl_scenario **scenario, nnl_error *err) {
    const nnl_node *root = nullptr;
    NNL_TRY(parse(yaml, &root, err));
    NNL_TRY(nnl_study_prepare(root, scenario, test_arena(), err));
    return nnl_run_check(*scenario, test_arena(), err);
}

nnl_scenario *test_scenario(const char *yaml) {
    nnl_scenario *scenario = nullptr;
    nnl_error err;
    cr_assert_eq(prepare(yaml, &scenario, &err), NNL_OK, "%s", err.message);
    return scenario;
}

const char *test_refusal(const char *yaml) {
    nnl_scenario *scenario = nullptr;
    nnl_error err;
    cr_assert_eq(prepare(yaml, &scenario, &err), NNL_BAD_INPUT, "accepted:\n%s", yaml);
    return TEST_FORMAT("%s", err.message);
}

struct test_trace {
    const nnl_scenario *scenario;
    nnl_columns columns;
    nnl_outcome outcome;
    double *row, *table; /* column by column */
    size_t n_rows;
};

static void keep_row(void *context, const nnl_row_values *row) {
    test_trace *self = context;
    nnl_columns_fill(&self->columns, row, self->row);
    for (size_t i = 0; i < self->columns.count; i++) {
        self->table[i * (self->scenario->clock.last + 1) + self->n_rows] = self->row[i];
    }
    self->n_rows++;
}

const test_trace *test_run(const char *yaml, const char *controller) {
    const nnl_scenario *scenario = test_scenario(yaml);
    const size_t index =
        nnl_find_name(NNL_NAMES(scenario->contenders, scenario->n_contenders), controller);
    cr_assert_neq(index, NNL_NONE, "no controller %s", controller);
    const nnl_run run = nnl_run_of(scenario, index);
    test_trace *self = NNL_NEW(&arena, test_trace, 1);
    self->scenario = scenario;
    self->columns = nnl_columns_of(&run, &arena);
    self->row = NNL_NEW(&arena, double, self->columns.count);
    self->table = NNL_NEW(&arena, double, (scenario->clock.last + 1) * self->columns.count);
    nnl_loop_run(&run, 1, &(nnl_observer){0, keep_row, self}, &self->outcome, &arena);
    return self;
}

const nnl_outcome *test_outcome(const test_trace *trace) {
    return &trace->outcome;
}

double test_metric(const test_trace *trace, const char *signal, const char *metric) {
    for (size_t i = 0; i < nnl_metrics_count(trace->scenario); i++) {
        const nnl_metric_info info = nnl_metric_describe(trace->scenario, i);
        if (strcmp(info.signal, signal) == 0 && strcmp(info.name, metric) == 0) {
            return trace->outcome.metrics[i];
        }
    }
    cr_assert_fail("no metric %s.%s", signal, metric);
    return NAN;
}

const double *test_column(const test_trace *trace, const char *name) {
    const size_t column =
        nnl_find_name(NNL_NAMES(trace->columns.items, trace->columns.count), name);
    cr_assert_neq(column, NNL_NONE, "no column %s", name);
    return trace->table + column * (trace->scenario->clock.last + 1);
}

double test_at(const test_trace *trace, const char *name, double t) {
    const size_t row = (size_t)lround(t / trace->scenario->clock.period);
    cr_assert_lt(row, trace->n_rows, "the run ended before t = %g: %s", t,
                 trace->outcome.cause ? nnl_outcome_message(&trace->outcome, &arena)
                                      : "its duration");
    return test_column(trace, name)[row];
}

const char *test_file(const char *name, const char *text) {
    if (!scratch) {
        scratch = mkdtemp(TEST_FORMAT("%s/nnloop-test-XXXXXX", P_tmpdir));
        cr_assert_not_null(scratch);
    }
    const char *path = TEST_FORMAT("%s/%s", scratch, name);
    if (text) {
        FILE *file = fopen(path, "we");
        cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    }
    return path;
}

const char *test_read(const char *path) {
    nnl_bytes bytes;
    nnl_error err;
    return nnl_file_read(path, 100, &bytes, test_arena(), &err) == NNL_OK ? bytes.data : nullptr;
}
