/* What was understood of a data file, for people and as JSON. */
#ifndef NNL_SIM_IDENTIFY_INSPECT_H
#define NNL_SIM_IDENTIFY_INSPECT_H

#include "core/table/timing.h"
#include "sim/report/findings.h"

/* Times that identification would refuse, and text among numbers, are only remarked on. */
nnl_status nnl_inspect(const nnl_table *table, nnl_time_choice time, nnl_findings *findings,
                       nnl_error *err);

#endif
