/* The search for a linear state-space model, whose entrants are also where neural ones start. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_LINEAR_H
#define NNL_NN_DYNAMIC_STATE_SPACE_LINEAR_H

#include "nn/dynamic/state_space/search.h"

/* The model is the mean of up to `most_members` that the held-back rows cannot tell apart. `bases`
 * takes the entrants of each fold. */
nnl_status nnl_model_search_linear(const nnl_model_search *search, size_t most_members,
                                   nnl_entrants *bases, nnl_identified *result, nnl_error *err);

/* The rows of a parameter table that both types have. */
extern const char *const nnl_feedthrough_choices[];
/* clang-format off */
#define NNL_LINEAR_PARAMS \
    NNL_WHOLE(nnl_model_search_settings, order, NNL_AUTO, 1, NNL_MOST_ORDER, "The number of states"), \
    NNL_VECTOR(nnl_model_search_settings, delay, NNL_AUTO, NNL_BETWEEN(0, NNL_MOST_DELAY), \
               "Each input's dead time in samples, besides the one sample through the states"), \
    NNL_CHOICE(nnl_model_search_settings, feedthrough, nnl_feedthrough_choices, \
               "Whether an output may answer to the input of its own row"), \
    NNL_WHOLE(nnl_model_search_settings, horizon, NNL_AUTO, 1, 100000, \
              "Fits and judges runs of only so many samples, as an unstable plant needs")
/* clang-format on */

#endif
