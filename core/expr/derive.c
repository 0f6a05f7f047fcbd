/* Exact derivatives, by the chain rule in forward mode. */
#include "core/expr/graph.h"

static nnl_expr sum(nnl_graph *g, nnl_expr a, nnl_expr b) {
    return nnl_binary(g, NNL_OP_ADD, a, b);
}

static nnl_expr minus(nnl_graph *g, nnl_expr a, nnl_expr b) {
    return nnl_binary(g, NNL_OP_SUBTRACT, a, b);
}

static nnl_expr times(nnl_graph *g, nnl_expr a, nnl_expr b) {
    return nnl_binary(g, NNL_OP_MULTIPLY, a, b);
}

static nnl_expr over(nnl_graph *g, nnl_expr a, nnl_expr b) {
    return nnl_binary(g, NNL_OP_DIVIDE, a, b);
}

static nnl_expr over_root(nnl_graph *g, double numerator, nnl_expr radicand) {
    return over(g, nnl_constant(g, numerator), nnl_unary(g, NNL_OP_SQRT, radicand));
}

static nnl_expr bell(nnl_graph *g, double height, nnl_expr a) {
    return times(g, nnl_constant(g, height),
                 nnl_unary(g, NNL_OP_EXP, minus(g, NNL_ZERO, times(g, a, a))));
}

/* dy/da for y = op(a, b). */
static nnl_expr slope_in_first(nnl_graph *g, nnl_op op, nnl_expr y, nnl_expr a, nnl_expr b) {
    switch (op) {
    case NNL_OP_ADD:
    case NNL_OP_SUBTRACT:
    case NNL_OP_WRAP:
        return NNL_ONE;
    case NNL_OP_NEGATE:
        return nnl_constant(g, -1);
    case NNL_OP_MULTIPLY:
    case NNL_OP_CHAIN:
        return b;
    case NNL_OP_DIVIDE:
        return over(g, NNL_ONE, b);
    case NNL_OP_ABS:
        return nnl_unary(g, NNL_OP_SIGN, a);
    case NNL_OP_POW:
        return times(g, b, nnl_binary(g, NNL_OP_POW, a, minus(g, b, NNL_ONE)));
    case NNL_OP_SQRT:
        return over(g, nnl_constant(g, 0.5), y);
    case NNL_OP_CBRT:
        return over(g, nnl_constant(g, 1.0 / 3), times(g, y, y));
    case NNL_OP_HYPOT:
        return over(g, a, y);
    case NNL_OP_EXP:
        return y;
    case NNL_OP_EXPM1:
        return sum(g, y, NNL_ONE);
    case NNL_OP_LOG:
        return over(g, NNL_ONE, a);
    case NNL_OP_LOG1P:
        return over(g, NNL_ONE, sum(g, a, NNL_ONE));
    case NNL_OP_LOG2:
        return over(g, nnl_constant(g, M_LOG2E), a);
    case NNL_OP_LOG10:
        return over(g, nnl_constant(g, M_LOG10E), a);
    case NNL_OP_SIN:
        return nnl_unary(g, NNL_OP_COS, a);
    case NNL_OP_COS:
        return minus(g, NNL_ZERO, nnl_unary(g, NNL_OP_SIN, a));
    case NNL_OP_TAN:
        return sum(g, NNL_ONE, times(g, y, y));
    case NNL_OP_ASIN:
        return over_root(g, 1, minus(g, NNL_ONE, times(g, a, a)));
    case NNL_OP_ACOS:
        return over_root(g, -1, minus(g, NNL_ONE, times(g, a, a)));
    case NNL_OP_ATAN:
        return over(g, NNL_ONE, sum(g, NNL_ONE, times(g, a, a)));
    case NNL_OP_ATAN2:
        return over(g, b, sum(g, times(g, a, a), times(g, b, b)));
    case NNL_OP_SINH:
        return nnl_unary(g, NNL_OP_COSH, a);
    case NNL_OP_COSH:
        return nnl_unary(g, NNL_OP_SINH, a);
    case NNL_OP_TANH:
        return minus(g, NNL_ONE, times(g, y, y));
    case NNL_OP_ASINH:
        return over_root(g, 1, sum(g, times(g, a, a), NNL_ONE));
    case NNL_OP_ACOSH:
        return over_root(g, 1, minus(g, times(g, a, a), NNL_ONE));
    case NNL_OP_ATANH:
        return over(g, NNL_ONE, minus(g, NNL_ONE, times(g, a, a)));
    case NNL_OP_ERF:
        return bell(g, M_2_SQRTPI, a);
    case NNL_OP_ERFC:
        return bell(g, -M_2_SQRTPI, a);
    default: /* comparisons, sign and floor are flat between their jumps */
        return NNL_ZERO;
    }
}

/* dy/db for y = op(a, b). */
static nnl_expr slope_in_second(nnl_graph *g, nnl_op op, nnl_expr y, nnl_expr a, nnl_expr b) {
    switch (op) {
    case NNL_OP_ADD:
        return NNL_ONE;
    case NNL_OP_SUBTRACT:
        return nnl_constant(g, -1);
    case NNL_OP_MULTIPLY:
    case NNL_OP_CHAIN:
        return a;
    case NNL_OP_DIVIDE:
        return minus(g, NNL_ZERO, over(g, y, b));
    case NNL_OP_POW:
        return nnl_binary(g, NNL_OP_CHAIN, y, nnl_unary(g, NNL_OP_LOG, a));
    case NNL_OP_HYPOT:
        return over(g, b, y);
    case NNL_OP_ATAN2:
        return minus(g, NNL_ZERO, over(g, a, sum(g, times(g, a, a), times(g, b, b))));
    default:
        return NNL_ZERO;
    }
}

static nnl_expr change_of(nnl_graph *g, nnl_expr y, const nnl_expr *changes) {
    const nnl_term term = g->terms[y];
    const nnl_expr a = term.args[0];
    const nnl_expr b = term.args[1];
    if (term.op == NNL_OP_IF) {
        return nnl_apply(g, NNL_OP_IF, a, changes[b], changes[term.args[2]]);
    }
    if (term.op == NNL_OP_MIN || term.op == NNL_OP_MAX) {
        /* At a tie the moving side counts, so that max(u, 0) has a gain at u = 0. */
        const nnl_expr on_tie = changes[a] != NNL_ZERO ? a : b;
        const nnl_expr other = on_tie == a ? b : a;
        return nnl_apply(g, NNL_OP_IF, nnl_binary(g, NNL_OP_EQUAL, y, on_tie), changes[on_tie],
                         changes[other]);
    }
    /* CHAIN is a product in which no change beats an infinite slope, as of sqrt at 0. */
    nnl_expr change = NNL_ZERO;
    if (changes[a] != NNL_ZERO) {
        change = nnl_binary(g, NNL_OP_CHAIN, changes[a], slope_in_first(g, term.op, y, a, b));
    }
    if (changes[b] != NNL_ZERO) {
        const nnl_expr slope = slope_in_second(g, term.op, y, a, b);
        change = sum(g, change, nnl_binary(g, NNL_OP_CHAIN, changes[b], slope));
    }
    return change;
}

nnl_exprs nnl_derive(nnl_graph *graph, nnl_exprs roots, nnl_exprs variables, nnl_exprs directions) {
    const size_t count = graph->count;
    const bool *needed = nnl_graph_needed(graph, roots);
    nnl_expr *changes = NNL_NEW(graph->arena, nnl_expr, count);
    for (size_t i = 0; i < variables.count; i++) {
        changes[variables.items[i]] = directions.items[i];
    }
    for (nnl_expr i = 0; i < count; i++) {
        if (needed[i] && !nnl_is_leaf(&graph->terms[i])) {
            changes[i] = change_of(graph, i, changes);
        }
    }
    nnl_exprs derivatives = {0};
    for (size_t i = 0; i < roots.count; i++) {
        nnl_exprs_add(&derivatives, changes[roots.items[i]], graph->arena);
    }
    return derivatives;
}
