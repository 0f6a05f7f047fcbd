/* Where a dynamic model's outputs come to rest under constant inputs. */
#ifndef NNL_SIM_IDENTIFY_STEADY_H
#define NNL_SIM_IDENTIFY_STEADY_H

#include "nn/dynamic/dynamic.h"

/* In scaled units, from the state after the first record's warm-up. An output that still moves
 * after `most_steps`, as an integrator's or a limit cycle's does, is NaN. */
double *nnl_steady_outputs(const nnl_dynamic *model, const nnl_dataset *records, const double *u,
                           size_t most_steps, nnl_arena *arena);

#endif
