/* Shares a sweep's unfinished work among threads and ranks. Who does what changes no result. */
#ifndef NNL_SIM_SWEEP_RUNNER_H
#define NNL_SIM_SWEEP_RUNNER_H

#include "sim/report/publish.h"
#include "sim/sweep/journal.h"

/* Every rank calls this. It fills the leader's ledger and journal. */
nnl_status nnl_sweep_run(nnl_ledger *ledger, const nnl_journal *journal,
                         const nnl_study_options *options, nnl_arena *arena, nnl_error *err);

#endif
