/* The `tune` section: what to search, for what, and on which runs. */
#ifndef NNL_SIM_TUNE_BRIEF_H
#define NNL_SIM_TUNE_BRIEF_H

#include "sim/sweep/plan.h"
#include "sim/tune/knobs.h"

typedef enum { NNL_BY_SWARM, NNL_BY_GENETICS } nnl_tune_method;

typedef struct {
    const nnl_scenario *scenario;
    nnl_knobs *searches; /* for each controller; one without knobs stays as it is */
    nnl_formula objective;
    size_t statistic; /* of the objective over the runs */
    nnl_formula *breaches;
    size_t n_breaches;
    nnl_tune_method method;
    size_t budget; /* candidates for each controller */

    nnl_plan plan; /* the sweep, or repeats of the nominal run */
    bool is_over_sweep, is_random;
    size_t n_search_runs, n_fresh_runs;
} nnl_tune_brief;

extern const nnl_param nnl_tune_params[];

/* `sweep` is the scenario's plan, if it has a sweep. */
nnl_status nnl_tune_read(const nnl_scenario *scenario, const nnl_plan *sweep, nnl_tune_brief *brief,
                         nnl_arena *arena, nnl_error *err);

#endif
