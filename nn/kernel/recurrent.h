/* A recurrent network, one step at a time: a layer of hidden units h, and linear outputs y.
 *
 * `values` is its whole state, and starts at zero. It holds, in this order:
 *     the past:     ...y(k-2), y(k-1);  h(k-1);  ...x(k-2), x(k-1);  any of which may be absent
 *     the present:  x(k), h(k), y(k)
 *     a flag that is set once it has taken a step
 * Each layer reads a run of the values just before it, and its weights lie as in nn/kernel/mlp.h.
 * They are followed by the diagonal, if any, and by the past of the first step. */
#ifndef NNL_NN_KERNEL_RECURRENT_H
#define NNL_NN_KERNEL_RECURRENT_H

#include "nn/kernel/mlp.h"

typedef struct {
    nnl_layer hidden, output;
    size_t n_inputs, n_past, n_values;
    /* For each value of the past, the later one that held it in the step before. */
    const size_t *sources;
    size_t n_diagonal; /* hidden units that read only their own past, which comes first; or 0 */
    size_t first_diagonal, first_initial; /* among the weights */
} nnl_recurrent;

/* Returns the outputs, within `values`. */
const nnl_real *nnl_recurrent_step(const nnl_recurrent *net, const nnl_real *weights,
                                   const nnl_real *x, nnl_real *values);

static inline bool nnl_recurrent_has_started(const nnl_recurrent *net, const nnl_real *values) {
    return values[net->n_values - 1] != 0;
}

/* As an nnl_forward, whose work is the values. */
void nnl_recurrent_evaluate(const void *shape, const nnl_real *weights, const nnl_real *x,
                            nnl_real *work, nnl_real *y);

#endif
