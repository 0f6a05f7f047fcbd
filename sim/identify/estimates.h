/* A grey box's fitted parameters, in a study's results. Other models have none. */
#ifndef NNL_SIM_IDENTIFY_ESTIMATES_H
#define NNL_SIM_IDENTIFY_ESTIMATES_H

#include "sim/identify/study.h"
#include "sim/require.h"

/* Before the search: finds the mistakes in the plant, and names the estimates. */
nnl_status nnl_estimates_prepare(nnl_identify_study *study, nnl_error *err);

void nnl_estimates_add_facts(const nnl_identified *result, nnl_facts *facts, nnl_arena *arena);
void nnl_estimates_add_json(const nnl_identified *result, json_t *json);
void nnl_estimates_tabulate(const nnl_identified *result, nnl_findings *findings);

#endif
