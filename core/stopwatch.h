/* The time that work takes. No result may depend on it. */
#ifndef NNL_CORE_STOPWATCH_H
#define NNL_CORE_STOPWATCH_H

#include <time.h>

static inline double nnl_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#endif
