#include "core/expr/edges.h"

/* How a term moves with time, from the most predictable to the least. */
typedef enum { STEPS, RAMPS, CURVES } shape;

static bool jumps(nnl_op op) {
    return op == NNL_OP_LESS || op == NNL_OP_LESS_EQUAL || op == NNL_OP_EQUAL ||
           op == NNL_OP_UNEQUAL || op == NNL_OP_SIGN || op == NNL_OP_FLOOR;
}

static bool bends(nnl_op op) {
    return op == NNL_OP_MIN || op == NNL_OP_MAX || op == NNL_OP_ABS;
}

static shape roughest_argument(const nnl_term *term, const shape *shapes) {
    shape roughest = STEPS;
    for (size_t i = 0; i < 3; i++) {
        roughest = shapes[term->args[i]] > roughest ? shapes[term->args[i]] : roughest;
    }
    return roughest;
}

static shape shape_of(const nnl_term *term, const shape *shapes) {
    const shape roughest = roughest_argument(term, shapes);
    if (roughest != RAMPS) {
        return roughest;
    }
    const bool first_steps = shapes[term->args[0]] == STEPS;
    const bool second_steps = shapes[term->args[1]] == STEPS;
    switch (term->op) {
    case NNL_OP_ADD:
    case NNL_OP_SUBTRACT:
    case NNL_OP_NEGATE:
        return RAMPS;
    case NNL_OP_MULTIPLY:
        return first_steps || second_steps ? RAMPS : CURVES;
    case NNL_OP_DIVIDE:
        return second_steps ? RAMPS : CURVES;
    case NNL_OP_IF:
        return first_steps ? RAMPS : CURVES;
    default:
        return jumps(term->op) ? STEPS : bends(term->op) ? RAMPS : CURVES;
    }
}

static shape *classify(const nnl_graph *graph, nnl_expr t, nnl_exprs parameters) {
    shape *shapes = NNL_NEW(graph->arena, shape, graph->count);
    for (nnl_expr i = 0; i < graph->count; i++) {
        shapes[i] = graph->terms[i].op == NNL_OP_VARIABLE ? CURVES : STEPS;
    }
    for (size_t i = 0; i < parameters.count; i++) {
        shapes[parameters.items[i]] = STEPS;
    }
    shapes[t] = RAMPS;
    for (nnl_expr i = 0; i < graph->count; i++) {
        if (!nnl_is_leaf(&graph->terms[i])) {
            shapes[i] = shape_of(&graph->terms[i], shapes);
        }
    }
    return shapes;
}

static nnl_expr rebuilt(nnl_graph *graph, nnl_expr expr, const nnl_expr *new_form) {
    const nnl_term term = graph->terms[expr];
    return nnl_is_leaf(&term) ? expr
                              : nnl_apply(graph, term.op, new_form[term.args[0]],
                                          new_form[term.args[1]], new_form[term.args[2]]);
}

nnl_edges nnl_edges_find(nnl_graph *graph, nnl_exprs roots, nnl_expr t, nnl_expr t_switch,
                         nnl_exprs parameters) {
    nnl_arena *arena = graph->arena;
    const size_t count = graph->count;
    const bool *needed = nnl_graph_needed(graph, roots);
    const shape *shapes = classify(graph, t, parameters);
    nnl_expr *frozen = NNL_NEW(arena, nnl_expr, count); /* with t_switch for every t */
    nnl_expr *rewritten = NNL_NEW(arena, nnl_expr, count);

    nnl_edges edges = {0};
    nnl_exprs levels = {0};
    for (nnl_expr i = 0; i < count; i++) {
        if (!needed[i]) {
            continue;
        }
        const nnl_term term = graph->terms[i];
        if (shapes[i] != CURVES) {
            frozen[i] = i == t ? t_switch : rebuilt(graph, i, frozen);
        }
        rewritten[i] = shapes[i] == STEPS ? frozen[i] : rebuilt(graph, i, rewritten);
        if ((jumps(term.op) || bends(term.op)) && roughest_argument(&term, shapes) == RAMPS) {
            nnl_exprs_add(&levels, nnl_binary(graph, NNL_OP_SUBTRACT, term.args[0], term.args[1]),
                          arena);
            *NNL_PUSH(arena, bool, edges.at_every_integer, edges.count) = term.op == NNL_OP_FLOOR;
        }
    }
    for (size_t i = 0; i < roots.count; i++) {
        roots.items[i] = rewritten[roots.items[i]];
    }

    nnl_expr one = NNL_ONE;
    const nnl_exprs time = {&t, 1};
    nnl_exprs_extend(&levels, nnl_derive(graph, levels, time, (nnl_exprs){&one, 1}), arena);
    edges.program = nnl_compile(graph, time, parameters, levels);
    return edges;
}

size_t nnl_edges_work_size(const nnl_edges *edges) {
    return edges->program.n_registers + edges->program.n_results;
}

double nnl_edges_next(const nnl_edges *edges, double t, const double *parameters, size_t stride,
                      double *work) {
    if (edges->count == 0) {
        return INFINITY;
    }
    double *levels = work + edges->program.n_registers;
    work[0] = t;
    for (size_t i = 0; i < edges->program.n_slow; i++) {
        work[1 + i] = parameters[i * stride];
    }
    nnl_program_setup(&edges->program, work);
    nnl_program_run(&edges->program, work, levels);

    double next = INFINITY;
    for (size_t i = 0; i < edges->count; i++) {
        const double slope = levels[edges->count + i];
        const double integer = slope > 0 ? floor(levels[i]) + 1 : ceil(levels[i]) - 1;
        const double wait = ((edges->at_every_integer[i] ? integer : 0) - levels[i]) / slope;
        if (wait > 0) {
            next = nnl_min(next, t + wait);
        }
    }
    return next;
}
