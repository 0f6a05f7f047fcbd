/* The same runs for every candidate of one controller. Candidates share blocks, and so advance in
 * lanes. */
#ifndef NNL_SIM_TUNE_TRYOUT_H
#define NNL_SIM_TUNE_TRYOUT_H

#include "sim/tune/brief.h"

typedef struct {
    const nnl_tune_brief *brief;
    size_t contender, threads;
    size_t n_runs;
    size_t *numbers;
    const nnl_scenario **worlds;
    float *glimpses; /* room for those of one candidate's runs, or nullptr */
} nnl_tryout;

/* The fresh runs are the scenario's own. Those of the search have other draws and noise. They serve
 * any controller, so `contender` is left for the caller to set. */
nnl_status nnl_tryout_prepare(const nnl_tune_brief *brief, bool is_fresh, size_t threads,
                              nnl_tryout *tryout, nnl_arena *arena, nnl_error *err);

typedef struct {
    size_t failed, breached; /* runs; one without a value of the objective counts as failed */
    double objective;        /* its statistic over the others */
    double cost;             /* orders by failures, then by breaches, and then by the objective */
} nnl_marks;

/* So many candidates fill a block. Marks depend on a candidate's group alone. */
size_t nnl_tryout_group(const nnl_tryout *tryout);

/* Each candidate is a scenario's tree. */
nnl_status nnl_tryout_run(const nnl_tryout *tryout, const nnl_node *const *candidates, size_t count,
                          nnl_marks *marks, nnl_arena *arena, nnl_error *err);

/* Reads a candidate, and designs its controller or notes the refusal. */
nnl_status nnl_candidate_design(const nnl_scenario *base, const nnl_node *root, size_t contender,
                                const nnl_scenario **design, nnl_arena *arena, nnl_error *err);

#endif
