/* The colour of a fit's errors, and what it does to the fit's uncertainty.
 *
 * Each output's errors get an autoregression, e(k) = a1 e(k-1) + ... + w(k). Then J'e is the sum of
 * F(k)' w(k), where F is J filtered backwards in time, and its covariance is the sum of F' S F,
 * with S that of the white w. */
#ifndef NNL_SIM_IDENTIFY_GREY_BOX_COLOUR_H
#define NNL_SIM_IDENTIFY_GREY_BOX_COLOUR_H

#include "core/config/value.h"

typedef struct {
    nnl_vector *filters;    /* a1, a2, ... for each output */
    nnl_matrix innovations; /* S */
} nnl_colour;

/* The first `n_outputs` columns of `errors` hold them, in runs of these `lengths`. */
nnl_colour nnl_colour_fit(nnl_matrix errors, size_t n_outputs, const size_t *lengths, size_t n_runs,
                          nnl_arena *arena);

/* Adds one run's covariance of J'e to `sum`. `slopes` has a row for each sample and output, and is
 * overwritten. Its first half is zero: the time before the run, whose noise reaches into it. */
void nnl_colour_add(const nnl_colour *self, nnl_matrix slopes, nnl_matrix sum);

#endif
