/* The one parser of typed plants, typed laws, signals, parameter values and `require` lines. */
#ifndef NNL_CORE_EXPR_PARSE_H
#define NNL_CORE_EXPR_PARSE_H

#include "core/expr/graph.h"
#include "core/expr/scan.h"

/* What names mean. */
typedef struct {
    nnl_graph *graph;
    nnl_status (*resolve)(void *context, const nnl_mention *mention, nnl_expr *meaning,
                          nnl_error *err);
    void *context;
} nnl_scope;

/* Reads one expression, and leaves the scanner on whatever follows it. */
nnl_status nnl_parse_next(nnl_scanner *scanner, const nnl_scope *scope, nnl_expr *result,
                          nnl_error *err);

/* Reads a scalar that is one expression. */
nnl_status nnl_parse_whole(const nnl_node *scalar, const nnl_scope *scope, nnl_expr *result,
                           nnl_error *err);

/* Reads a scalar that is one expression in the names given, each of which means its variable. */
nnl_status nnl_parse_over(const nnl_node *scalar, nnl_graph *graph, nnl_names names,
                          const nnl_expr *variables, nnl_expr *result, nnl_error *err);

nnl_status nnl_parse_constant(const nnl_node *scalar, const char *what, double *value,
                              nnl_arena *arena, nnl_error *err);

#endif
