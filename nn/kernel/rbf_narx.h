/* A NARX model that is linear in its weights: an ARX part, bent by Gaussian units.
 *
 * An output's last na values are kept as backward differences, D_0 = y, D_1 = y - y(k-1) and so on,
 * which stay apart however fast the sampling is. The model gives the next D_na:
 *
 *     D_na = w_0 + a . D + b . u + h(y) . (w_level + w_gain v + w_damping D_1) + w_drive . g(v)
 *
 * D holds all outputs' differences, output by output; u holds nb samples of all inputs, the newest
 * first. h and g are Gaussians, and the drive v is a fixed mix of u. Signals span about +-1. */
#ifndef NNL_NN_KERNEL_RBF_NARX_H
#define NNL_NN_KERNEL_RBF_NARX_H

#include "core/step/real.h"

enum { NNL_NARX_LEVEL_UNITS = 7, NNL_NARX_DRIVE_UNITS = 7 };

typedef struct {
    size_t n_outputs, n_inputs, na, nb;
    size_t n_states, n_taps; /* the sizes of D and u */
    /* Where each group starts among one output's weights; w_0 comes first. */
    size_t a, b, gain, drive, level, damping, n_weights;
    const nnl_real *mix; /* n_taps for each output */
} nnl_rbf_narx;

nnl_rbf_narx nnl_rbf_narx_shape(size_t n_outputs, size_t n_inputs, size_t na, size_t nb);

/* One output's next D_na, from that output's weights. `features` receives its slopes in those
 * weights, and `slopes`, unless NULL, its slopes in D and then u. */
nnl_real nnl_rbf_narx_evaluate(const nnl_rbf_narx *net, size_t output, const nnl_real *weights,
                               const nnl_real *differences, const nnl_real *taps,
                               nnl_real *features, nnl_real *slopes);

/* Moves one output's differences on by a sample, given the new D_na. */
static inline void nnl_differences_advance(size_t na, nnl_real *differences, nnl_real highest) {
    for (size_t j = na; j-- > 0;) {
        highest = differences[j] += highest;
    }
}

#endif
