#include "nn/kernel/tiles.h"

size_t nnl_tiles_weights(const nnl_tiles *tiles) {
    size_t count = tiles->n_tilings * tiles->width;
    for (size_t i = 0; i < tiles->n_inputs; i++) {
        count *= tiles->n_cuts[i] + 1;
    }
    return count;
}

/* x on a scale on which knot k lies at k. */
static nnl_real place_among(const nnl_real *knots, size_t n_cuts, nnl_real x) {
    size_t k = 0;
    for (size_t i = 1; i <= n_cuts; i++) {
        k += x >= knots[i];
    }
    return (nnl_real)k + nnl_clamp((x - knots[k]) / (knots[k + 1] - knots[k]), 0, (nnl_real)0.999);
}

void nnl_tiles_find(const nnl_tiles *tiles, const nnl_real *x, uint32_t *boxes) {
    const uint32_t layers = (uint32_t)tiles->n_tilings;
    const nnl_real spacing = 1 / (nnl_real)layers;
    const nnl_real *knots = tiles->knots;
    for (uint32_t layer = 0; layer < layers; layer++) {
        boxes[layer] = layer;
    }
    for (size_t i = 0; i < tiles->n_inputs; i++) {
        const uint32_t n_cuts = (uint32_t)tiles->n_cuts[i];
        const nnl_real place = place_among(knots, n_cuts, x[i]) + (spacing - 1) / 2;
        /* Each input steps through the shifts by its own odd number, so that the layers do not
         * line up along the diagonal. */
        const uint32_t stride = layers > 1 ? (uint32_t)(2 * i + 1) % layers : 0;
        for (uint32_t layer = 0, shift = 0; layer < layers; layer++) {
            const nnl_real shifted = nnl_clamp(place + spacing * shift, 0, n_cuts);
            boxes[layer] = boxes[layer] * (n_cuts + 1) + (uint32_t)shifted;
            shift += stride - (shift + stride >= layers ? layers : 0);
        }
        knots += n_cuts + 2;
    }
    for (uint32_t layer = 0; layer < layers; layer++) {
        boxes[layer] *= (uint32_t)tiles->width;
    }
}

void nnl_tiles_read(const nnl_tiles *tiles, const nnl_real *weights, const uint32_t *boxes,
                    nnl_real *values) {
    const nnl_real share = 1 / (nnl_real)tiles->n_tilings;
    for (size_t i = 0; i < tiles->width; i++) {
        nnl_real sum = 0;
        for (size_t layer = 0; layer < tiles->n_tilings; layer++) {
            sum += weights[boxes[layer] + i];
        }
        values[i] = share * sum;
    }
}
