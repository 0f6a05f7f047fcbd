/* A linear difference equation, which a static network N may correct:
 *
 *     ARX       y(k) = L phi
 *     NARX      y(k) = L phi + S N(V phi)
 *     NARMA-L2  y(k) = L phi + S N_f(V phi) + S N_g(V phi) u(k-nk)  =  f + g u(k-nk)
 *
 * In NARMA-L2, V does not read u(k-nk). N_f is the network's first outputs, and N_g the rest, a row
 * of inputs for each output. */
#ifndef NNL_NN_KERNEL_NARX_H
#define NNL_NN_KERNEL_NARX_H

#include "nn/kernel/forward.h"
#include "nn/kernel/lags.h"
#include "nn/kernel/recursion.h"

typedef struct {
    nnl_lags lags;
    const nnl_real *linear; /* L: a row for each output */
    size_t n_seen;          /* the network's inputs; 0 without one */
    const nnl_real *view;   /* V: a row for each of those */
    const nnl_real *scales; /* S: one for each of the network's outputs */
    bool is_affine;         /* NARMA-L2 */
    nnl_trained network;
} nnl_narx;

/* Where N_g's entry lies among the network's outputs. */
static inline size_t nnl_narx_gain_index(const nnl_lags *lags, size_t output, size_t input) {
    return lags->n_outputs + output * lags->n_inputs + input;
}

/* The network's inputs. */
void nnl_narx_look(const nnl_narx *narx, const nnl_real *phi, nnl_real *seen);

/* `answer` is the network's outputs. */
void nnl_narx_outputs(const nnl_narx *narx, const nnl_real *phi, const nnl_real *answer,
                      nnl_real *y);

/* NARMA-L2's f and g; g has a row of inputs for each output. Neither depends on u(k-nk). */
void nnl_narx_split(const nnl_narx *narx, const nnl_real *phi, const nnl_real *answer, nnl_real *f,
                    nnl_real *g);

/* How many outputs its network has. */
static inline size_t nnl_narx_answers(const nnl_narx *narx) {
    return narx->lags.n_outputs * (narx->is_affine ? 1 + narx->lags.n_inputs : 1);
}

/* Its work is phi, the network's inputs and outputs, and the network's own. */
nnl_recursion_step nnl_narx_step;
extern const nnl_recursion nnl_narx_recursion;

#endif
