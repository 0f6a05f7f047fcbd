#include "nn/kernel/lags.h"

#include <string.h>

size_t nnl_lags_newest(const nnl_lags *lags, size_t input) {
    size_t index = lags->na * lags->n_outputs;
    for (size_t j = 0; j < input; j++) {
        index += lags->nb[j];
    }
    return index;
}

void nnl_lags_gather(const nnl_lags *lags, const nnl_real *x, const nnl_real *u, nnl_real *phi) {
    for (size_t i = 0; i < lags->na * lags->n_outputs; i++) {
        *phi++ = *x++;
    }
    for (size_t j = 0; j < lags->n_inputs; j++) {
        const size_t kept = nnl_lags_kept(lags, j);
        for (size_t lag = lags->nk[j]; lag <= kept; lag++) {
            *phi++ = lag > 0 ? x[lag - 1] : u[j];
        }
        x += kept;
    }
    *phi = 1;
}

static void push(const nnl_real *newest, size_t width, const nnl_real *past, size_t size,
                 nnl_real *next) {
    if (size > 0) {
        memmove(next + width, past, (size - width) * sizeof *next);
        for (size_t i = 0; i < width; i++) {
            next[i] = newest[i];
        }
    }
}

void nnl_lags_shift(const nnl_lags *lags, const nnl_real *x, const nnl_real *u, const nnl_real *y,
                    nnl_real *next) {
    size_t first = lags->na * lags->n_outputs;
    push(y, lags->n_outputs, x, first, next);
    for (size_t j = 0; j < lags->n_inputs; j++) {
        push(u + j, 1, x + first, nnl_lags_kept(lags, j), next + first);
        first += nnl_lags_kept(lags, j);
    }
}
