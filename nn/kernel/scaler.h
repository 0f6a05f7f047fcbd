/* Between the data's units and a network's:  scaled = mixing ((x - centre) / spread). */
#ifndef NNL_NN_KERNEL_SCALER_H
#define NNL_NN_KERNEL_SCALER_H

#include "core/step/real.h"

typedef struct {
    size_t count;
    const nnl_real *centres, *spreads;
    const nnl_real *mixing; /* count by count, or NULL */
} nnl_scaler;

/* `scaled` must not be `x`. */
static inline void nnl_scaler_apply(const nnl_scaler *self, const nnl_real *x, nnl_real *scaled) {
    const size_t n = self->count;
    for (size_t i = 0; i < n; i++) {
        scaled[i] = self->mixing ? 0 : (x[i] - self->centres[i]) / self->spreads[i];
    }
    for (size_t j = 0; self->mixing && j < n; j++) {
        const nnl_real standard = (x[j] - self->centres[j]) / self->spreads[j];
        for (size_t i = 0; i < n; i++) {
            scaled[i] += self->mixing[i * n + j] * standard;
        }
    }
}

/* In place, and after any mixing is undone. */
static inline void nnl_scaler_undo(const nnl_scaler *self, nnl_real *values) {
    for (size_t i = 0; i < self->count; i++) {
        values[i] = self->centres[i] + self->spreads[i] * values[i];
    }
}

#endif
