/* A sweep's results as `require` facts, results.json, runs.csv, tables and figures. */
#ifndef NNL_SIM_SWEEP_REPORT_H
#define NNL_SIM_SWEEP_REPORT_H

#include "sim/require.h"
#include "sim/study.h"
#include "sim/sweep/tally.h"
#include <jansson.h>

/* Before the tallies are counted, only the names are right. */
nnl_facts nnl_sweep_facts(const nnl_tallies *all, nnl_arena *arena);

void nnl_sweep_add_json(const nnl_tallies *all, json_t *results, nnl_arena *arena);

nnl_status nnl_sweep_write_runs(const nnl_ledger *ledger, size_t threads, FILE *file,
                                nnl_arena *arena, nnl_error *err);

nnl_status nnl_sweep_tabulate(const nnl_study *study, const nnl_tallies *all, nnl_error *err);

/* Of the numbers that the axis takes. */
nnl_range nnl_sweep_span(const nnl_plan *plan, const nnl_axis *axis);

nnl_status nnl_sweep_draw_distributions(nnl_study *study, const nnl_tallies *all, nnl_error *err);
nnl_status nnl_sweep_draw_maps(nnl_study *study, const nnl_tallies *all, nnl_error *err);

#endif
