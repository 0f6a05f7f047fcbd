#include "core/expr/edges.h"
#include "core/expr/lane_machine.h"
#include "core/expr/parse.h"
#include "core/lanes.h"
#include "core/process.h"
#include "core/step/random.h"
#include "tests/cli/command_support.h"
#include "tests/support.h"
#include <string.h>

typedef struct {
    nnl_graph *graph;
    nnl_expr variables[2], root;
} parsed;

static nnl_status try_parse(const char *text, parsed *out, nnl_error *err) {
    static const char *const names[] = {"x", "y"};
    out->graph = nnl_graph_new(test_arena());
    out->variables[0] = nnl_variable(out->graph);
    out->variables[1] = nnl_variable(out->graph);
    return nnl_parse_over(nnl_node_scalar(text, (nnl_where){"f", 1, 1}, test_arena()), out->graph,
                          NNL_NAMES(names, 2), out->variables, &out->root, err);
}

static parsed parse(const char *text) {
    parsed out;
    nnl_error err;
    cr_assert_eq(try_parse(text, &out, &err), NNL_OK, "%s", err.message);
    return out;
}

static nnl_program compile(parsed *self, nnl_expr root) {
    return nnl_compile(self->graph, (nnl_exprs){self->variables, 1},
                       (nnl_exprs){self->variables + 1, 1}, (nnl_exprs){&root, 1});
}

/* The last of `width` lanes. */
static double evaluate(const nnl_program *program, size_t width, double x, double y) {
    double *registers = NNL_NEW(test_arena(), double, program->n_registers *width);
    double results[NNL_LANES];
    nnl_lanes_fill(width, x, registers);
    nnl_lanes_fill(width, y, registers + width);
    nnl_lanes_setup(program, width, registers);
    nnl_lanes_run(program, width, registers, results);
    return results[width - 1];
}

static double value_of(const char *text, double x, double y) {
    parsed self = parse(text);
    const nnl_program program = compile(&self, self.root);
    return evaluate(&program, 1, x, y);
}

Test(expressions, mean_what_they_do_on_paper) {
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"-x^2", -4},
        {"x^y^x", 512},
        {"x^-1/4", 0.125},
        {"x**y", 8},
        {"1/2*x", 1},
        {"x - y - 1", -2},
        {"1 < x < y", 1},
        {"y > x > 2", 0},
        {"not x > y or 0", 1},
        {"x && !y", 0},
        {"if(x ~= y, 5, 6)", 5},
        {"max(1, y, x)", 3},
        {"mod(-x, y)", 1},
        {"fmod(-x, y)", -2},
        {"round(-2.5) + ceil(x/y)", -2},
        {"x − y # a comment", -1},
        {".5e1 * SIN(pi/2)", 5},
        {"clamp(7, x, y)", 3},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        cr_assert_float_eq(value_of(cases[i].text, 2, 3), cases[i].value, 1e-14, "%s",
                           cases[i].text);
    }
    ASSERT_NEAR(value_of("mod(x, y)", 0.3, 0.1), 0, 1e-15);
}

Test(expressions, a_nan_fails_every_comparison_and_passes_through_min) {
    cr_assert_eq(value_of("(x < y) + (x >= y) + (x == y) + (x != y)", NAN, 1), 0);
    cr_assert(isnan(value_of("min(x, y)", NAN, 1)) && isnan(value_of("max(y, x)", NAN, 1)));
}

Test(expressions, mistakes_are_named_at_their_column) {
    static const char *const cases[][2] = {
        {"2x", "f:1:2: expected an operator, not 'x'; write * for a product"},
        {"x + 0,5", "f:1:6: expected an operator, not ','; write decimals with a point"},
        {"sin(x", "f:1:6: expected ')'"},
        {"sni(x)", "f:1:1: unknown function 'sni'; did you mean 'sin'?"},
        {"atan2(x)", "atan2 takes 2 arguments, not 1"},
        {"x × y", "retype it"},
        {"x + z", "f:1:5: unknown name 'z'"},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        parsed unused;
        nnl_error err;
        cr_assert_eq(try_parse(cases[i][0], &unused, &err), NNL_BAD_INPUT, "%s", cases[i][0]);
        ASSERT_MENTIONS(err.message, cases[i][1]);
    }
}

Test(expressions, deep_nesting_is_refused) {
    char *text = memset(NNL_NEW(test_arena(), char, 100001), '(', 100000);
    parsed unused;
    nnl_error err;
    cr_assert_eq(try_parse(text, &unused, &err), NNL_BAD_INPUT);
    ASSERT_MENTIONS(err.message, "at most 200 deep");
}

static void check_slopes(const char *text, double x, double y) {
    parsed self = parse(text);
    const nnl_program plain = compile(&self, self.root);
    nnl_expr direction[] = {NNL_ONE, nnl_constant(self.graph, 0.7)};
    const nnl_exprs change = nnl_derive(self.graph, (nnl_exprs){&self.root, 1},
                                        (nnl_exprs){self.variables, 2}, (nnl_exprs){direction, 2});
    const nnl_program slope = compile(&self, change.items[0]);
    const double h = 1e-6; /* leaves about 1e-10 of rounding, and less of truncation */
    const double difference =
        (evaluate(&plain, 1, x + h, y + 0.7 * h) - evaluate(&plain, 1, x - h, y - 0.7 * h)) /
        (2 * h);
    cr_assert_float_eq(evaluate(&slope, 1, x, y), difference, 1e-7, "%s", text);
    cr_assert_float_eq(evaluate(&plain, NNL_LANES, x, y), evaluate(&plain, 1, x, y), 1e-14, "%s",
                       text);
}

Test(expressions, every_function_has_the_slope_of_its_differences_and_the_same_value_in_lanes) {
    static const struct {
        const char *name;
        int arity;
    } operations[] = {
#define NNL_ROW(tag, name, arity, value) {name, arity},
        NNL_OPERATIONS(NNL_ROW)
#undef NNL_ROW
    };
    static const char *const arguments[] = {"", "x*y", "x/y, y - x", "x < y, -x^3, y"};
    for (size_t i = 0; i < NNL_COUNT(operations); i++) {
        const char *name = operations[i].name;
        if (name) {
            const bool needs_more_than_one = strcmp(name, "acosh") == 0;
            check_slopes(TEST_FORMAT("%s(%s)", name, arguments[operations[i].arity]),
                         needs_more_than_one ? 3 : 0.3, 0.8);
        }
    }
}

/* Up to five, as text. */
static const char *edges_of(const char *text, double y) {
    parsed self = parse(text);
    const nnl_edges edges =
        nnl_edges_find(self.graph, (nnl_exprs){&self.root, 1}, self.variables[0],
                       nnl_variable(self.graph), (nnl_exprs){self.variables + 1, 1});
    double *work = NNL_NEW(test_arena(), double, nnl_edges_work_size(&edges));
    const char *list = "";
    double t = 0;
    for (int i = 0; i < 5 && isfinite(t = nnl_edges_next(&edges, t + 1e-12, &y, 1, work)); i++) {
        list = TEST_FORMAT("%s %.9g", list, t);
    }
    return list;
}

Test(expressions, edges_in_time_are_known_in_advance) {
    cr_assert_str_eq(edges_of("(x > 2) * (y >= 2*x)", 5), " 2 2.5");
    cr_assert_str_eq(edges_of("abs(x - y) < 0.01", 5), " 4.99 5 5.01");
    cr_assert_str_eq(edges_of("mod(x, y) < 0.5", 2), " 0.5 2 2.5 4 4.5");
    cr_assert_str_eq(edges_of("sin(x) > 0", 0), "");
}

/* Smooth and bounded wherever x and y are, so that differences can judge its slope. */
static const char *random_expression(nnl_rng *rng, size_t depth) {
    static const char *const forms[][3] = {
        {"(", " + ", ")"},
        {"(", " - ", ")"},
        {"(", ")*(", ")"},
        {"(", ")/(2 + cos(", "))"},
        {"sin(", " + ", ")"},
        {"tanh((", ")^2 - ", ")"},
        {"atan2(", ", 3 + sin(", "))"},
        {"log(1 + hypot(1 + (", ")^2, ", "))"},
        {"(-exp(-(", ")^2) + ", ")"},
        {"(2 + sin(", "))^tanh(", ")"},
    };
    const size_t choice = (size_t)(nnl_rng_next(rng) % (depth > 0 ? NNL_COUNT(forms) : 3));
    if (depth == 0) {
        return choice == 0   ? "x"
               : choice == 1 ? "y"
                             : TEST_FORMAT("%.3f", nnl_rng_uniform(rng, 0, 2));
    }
    const char *first = random_expression(rng, depth - 1);
    const char *second = random_expression(rng, (size_t)(nnl_rng_next(rng) % depth));
    return TEST_FORMAT("%s%s%s%s%s", forms[choice][0], first, forms[choice][1], second,
                       forms[choice][2]);
}

Test(expressions, random_ones_have_the_slopes_of_their_differences) {
    nnl_rng rng = {8};
    for (size_t i = 0; i < 300; i++) {
        parsed self = parse(random_expression(&rng, 1 + i % 4));
        const double x = nnl_rng_uniform(&rng, -1, 1);
        const double y = nnl_rng_uniform(&rng, -1, 1);
        const nnl_exprs slopes =
            nnl_derive(self.graph, (nnl_exprs){&self.root, 1}, (nnl_exprs){self.variables, 1},
                       (nnl_exprs){&(nnl_expr){NNL_ONE}, 1});
        const nnl_program value = compile(&self, self.root);
        const nnl_program slope = compile(&self, slopes.items[0]);
        const double wanted =
            (evaluate(&value, 1, x + 1e-6, y) - evaluate(&value, 1, x - 1e-6, y)) / 2e-6;
        ASSERT_NEAR(evaluate(&slope, NNL_LANES, x, y), wanted,
                    1e-7 * (1 + fabs(wanted))); /* rounding leaves about 1e-9 */
    }
}

Test(expressions, random_ones_keep_their_values_in_exported_c) {
    nnl_rng rng = {9};
    const char *sum = nullptr;
    for (size_t i = 0; i < 40; i++) {
        sum = nnl_join(test_arena(), sum, " + ", random_expression(&rng, 3));
    }
    test_file(
        "s.yaml",
        TEST_FORMAT(
            "sample_time: 0.1\nduration: 10\nplant: {type: equations, inputs: [u], outputs: [x], "
            "initial: {y: 1}, equations: \"x' = y + u/1e6\\ny' = -x\"}\n"
            "controllers: {c: {type: equations, equations: 'u = %s'}}\n",
            sum));
    const command_result result = nnloop("export s.yaml -o c");
    cr_assert_eq(result.status, 0, "%s", result.err);
    const char *failure =
        nnl_process_run((const char *const[]){"make", "test", "CFLAGS=-O0", nullptr},
                        test_file("c", nullptr), test_arena())
            .last_words;
    cr_assert_null(failure, "%s", failure);
}
