/* A controller, or none, with a known signal added to its command. */
#ifndef NNL_SIM_IDENTIFY_EXCITED_H
#define NNL_SIM_IDENTIFY_EXCITED_H

#include "controllers/controller.h"

/* `signal` has a row for each input and a column for each sample. `inner` may be nullptr. The
 * result serves one run at a time. */
nnl_controller nnl_excited_controller(const nnl_controller *inner, nnl_matrix signal,
                                      double sample_time, nnl_arena *arena);

#endif
