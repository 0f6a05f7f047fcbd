/* A race of neural entrants in each fold. Each round drops the worse half, and tries variations of
 * the leaders. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_RACE_H
#define NNL_NN_DYNAMIC_STATE_SPACE_RACE_H

#include "nn/dynamic/state_space/search.h"

/* Each fold's `fields` start from its linear `bases`, and end as its winners, the best first. There
 * may be none. */
nnl_status nnl_race(const nnl_model_search *search, const nnl_entrants *bases, double budget,
                    nnl_entrants *fields, nnl_error *err);

#endif
