/* Chooses the tuning by trying the whole adaptive loop on the nominal plant. The trial is made up
 * from the reference's range and the rig; it knows nothing of the scenario's events. */
#ifndef NNL_CONTROLLERS_NN_STR_REHEARSAL_H
#define NNL_CONTROLLERS_NN_STR_REHEARSAL_H

#include "controllers/nn_str/build.h"

/* `response` is in samples, or NaN to choose it too. False if no tuning holds the plant. */
bool nnl_str_rehearse(const nnl_design *task, const nnl_str_survey *survey, double response,
                      nnl_str_tuning *best);

#endif
