/* The search of one controller's knobs: a population over their whole ranges, and then a simplex.
 */
#ifndef NNL_SIM_TUNE_SEARCH_H
#define NNL_SIM_TUNE_SEARCH_H

#include "sim/report/publish.h"
#include "sim/tune/tryout.h"

typedef struct {
    size_t candidates;
    nnl_marks marks;
} nnl_tune_step;

typedef struct {
    nnl_marks given, best; /* on the search's runs */
    double *point;         /* of the best; nullptr if nothing beat the given settings */
    size_t candidates;
    nnl_tune_step *steps; /* each new best */
    size_t n_steps;
} nnl_tune_finding;

/* Every rank calls this, and they share each population. The search starts from the tree `root`,
 * and leaves its best there. */
nnl_status nnl_tune_search(nnl_tryout tryout, const nnl_node **root,
                           const nnl_study_options *options, nnl_tune_finding *finding,
                           nnl_arena *arena, nnl_error *err);

#endif
