/* Offers a plant to the controllers' designs, on the default solver. */
#ifndef NNL_SIM_NOMINAL_H
#define NNL_SIM_NOMINAL_H

#include "core/system/nominal.h"
#include "plants/plant.h"
#include "sim/clock.h"

/* Its operating point starts as zero. */
nnl_nominal nnl_nominal_new(const nnl_plant *plant, const nnl_clock *clock, nnl_arena *arena);

#endif
