/* What one run of a plan is made of: a design, which its controllers know; a world, which they do
 * not; and the numbers in its lane. */
#ifndef NNL_SIM_SWEEP_VARIANT_H
#define NNL_SIM_SWEEP_VARIANT_H

#include "sim/loop/loop.h"
#include "sim/sweep/plan.h"

/* Each of these is the scenario that it starts from where no axis makes a difference. `contender`
 * is the only one to design, or NNL_NONE. A world may be made without a `design`. */
nnl_status nnl_plan_design(const nnl_plan *plan, size_t run, size_t contender,
                           const nnl_scenario **design, nnl_arena *arena, nnl_error *err);
nnl_status nnl_plan_world(const nnl_plan *plan, size_t run, const nnl_scenario *design,
                          const nnl_scenario **world, nnl_arena *arena, nnl_error *err);

nnl_run nnl_plan_run(const nnl_plan *plan, size_t run, const nnl_scenario *design,
                     const nnl_scenario *world, size_t contender, nnl_arena *arena);

/* Finds what a swept value would break, by trying the ends of each axis. */
nnl_status nnl_plan_check(const nnl_plan *plan, nnl_arena *arena, nnl_error *err);

#endif
