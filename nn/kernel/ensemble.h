/* One state-space model, or the mean of the middle half of several members' outputs, which a stray
 * one cannot move. Its state is each member's in turn, and then the past inputs, the newest first.
 */
#ifndef NNL_NN_KERNEL_ENSEMBLE_H
#define NNL_NN_KERNEL_ENSEMBLE_H

#include "nn/kernel/kalman.h"
#include "nn/kernel/recursion.h"

typedef struct {
    nnl_state_space net;
    const size_t *delays; /* it reads each input so many samples late */
    nnl_real *starts;     /* states to begin an estimate from, a row each; the mean is the first */
    size_t n_starts;
    nnl_real *spread; /* each state's variance */
    nnl_real *bounds; /* on each state's magnitude, in a free run */
    /* Noise variances, as nnl_kalman takes them: the best for a state to run freely from, and the
     * best for predicting one step ahead. */
    nnl_real *settling, *tracking;
} nnl_member;

static inline size_t nnl_member_order(const nnl_member *self) {
    return self->net.advance.n_out;
}

static inline size_t nnl_member_inputs(const nnl_member *self) {
    return self->net.advance.n_in - self->net.advance.n_out;
}

static inline size_t nnl_member_units(const nnl_member *self) {
    return self->net.advance.n_units + self->net.output.n_units;
}

typedef struct {
    const nnl_member *members; /* the best first */
    size_t count;
    size_t n_core; /* the members' states */
    size_t longest_delay;
} nnl_ensemble;

/* For a step and for the filter. */
size_t nnl_ensemble_work(const nnl_ensemble *self);

nnl_recursion_step nnl_ensemble_step;
extern const nnl_recursion nnl_ensemble_recursion;

#endif
