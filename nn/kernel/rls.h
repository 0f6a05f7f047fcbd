/* Recursive least squares for target = weights . phi. */
#ifndef NNL_NN_KERNEL_RLS_H
#define NNL_NN_KERNEL_RLS_H

#include "core/step/real.h"

typedef struct {
    size_t size;
    nnl_real start;      /* P begins as this times the identity */
    nnl_real forgetting; /* suspended while P's trace is above its first, so idle data is safe */
} nnl_rls;

/* P, followed by room to work. */
static inline size_t nnl_rls_state_size(const nnl_rls *rls) {
    return rls->size * (rls->size + 1);
}

/* Forgets how sure it was. The weights stay as they are. */
void nnl_rls_reset(const nnl_rls *rls, nnl_real *state);

/* Learns from `error`, the target less weights . phi. Returns phi . P phi before the update: how
 * much of that error the weights' own uncertainty would explain, against the noise. */
nnl_real nnl_rls_update(const nnl_rls *rls, nnl_real *state, const nnl_real *phi, nnl_real error,
                        nnl_real *weights);

/* The same update where the target is one of the `size` unknowns itself, measured with noise of
 * this variance: a Kalman filter's correction. `state` is laid out as above. */
void nnl_rls_observe(size_t size, nnl_real *state, size_t which, nnl_real variance, nnl_real error,
                     nnl_real *unknowns);

#endif
