/* Runs advance side by side in lanes. A quantity with n rows is stored as value[row * width +
 * lane], where the width is 1 or NNL_LANES. */
#ifndef NNL_CORE_LANES_H
#define NNL_CORE_LANES_H

#include "core/attributes.h"
#include "core/step/real.h"
#include <stdint.h>
#include <string.h>

enum { NNL_LANES = 32 };

/* Calls an NNL_INLINE kernel with its width as a constant: once as scalar code, once as vectors. */
#define NNL_AT_WIDTH(width, kernel, ...) \
    ((width) == 1 ? kernel(1, __VA_ARGS__) : kernel(NNL_LANES, __VA_ARGS__))

/* The head of a loop over lanes that do not touch each other. */
#define NNL_EACH_LANE(lane, width) NNL_SIMD for (size_t lane = 0; lane < (width); lane++)

NNL_INLINE void nnl_lanes_copy(size_t width, size_t rows, const double *from, double *to) {
    for (size_t row = 0; row < rows; row++) {
        NNL_EACH_LANE (lane, width) {
            to[row * width + lane] = from[row * width + lane];
        }
    }
}

NNL_INLINE void nnl_lanes_fill(size_t width, double value, double *row) {
    NNL_EACH_LANE (lane, width) {
        row[lane] = value;
    }
}

/* Whether any lane of a row of flags is not zero. Unlike a sum, an OR of bits may be taken in any
 * order, so it vectorises as it stands. */
NNL_INLINE bool nnl_lanes_any(size_t width, const double *flags) {
    uint64_t any = 0;
    for (size_t lane = 0; lane < width; lane++) {
        uint64_t bits = 0;
        memcpy(&bits, &flags[lane], sizeof bits);
        any |= bits;
    }
    return any << 1U != 0; /* without the sign, which -0 has */
}

static inline void nnl_lane_get(size_t width, size_t lane, size_t rows, const double *block,
                                double *values) {
    for (size_t row = 0; row < rows; row++) {
        values[row] = block[row * width + lane];
    }
}

static inline void nnl_lane_set(size_t width, size_t lane, size_t rows, const double *values,
                                double *block) {
    for (size_t row = 0; row < rows; row++) {
        block[row * width + lane] = values[row];
    }
}

#endif
