/* Runs a study alone, or as one of the ranks that mpiexec started. */
#ifndef NNL_CLI_CLUSTER_H
#define NNL_CLI_CLUSTER_H

#include "cli/study.h"

/* Loads the scenario on every rank, and calls `study` there. Only the first rank presents the
 * findings, or reports an error. */
nnl_status run_shared_study(invocation *call, bool needs_sweep,
                            nnl_status (*study)(loaded_study *loaded, nnl_error *err),
                            nnl_error *err);

#endif
