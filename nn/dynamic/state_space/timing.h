/* When the inputs act, and for how long the plant can be followed. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_TIMING_H
#define NNL_NN_DYNAMIC_STATE_SPACE_TIMING_H

#include "nn/dynamic/state_space/course.h"

/* Sets the search's delays, feedthrough and horizon: as given, or from the best ARX model. */
nnl_status nnl_model_search_find_timing(nnl_model_search *search, nnl_error *err);

#endif
