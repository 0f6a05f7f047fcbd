/* The sample instants of a run. */
#ifndef NNL_SIM_CLOCK_H
#define NNL_SIM_CLOCK_H

#include <stddef.h>

typedef struct {
    double period;
    size_t last; /* rows run from 0 to this */
    /* The period as a decimal fraction, so that row 3 at 0.1 is 0.3 and not 0.30000000000000004. */
    double numerator, denominator;
    double slack; /* times this close are one time */
} nnl_clock;

nnl_clock nnl_clock_new(double period, double duration);

static inline double nnl_clock_time(const nnl_clock *clock, size_t row) {
    return (double)row * clock->numerator / clock->denominator;
}

static inline double nnl_clock_end(const nnl_clock *clock) {
    return nnl_clock_time(clock, clock->last);
}

#endif
