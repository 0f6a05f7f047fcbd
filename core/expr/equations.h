/* A system of typed equations, as a plant or a control law states it. Lines may come in any order:
 *
 *     x' = ...   x'' = ...   x[k+1] = ...     a state; x'' adds the state x_dot
 *     a = ...    a[k] = ...                   a named value
 *
 * Any name's past, such as a[k-2], adds the states that remember it. */
#ifndef NNL_CORE_EXPR_EQUATIONS_H
#define NNL_CORE_EXPR_EQUATIONS_H

#include "core/config/node.h"
#include "core/expr/graph.h"

typedef enum {
    NNL_SYMBOL_GIVEN,     /* from outside: a plant's input, or a law's measurement */
    NNL_SYMBOL_PARAMETER, /* a number */
    NNL_SYMBOL_VALUE,     /* `definition` is its value */
    NNL_SYMBOL_FLOW,      /* a state; `definition` is its rate */
    NNL_SYMBOL_JUMP,      /* a state; `definition` is its next value */
    NNL_SYMBOL_PAST,      /* the same, and that is the present value of symbol `source` */
} nnl_symbol_kind;

typedef struct {
    const char *name;
    nnl_symbol_kind kind;
    nnl_where at;
    nnl_expr variable; /* of all but a named value */
    nnl_expr definition;
    double number; /* of a parameter */
    size_t source;
} nnl_symbol;

typedef struct {
    nnl_graph *graph;
    nnl_expr t;
    nnl_symbol *symbols; /* the given ones first, in their order */
    size_t count;
    nnl_expr *extras;
} nnl_equations;

typedef struct {
    const nnl_node *equations;
    const nnl_node *params; /* may be nullptr; one that uses other names becomes a named value */
    nnl_names given;
    const char *given_kind;        /* "an input" */
    double sample_time;            /* gives k and Ts their meaning, unless the user does */
    const nnl_node *const *extras; /* lone expressions over the same names */
    size_t n_extras;
} nnl_equations_source;

nnl_status nnl_equations_read(const nnl_equations_source *source, nnl_equations *system,
                              nnl_arena *arena, nnl_error *err);

static inline bool nnl_symbol_is_state(const nnl_symbol *symbol) {
    return symbol->kind >= NNL_SYMBOL_FLOW;
}

/* What the symbol's name means in an expression. */
static inline nnl_expr nnl_symbol_now(const nnl_symbol *symbol) {
    return symbol->kind == NNL_SYMBOL_VALUE ? symbol->definition : symbol->variable;
}

#endif
