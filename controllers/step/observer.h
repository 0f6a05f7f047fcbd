/* Another law, with estimates in place of the signals that no sensor measures. In deviations from
 * the operating point, and with u the input after the dead time:
 *
 *     x += L (y - C x - D u_last),    estimates = E x + F u_last,    x+ = A x + B u
 *
 * The last states are constant loads, so the estimates agree with the measurements at rest even
 * where the linear model is wrong. The other law's memory comes first. */
#ifndef NNL_CONTROLLERS_STEP_OBSERVER_H
#define NNL_CONTROLLERS_STEP_OBSERVER_H

#include "controllers/step/law.h"

typedef struct {
    const nnl_law *law;
    const void *constants;
    size_t n_reads, n_signals; /* that law's */
    /* For each of its reads, a measurement's slot, or n_measured plus an estimate's index. */
    const size_t *sources;

    size_t n_states, n_inputs, n_measured, n_estimates;
    size_t n_shown;                    /* the first estimates are signals of its own */
    const nnl_real *advance;           /* [A B] */
    const nnl_real *outputs;           /* [C D], and below it [E F] */
    const nnl_real *gain, *first_gain; /* L, and the same for the first sample */
    const nnl_real *centres;           /* of the measurements, the estimates and the inputs */
    const size_t *delays;              /* of each input, in samples */
    size_t longest_delay;
    size_t memory_at; /* in bytes */
} nnl_observer_law;

size_t nnl_observer_reals(const nnl_observer_law *self);

extern const nnl_law nnl_observed_law;

#endif
