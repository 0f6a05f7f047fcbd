#include "nn/kernel/rls.h"

void nnl_rls_reset(const nnl_rls *rls, nnl_real *state) {
    for (size_t i = 0; i < rls->size; i++) {
        for (size_t j = 0; j < rls->size; j++) {
            state[i * rls->size + j] = i == j ? rls->start : 0;
        }
    }
}

/* With g = P phi and s = lambda + phi . g:  weights += g error / s,  P = (P - g g'/s) / lambda. */
NNL_CLONED nnl_real nnl_rls_update(const nnl_rls *rls, nnl_real *state, const nnl_real *phi,
                                   nnl_real error, nnl_real *weights) {
    const size_t n = rls->size;
    nnl_real *gain = state + n * n;
    nnl_real trace = 0;
    for (size_t i = 0; i < n; i++) {
        nnl_real sum = 0;
        NNL_SIMD_SUM(sum)
        for (size_t j = 0; j < n; j++) {
            sum += state[i * n + j] * phi[j];
        }
        gain[i] = sum;
        trace += state[i * n + i];
    }
    const nnl_real doubt = nnl_max(0, nnl_dot(n, phi, gain));
    const nnl_real forgetting = trace < rls->start * (nnl_real)n ? rls->forgetting : 1;
    const nnl_real root = 1 / sqrt(forgetting + doubt);
    for (size_t i = 0; i < n; i++) {
        gain[i] *= root; /* g g' from equal factors keeps P symmetric to the bit */
        weights[i] += gain[i] * root * error;
    }
    const nnl_real growth = 1 / forgetting;
    for (size_t i = 0; i < n; i++) {
        NNL_SIMD
        for (size_t j = 0; j < n; j++) {
            state[i * n + j] = (state[i * n + j] - gain[i] * gain[j]) * growth;
        }
    }
    return doubt;
}

NNL_CLONED void nnl_rls_observe(size_t size, nnl_real *state, size_t which, nnl_real variance,
                                nnl_real error, nnl_real *unknowns) {
    nnl_real *gain = state + size * size;
    const nnl_real *row = state + which * size;
    const nnl_real root = 1 / sqrt(variance + nnl_max(0, row[which]));
    NNL_SIMD
    for (size_t i = 0; i < size; i++) {
        gain[i] = row[i] * root;
        unknowns[i] += gain[i] * root * error;
    }
    for (size_t i = 0; i < size; i++) {
        const nnl_real factor = gain[i];
        NNL_SIMD
        for (size_t j = 0; j < size; j++) {
            state[i * size + j] -= factor * gain[j];
        }
    }
}
