/* Boxes over a space of inputs, in one layer or in several that are shifted against each other
 * (Albus's CMAC). A point lies in one box of each layer, and each box holds `width` weights. */
#ifndef NNL_NN_KERNEL_TILES_H
#define NNL_NN_KERNEL_TILES_H

#include "core/step/real.h"
#include <stdint.h>

enum { NNL_MOST_TILINGS = 32 };

typedef struct {
    size_t n_inputs, n_tilings, width;
    const size_t *n_cuts; /* for each input */
    /* For each input in turn, rising: a lower end, its cuts and an upper end. One layer is cut at
     * the cuts; several are spread about them, up to half way to the next knot. */
    const nnl_real *knots;
} nnl_tiles;

size_t nnl_tiles_weights(const nnl_tiles *tiles);

/* For each layer, the first weight of the box that holds x. */
void nnl_tiles_find(const nnl_tiles *tiles, const nnl_real *x, uint32_t *boxes);

/* The mean over those boxes of each of their weights. */
void nnl_tiles_read(const nnl_tiles *tiles, const nnl_real *weights, const uint32_t *boxes,
                    nnl_real *values);

/* Moves value `index` at those boxes by `change`. */
static inline void nnl_tiles_add(const nnl_tiles *tiles, nnl_real *weights, const uint32_t *boxes,
                                 size_t index, nnl_real change) {
    for (size_t layer = 0; layer < tiles->n_tilings; layer++) {
        weights[boxes[layer] + index] += change;
    }
}

#endif
