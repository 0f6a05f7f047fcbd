/* What a target chooses. An export has its own version of this file, and copies all the others. */
#ifndef NNL_CORE_STEP_TARGET_H
#define NNL_CORE_STEP_TARGET_H

#include <stdint.h>

typedef double nnl_real;

/* A count, flag or tag in a law's memory. It is as wide as nnl_real, so that every place in that
 * memory is the same number of reals on any target. */
typedef uint64_t nnl_whole;

#endif
