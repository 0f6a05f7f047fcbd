/* One state-space model of an ensemble, with all that it takes to estimate its state. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_MEMBER_H
#define NNL_NN_DYNAMIC_STATE_SPACE_MEMBER_H

#include "nn/data/dataset.h"
#include "nn/kernel/ensemble.h"

#define NNL_NO_BOUND 1e300

size_t nnl_member_longest_delay(const nnl_member *self);

/* Rows of a record. Inputs from before row `known` count as those of that row. */
typedef struct {
    const nnl_dataset *records;
    size_t known, first, count;
} nnl_window;

static inline double nnl_delayed(const double *input, size_t known, size_t row, size_t delay) {
    return input[row >= known + delay ? row - delay : known];
}

size_t nnl_member_work_size(const nnl_member *self);

typedef struct {
    double *x;     /* the state after the window */
    double *gains; /* optional: the filter's gain at each row */
    /* Optional: `share` times each row's expected outputs is added to expected[output][row]. */
    double *const *expected;
    double share;
} nnl_filtered;

/* Filters from `start`, which may be result.x. Returns -2 log likelihood. */
double nnl_member_filter(const nnl_member *self, const double *noise, nnl_window window,
                         const double *start, nnl_filtered result, double *work);

/* Filters from each of its starts, and keeps the likeliest, which it returns. */
const double *nnl_member_estimate(const nnl_member *self, nnl_window window, double *x,
                                  double *work);

/* The sum of squared errors of a free run from `x`, which moves on. */
double nnl_member_run(const nnl_member *self, nnl_window window, double *x, double *work);

#endif
