/* Values that go in once a sample and come out in the same order, some time later. */
#ifndef NNL_SIM_LOOP_DELAY_LINE_H
#define NNL_SIM_LOOP_DELAY_LINE_H

#include "core/arena.h"
#include "sim/clock.h"
#include <math.h>

typedef struct {
    double delay;
    double *ring;
    size_t size;
    size_t n_in, n_out;
} nnl_delay_line;

static inline nnl_delay_line nnl_delay_line_new(double delay, const nnl_clock *clock,
                                                nnl_arena *arena) {
    const size_t size = (size_t)fmin(delay / clock->period, (double)clock->last) + 3;
    return (nnl_delay_line){.delay = delay, .ring = NNL_NEW(arena, double, size), .size = size};
}

static inline void nnl_delay_line_push(nnl_delay_line *line, double value) {
    line->ring[line->n_in++ % line->size] = value;
}

static inline double nnl_delay_line_pop(nnl_delay_line *line) {
    return line->ring[line->n_out++ % line->size];
}

#endif
