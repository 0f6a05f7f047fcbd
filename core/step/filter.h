/* A sampled linear filter of one input and one output:  x+ = A x + b u,  y = c x + d u. */
#ifndef NNL_CORE_STEP_FILTER_H
#define NNL_CORE_STEP_FILTER_H

#include "core/step/real.h"

enum { NNL_FILTER_MOST_ORDER = 16 };

typedef struct {
    size_t order;
    const nnl_real *a, *b, *c;
    nnl_real d;
    nnl_real gain;        /* at rest */
    const nnl_real *rest; /* the state at rest with an output of 1 */
} nnl_filter;

static inline void nnl_filter_rest(const nnl_filter *filter, nnl_real output, nnl_real *state) {
    for (size_t i = 0; i < filter->order; i++) {
        state[i] = filter->rest[i] * output;
    }
}

static inline nnl_real nnl_filter_output(const nnl_filter *filter, const nnl_real *state,
                                         nnl_real input) {
    return nnl_dot(filter->order, filter->c, state) + filter->d * input;
}

static inline void nnl_filter_advance(const nnl_filter *filter, nnl_real *state, nnl_real input) {
    nnl_real next[NNL_FILTER_MOST_ORDER];
    const size_t n = filter->order;
    for (size_t i = 0; i < n; i++) {
        next[i] = nnl_dot(n, filter->a + i * n, state) + filter->b[i] * input;
    }
    for (size_t i = 0; i < n; i++) {
        state[i] = next[i];
    }
}

/* One sample as a reference model, whose last output was `last`. An angle goes the short way. */
static inline nnl_real nnl_filter_follow(const nnl_filter *filter, nnl_real *state, nnl_real last,
                                         nnl_real reference, bool is_angle) {
    const nnl_real input = is_angle ? last + nnl_wrap(reference - last) : reference;
    const nnl_real output = nnl_filter_output(filter, state, input);
    nnl_filter_advance(filter, state, input);
    return output;
}

#endif
