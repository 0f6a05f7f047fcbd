/* A neural state-space model:  y = output(x [, u]),  x+ = advance(x, u).
 *
 * Each of the two maps is  readout (z, 1, tanh(V' (z, 1))),  which is linear without units. Its
 * weights are the readout, with a row for each result, and then V, with a row of units for each of
 * (z, 1). */
#ifndef NNL_NN_KERNEL_STATE_SPACE_H
#define NNL_NN_KERNEL_STATE_SPACE_H

#include "core/step/real.h"
#include "nn/kernel/padding.h"

typedef struct {
    size_t n_in, n_units, n_out;
} nnl_map;

/* The length of a readout's row. */
static inline size_t nnl_map_values(nnl_map map) {
    return map.n_in + 1 + map.n_units;
}

static inline size_t nnl_map_readout_size(nnl_map map) {
    return map.n_out * nnl_map_values(map);
}

static inline size_t nnl_map_size(nnl_map map) {
    return nnl_map_readout_size(map) + (map.n_in + 1) * map.n_units;
}

typedef struct {
    nnl_map advance, output; /* the output reads the states alone, unless there is feedthrough */
    const nnl_real *weights; /* those of `advance` first */
} nnl_state_space;

static inline size_t nnl_state_space_size(const nnl_state_space *self) {
    return nnl_map_size(self->advance) + nnl_map_size(self->output);
}

static inline size_t nnl_state_space_work_size(const nnl_state_space *self) {
    return self->advance.n_in + 2 * nnl_padded(self->advance.n_units + self->output.n_units);
}

/* `slopes` may be NULL, or takes a row for each result, with a column for each of the map's inputs.
 * `next` may be `x`. */
void nnl_state_space_advance(const nnl_state_space *self, const nnl_real *x, const nnl_real *u,
                             nnl_real *next, nnl_real *slopes, nnl_real *work);
void nnl_state_space_output(const nnl_state_space *self, const nnl_real *x, const nnl_real *u,
                            nnl_real *y, nnl_real *slopes, nnl_real *work);

#endif
