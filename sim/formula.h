/* An expression over one run's metrics, such as y.iae + 0.1 * u.activity. */
#ifndef NNL_SIM_FORMULA_H
#define NNL_SIM_FORMULA_H

#include "core/step/machine.h"
#include "sim/scenario/scenario.h"

typedef struct {
    const char *text;
    nnl_program program;
} nnl_formula;

nnl_status nnl_formula_read(const nnl_node *node, const nnl_scenario *scenario,
                            nnl_formula *formula, nnl_arena *arena, nnl_error *err);

/* Reads a condition. Its value is 0 where it holds, and otherwise how badly it is broken, up to 1.
 */
nnl_status nnl_formula_read_breach(const nnl_node *node, const nnl_scenario *scenario,
                                   nnl_formula *formula, nnl_arena *arena, nnl_error *err);

/* One thread's room to work in. */
double *nnl_formula_registers(const nnl_formula *formula, nnl_arena *arena);

/* NaN if it needs a metric that the run lacks. */
double nnl_formula_value(const nnl_formula *formula, const double *metrics, double *registers);

#endif
