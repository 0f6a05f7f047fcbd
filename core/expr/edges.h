/* The times at which expressions jump or bend, as far as they can be known in advance: where t
 * enters a comparison, min, max, abs, sign, floor or mod along straight lines. */
#ifndef NNL_CORE_EXPR_EDGES_H
#define NNL_CORE_EXPR_EDGES_H

#include "core/expr/graph.h"

typedef struct {
    size_t count;
    bool *at_every_integer; /* of its level; otherwise where its level is zero */
    nnl_program program;    /* from t and the parameters to each level, then each slope */
} nnl_edges;

/* Also rewrites `roots` so that their jumps follow `t_switch`. With that set to the middle of a
 * stretch between edges, both ends of the stretch see the same side of every jump. */
nnl_edges nnl_edges_find(nnl_graph *graph, nnl_exprs roots, nnl_expr t, nnl_expr t_switch,
                         nnl_exprs parameters);

size_t nnl_edges_work_size(const nnl_edges *edges);

/* The first edge after t, or infinity. Parameter i is parameters[i * stride]. */
double nnl_edges_next(const nnl_edges *edges, double t, const double *parameters, size_t stride,
                      double *work);

#endif
