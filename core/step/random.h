/* SplitMix64 (Steele, Lea and Flood 2014): a generator with one word of state. */
#ifndef NNL_CORE_STEP_RANDOM_H
#define NNL_CORE_STEP_RANDOM_H

#include "core/step/real.h"
#include <stdint.h>

typedef struct {
    uint64_t state;
} nnl_rng;

static inline uint64_t nnl_rng_next(nnl_rng *rng) {
    uint64_t z = rng->state += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
}

/* An independent stream for each `label`; the parent does not move. */
static inline nnl_rng nnl_rng_branch(nnl_rng parent, uint64_t label) {
    nnl_rng mixed = {nnl_rng_next(&parent) ^ label};
    return (nnl_rng){nnl_rng_next(&mixed)};
}

static inline nnl_rng nnl_rng_branch_by_text(nnl_rng rng, const char *text) {
    for (; *text; text++) {
        rng = nnl_rng_branch(rng, (unsigned char)*text);
    }
    return rng;
}

/* Uniform in [low, high). */
static inline nnl_real nnl_rng_uniform(nnl_rng *rng, nnl_real low, nnl_real high) {
    return low + (high - low) * ((nnl_real)(nnl_rng_next(rng) >> 11U) * 0x1p-53);
}

/* The numbers below `count` in random order, or without a generator, in their own. */
static inline void nnl_permutation(uint32_t *order, size_t count, nnl_rng *rng) {
    for (size_t i = 0; i < count; i++) {
        const size_t other = rng ? (size_t)((nnl_rng_next(rng) >> 32U) * (i + 1) >> 32U) : i;
        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
}

#endif
