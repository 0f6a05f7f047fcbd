/* Plants whose equations are an expression graph. A type adds its variables here, and gets lanes,
 * exact Jacobians and time edges. */
#ifndef NNL_PLANTS_SYMBOLIC_H
#define NNL_PLANTS_SYMBOLIC_H

#include "core/expr/graph.h"
#include "plants/plant.h"

typedef struct {
    nnl_plant *plant;
    nnl_graph *graph;
    nnl_expr t;
    nnl_exprs states, inputs, params; /* variables */
    nnl_exprs rates, values;          /* of the states, and the computed signals */
    nnl_param *table;
    double *nominal;
} nnl_symbolic;

void nnl_symbolic_add_param(nnl_symbolic *self, const char *name, nnl_expr variable, double value);
void nnl_symbolic_add_input(nnl_symbolic *self, const char *name, nnl_expr variable);
void nnl_symbolic_add_state(nnl_symbolic *self, nnl_variable_info info, nnl_expr variable,
                            nnl_expr rate);

/* Computed signals come after all the states. */
void nnl_symbolic_add_value(nnl_symbolic *self, const char *name, nnl_expr value);

void nnl_symbolic_add_output(nnl_symbolic *self, size_t signal);

void nnl_symbolic_compile(nnl_symbolic *self);

/* A list of different names that expressions could use. */
nnl_status nnl_symbolic_read_names(const nnl_node *node, const char *what, nnl_names *names,
                                   nnl_arena *arena, nnl_error *err);

#endif
