/* The functions that an expression can call. */
#ifndef NNL_CORE_EXPR_FUNCTIONS_H
#define NNL_CORE_EXPR_FUNCTIONS_H

#include "core/expr/graph.h"

nnl_status nnl_call(nnl_graph *graph, const char *name, nnl_exprs args, nnl_where at,
                    nnl_expr *result, nnl_error *err);

#endif
