/* What the linear plants share: coefficients that may be expressions in `params`, so that events
 * and sweeps can change them. */
#ifndef NNL_PLANTS_COEFFICIENTS_H
#define NNL_PLANTS_COEFFICIENTS_H

#include "plants/symbolic.h"

/* Starts a plant that has the request's parameters and nothing else yet. */
nnl_status nnl_coefficients_start(nnl_symbolic *self, const nnl_plant_request *request,
                                  nnl_plant *plant, nnl_arena *arena, nnl_error *err);

/* Adds a list of coefficients, or a single one, to `row`. */
nnl_status nnl_coefficients_read(const nnl_symbolic *self, const nnl_node *node, const char *what,
                                 nnl_exprs *row, nnl_error *err);

/* Their values at the nominal parameters. */
const double *nnl_coefficients_nominal(const nnl_symbolic *self, nnl_exprs row);

/* A discrete output cannot depend on the input that is about to be computed from it. */
nnl_status nnl_coefficients_check_feedthrough(const nnl_plant *plant, nnl_expr feedthrough,
                                              nnl_where at, nnl_error *err);

#endif
