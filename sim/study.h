/* What `run`, `sweep` and `tune` share: a scenario, and its way to an output folder. */
#ifndef NNL_SIM_STUDY_H
#define NNL_SIM_STUDY_H

#include "sim/report/publish.h"
#include "sim/scenario/scenario.h"

typedef struct {
    const nnl_scenario *scenario;
    const nnl_study_options *options;
    nnl_findings *findings;
    nnl_folder *folder;
    nnl_figures figures;
    nnl_arena *arena;
} nnl_study;

/* Reads a scenario and designs its controllers. */
nnl_status nnl_study_prepare(const nnl_node *root, nnl_scenario **scenario, nnl_arena *arena,
                             nnl_error *err);

/* Every rank calls this with the fingerprint of its scenario. Refuses ranks that were given
 * different studies. */
nnl_status nnl_study_check_ranks(const nnl_study *study, uint64_t fingerprint, nnl_error *err);

/* Opens the folder, so that a file in the way is found before the work and not after it. */
nnl_status nnl_study_begin(nnl_study *study, nnl_error *err);

/* Writes results.json from findings->json, draws the figures and the page, and commits. */
nnl_status nnl_study_publish(nnl_study *study, nnl_error *err);

#endif
