/* The expression graph. Equal terms are stored once, constants fold, and a term's arguments always
 * come before it, so that every pass over the graph is a plain loop. */
#ifndef NNL_CORE_EXPR_GRAPH_H
#define NNL_CORE_EXPR_GRAPH_H

#include "core/arena.h"
#include "core/step/machine.h"

typedef uint32_t nnl_expr; /* the index of a term */

/* Every graph starts with these two constants. */
enum { NNL_ZERO, NNL_ONE };

typedef struct {
    nnl_op op;
    nnl_expr args[3]; /* NNL_ZERO where unused */
    double value;     /* of a constant */
} nnl_term;

typedef struct {
    nnl_term *terms;
    size_t count;
    nnl_expr *buckets; /* open addressing; each holds a term's index plus one */
    size_t n_buckets;
    nnl_arena *arena;
} nnl_graph;

nnl_graph *nnl_graph_new(nnl_arena *arena);

nnl_expr nnl_constant(nnl_graph *graph, double value);
nnl_expr nnl_variable(nnl_graph *graph); /* a new one at each call */
nnl_expr nnl_apply(nnl_graph *graph, nnl_op op, nnl_expr a, nnl_expr b, nnl_expr c);

static inline nnl_expr nnl_unary(nnl_graph *graph, nnl_op op, nnl_expr a) {
    return nnl_apply(graph, op, a, NNL_ZERO, NNL_ZERO);
}

static inline nnl_expr nnl_binary(nnl_graph *graph, nnl_op op, nnl_expr a, nnl_expr b) {
    return nnl_apply(graph, op, a, b, NNL_ZERO);
}

static inline bool nnl_is_leaf(const nnl_term *term) {
    return term->op == NNL_OP_CONSTANT || term->op == NNL_OP_VARIABLE;
}

static inline bool nnl_is_constant(const nnl_graph *graph, nnl_expr expr) {
    return graph->terms[expr].op == NNL_OP_CONSTANT;
}

typedef struct {
    nnl_expr *items;
    size_t count;
} nnl_exprs;

/* The list must start as {0} and grow only through these calls. */
void nnl_exprs_add(nnl_exprs *list, nnl_expr expr, nnl_arena *arena);
void nnl_exprs_extend(nnl_exprs *list, nnl_exprs more, nnl_arena *arena);

/* For each term, whether one of `roots` needs it. */
bool *nnl_graph_needed(const nnl_graph *graph, nnl_exprs roots);

/* Every variable that `results` need must be in `fast` or `slow`. */
nnl_program nnl_compile(const nnl_graph *graph, nnl_exprs fast, nnl_exprs slow, nnl_exprs results);

/* The change of each root when each variable changes by its `direction`, to first order. */
nnl_exprs nnl_derive(nnl_graph *graph, nnl_exprs roots, nnl_exprs variables, nnl_exprs directions);

#endif
