#include "core/expr/graph.h"

#include "core/step/random.h"
#include <string.h>

enum { FIRST_BUCKETS = 16, LARGEST_MULTIPLIED_POWER = 8 };

static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The bucket that holds this term, or the empty one where it belongs. */
static nnl_expr *bucket_of(const nnl_graph *graph, const nnl_term *term) {
    nnl_rng hash = {bits_of(term->value) + term->op};
    for (size_t i = 0; i < 3; i++) {
        hash.state = nnl_rng_next(&hash) + term->args[i];
    }
    for (size_t i = nnl_rng_next(&hash);; i++) {
        nnl_expr *bucket = &graph->buckets[i & (graph->n_buckets - 1)];
        const nnl_term *held = *bucket ? &graph->terms[*bucket - 1] : nullptr;
        if (!held || (held->op == term->op && bits_of(held->value) == bits_of(term->value) &&
                      memcmp(held->args, term->args, sizeof term->args) == 0)) {
            return bucket;
        }
    }
}

static nnl_expr intern(nnl_graph *graph, nnl_term term) {
    if (2 * graph->count >= graph->n_buckets) {
        graph->n_buckets = graph->n_buckets ? 2 * graph->n_buckets : FIRST_BUCKETS;
        graph->buckets = NNL_NEW(graph->arena, nnl_expr, graph->n_buckets);
        for (nnl_expr i = 0; i < graph->count; i++) {
            *bucket_of(graph, &graph->terms[i]) = i + 1;
        }
    }
    nnl_expr *bucket = bucket_of(graph, &term);
    if (!*bucket) {
        *NNL_PUSH(graph->arena, nnl_term, graph->terms, graph->count) = term;
        *bucket = (nnl_expr)graph->count;
    }
    return *bucket - 1;
}

nnl_graph *nnl_graph_new(nnl_arena *arena) {
    nnl_graph *graph = NNL_NEW(arena, nnl_graph, 1);
    graph->arena = arena;
    nnl_constant(graph, 0);
    nnl_constant(graph, 1);
    return graph;
}

nnl_expr nnl_constant(nnl_graph *graph, double value) {
    return intern(graph, (nnl_term){.op = NNL_OP_CONSTANT, .value = value == 0 ? 0 : value});
}

nnl_expr nnl_variable(nnl_graph *graph) {
    /* Its own index as the value keeps it apart from every other variable. */
    return intern(graph, (nnl_term){.op = NNL_OP_VARIABLE, .value = (double)graph->count});
}

static nnl_expr fold(nnl_graph *graph, nnl_op op, nnl_expr a, nnl_expr b, nnl_expr c) {
    double registers[] = {graph->terms[a].value, graph->terms[b].value, graph->terms[c].value};
    const nnl_instruction only = {.op = op, .out = 0, .a = 0, .b = 1, .c = 2};
    nnl_machine_execute(&only, 1, registers);
    return nnl_constant(graph, registers[0]);
}

static nnl_expr whole_power(nnl_graph *graph, nnl_expr base, int exponent) {
    if (exponent < 0) {
        return nnl_binary(graph, NNL_OP_DIVIDE, NNL_ONE, whole_power(graph, base, -exponent));
    }
    if (exponent == 0) {
        return NNL_ONE;
    }
    const nnl_expr half = whole_power(graph, base, exponent / 2);
    const nnl_expr square = nnl_binary(graph, NNL_OP_MULTIPLY, half, half);
    return exponent % 2 ? nnl_binary(graph, NNL_OP_MULTIPLY, square, base) : square;
}

static bool simplify_power(nnl_graph *graph, nnl_expr base, nnl_expr exponent, nnl_expr *simpler) {
    const double value = nnl_is_constant(graph, exponent) ? graph->terms[exponent].value : NAN;
    if (value == 0.5) {
        *simpler = nnl_unary(graph, NNL_OP_SQRT, base);
        return true;
    }
    if (value == floor(value) && fabs(value) <= LARGEST_MULTIPLIED_POWER) {
        *simpler = whole_power(graph, base, (int)value);
        return true;
    }
    return false;
}

static bool simplify(nnl_graph *graph, nnl_term term, nnl_expr *simpler) {
    const nnl_expr a = term.args[0];
    const nnl_expr b = term.args[1];
    switch (term.op) {
    case NNL_OP_ADD:
        *simpler = a == NNL_ZERO ? b : a;
        return a == NNL_ZERO || b == NNL_ZERO;
    case NNL_OP_SUBTRACT:
        *simpler = a == NNL_ZERO ? nnl_unary(graph, NNL_OP_NEGATE, b) : a;
        return a == NNL_ZERO || b == NNL_ZERO;
    case NNL_OP_MULTIPLY:
    case NNL_OP_CHAIN:
        *simpler = a == NNL_ZERO || b == NNL_ONE ? a : b;
        return a <= NNL_ONE || b <= NNL_ONE;
    case NNL_OP_DIVIDE:
        *simpler = a;
        return b == NNL_ONE;
    case NNL_OP_POW:
        return simplify_power(graph, a, b, simpler);
    case NNL_OP_IF:
        *simpler = a == NNL_ZERO ? term.args[2] : b;
        return nnl_is_constant(graph, a) || b == term.args[2];
    default:
        return false;
    }
}

nnl_expr nnl_apply(nnl_graph *graph, nnl_op op, nnl_expr a, nnl_expr b, nnl_expr c) {
    if (nnl_is_constant(graph, a) && nnl_is_constant(graph, b) && nnl_is_constant(graph, c)) {
        return fold(graph, op, a, b, c);
    }
    const nnl_term term = {.op = op, .args = {a, b, c}};
    nnl_expr simpler = NNL_ZERO;
    return simplify(graph, term, &simpler) ? simpler : intern(graph, term);
}

void nnl_exprs_add(nnl_exprs *list, nnl_expr expr, nnl_arena *arena) {
    *NNL_PUSH(arena, nnl_expr, list->items, list->count) = expr;
}

void nnl_exprs_extend(nnl_exprs *list, nnl_exprs more, nnl_arena *arena) {
    for (size_t i = 0; i < more.count; i++) {
        nnl_exprs_add(list, more.items[i], arena);
    }
}

bool *nnl_graph_needed(const nnl_graph *graph, nnl_exprs roots) {
    bool *needed = NNL_NEW(graph->arena, bool, graph->count);
    for (size_t i = 0; i < roots.count; i++) {
        needed[roots.items[i]] = true;
    }
    for (size_t i = graph->count; i-- > 0;) {
        for (size_t j = 0; j < 3 && needed[i]; j++) {
            needed[graph->terms[i].args[j]] = true;
        }
    }
    return needed;
}
