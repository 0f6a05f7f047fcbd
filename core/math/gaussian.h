/* GSL's normal distribution on nnloop's random streams. */
#ifndef NNL_CORE_MATH_GAUSSIAN_H
#define NNL_CORE_MATH_GAUSSIAN_H

#include "core/step/random.h"

double nnl_rng_gaussian(nnl_rng *rng, double deviation);

#endif
