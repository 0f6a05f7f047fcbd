/* Finding where a plant can rest. */
#ifndef NNL_CORE_SYSTEM_EQUILIBRIUM_H
#define NNL_CORE_SYSTEM_EQUILIBRIUM_H

#include "core/system/nominal.h"

/* `fixed` has a value, or NaN if it is free, for each signal and then each input. `point` holds a
 * guess, and receives the equilibrium if the result is true. One whose inputs lie within
 * `input_ranges`, which may be nullptr, is preferred. */
bool nnl_equilibrium_find(const nnl_nominal *plant, const double *fixed,
                          const nnl_range *input_ranges, nnl_point point, nnl_arena *arena);

bool nnl_is_equilibrium(const nnl_nominal *plant, nnl_point point, nnl_arena *arena);

#endif
