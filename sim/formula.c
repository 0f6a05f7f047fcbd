#include "sim/formula.h"

#include "core/expr/parse.h"
#include "sim/loop/metrics.h"

static constexpr double LEAST_BREACH = 1e-3;

/* Of a < b it is (a - b) / (|a| + |b|), so that a search can feel its way towards holding. */
static nnl_expr breach_of(nnl_graph *graph, nnl_expr condition) {
    const nnl_term term = graph->terms[condition];
    nnl_expr size = NNL_ONE;
    if (term.op == NNL_OP_LESS || term.op == NNL_OP_LESS_EQUAL) {
        const nnl_expr gap = nnl_binary(graph, NNL_OP_SUBTRACT, term.args[0], term.args[1]);
        const nnl_expr sum =
            nnl_binary(graph, NNL_OP_ADD, nnl_unary(graph, NNL_OP_ABS, term.args[0]),
                       nnl_unary(graph, NNL_OP_ABS, term.args[1]));
        size = nnl_binary(graph, NNL_OP_MAX, nnl_constant(graph, LEAST_BREACH),
                          nnl_binary(graph, NNL_OP_DIVIDE, gap, sum));
    }
    return nnl_apply(graph, NNL_OP_IF, condition, NNL_ZERO, size);
}

static nnl_status compile(const nnl_node *node, const nnl_scenario *scenario, bool is_condition,
                          nnl_formula *formula, nnl_arena *arena, nnl_error *err) {
    const size_t count = nnl_metrics_count(scenario);
    const char **names = NNL_NEW(arena, const char *, count);
    nnl_graph *graph = nnl_graph_new(arena);
    nnl_exprs variables = {};
    nnl_expr result = NNL_ZERO;
    for (size_t i = 0; i < count; i++) {
        names[i] = nnl_metric_name(scenario, i, arena);
        nnl_exprs_add(&variables, nnl_variable(graph), arena);
    }
    NNL_TRY(nnl_read_text(node, "an expression of metrics", &formula->text, err));
    NNL_TRY(nnl_parse_over(node, graph, NNL_NAMES(names, count), variables.items, &result, err));
    result = is_condition ? breach_of(graph, result) : result;
    formula->program = nnl_compile(graph, variables, (nnl_exprs){}, (nnl_exprs){&result, 1});
    return NNL_OK;
}

nnl_status nnl_formula_read(const nnl_node *node, const nnl_scenario *scenario,
                            nnl_formula *formula, nnl_arena *arena, nnl_error *err) {
    return compile(node, scenario, false, formula, arena, err);
}

nnl_status nnl_formula_read_breach(const nnl_node *node, const nnl_scenario *scenario,
                                   nnl_formula *formula, nnl_arena *arena, nnl_error *err) {
    return compile(node, scenario, true, formula, arena, err);
}

double *nnl_formula_registers(const nnl_formula *formula, nnl_arena *arena) {
    double *registers = NNL_NEW(arena, double, formula->program.n_registers);
    nnl_program_setup(&formula->program, registers);
    return registers;
}

double nnl_formula_value(const nnl_formula *formula, const double *metrics, double *registers) {
    double value = NAN;
    nnl_put(registers, metrics, formula->program.n_fast);
    nnl_program_run(&formula->program, registers, &value);
    return value;
}
