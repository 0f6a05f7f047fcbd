/* Predictive control of a linear model that changes from sample to sample:
 *
 *     z+ = A z + B v,    minimising the sum of z'Qz + penalty v^2 over the future.
 *
 * Each sample adds one step to the horizon by Riccati's recursion, with that sample's model. So the
 * horizon is unbounded, which copes with unstable poles and zeros, at the cost of a single step. */
#ifndef NNL_CONTROLLERS_STEP_RECEDING_H
#define NNL_CONTROLLERS_STEP_RECEDING_H

#include "core/step/real.h"

enum { NNL_RECEDING_MOST_MOVES = 8 };

typedef struct {
    size_t n_states, n_moves;
    const nnl_real *cost;    /* Q */
    const nnl_real *penalty; /* for each move; above 0 */
} nnl_receding;

/* The cost to go, followed by room to work. */
static inline size_t nnl_receding_size(const nnl_receding *self) {
    const size_t width = self->n_states + self->n_moves;
    return self->n_states * (self->n_states + width) + width * width;
}

/* A horizon of one sample. */
void nnl_receding_reset(const nnl_receding *self, nnl_real *memory);

/* Lengthens the horizon by a sample. `model` is [A B], row by row. Returns the trace of the cost
 * to go, which is not finite if a reset is needed. */
nnl_real nnl_receding_extend(const nnl_receding *self, nnl_real *memory, const nnl_real *model);

/* After that: the best moves within their bounds, given the next state without a move. */
void nnl_receding_moves(const nnl_receding *self, const nnl_real *memory, const nnl_real *unmoved,
                        const nnl_real *low, const nnl_real *high, nnl_real *moves);

#endif
