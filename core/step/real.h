/* The number type and mathematics of the step parts: the code that runs once a sample, in the
 * simulator and on a target alike. It is C99 over libm, with no heap, I/O or globals. */
#ifndef NNL_CORE_STEP_REAL_H
#define NNL_CORE_STEP_REAL_H

#include "core/step/target.h"
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define NNL_PI 3.14159265358979323846

/* The build defines NNL_VECTORS where the compiler and the C library can vectorise. */
#ifdef NNL_VECTORS
#include "core/vectors.h"
#else
#define NNL_CLONED
#define NNL_SIMD
#define NNL_SIMD_SUM(total)
#define NNL_INDEPENDENT
#define NNL_UNROLLED
#endif

static inline nnl_real nnl_min(nnl_real a, nnl_real b) {
    return a < b ? a : b;
}

static inline nnl_real nnl_max(nnl_real a, nnl_real b) {
    return a > b ? a : b;
}

static inline size_t nnl_smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t nnl_larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* A NaN stays a NaN. */
static inline nnl_real nnl_clamp(nnl_real x, nnl_real low, nnl_real high) {
    return nnl_min(high, nnl_max(low, x));
}

static inline nnl_real nnl_sign(nnl_real x) {
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

/* The same angle within [-pi, pi]. */
static inline nnl_real nnl_wrap(nnl_real angle) {
    return angle - 2 * NNL_PI * rint(angle / (2 * NNL_PI));
}

/* a - b, the short way round for angles. */
static inline nnl_real nnl_difference(nnl_real a, nnl_real b, bool is_angle) {
    return is_angle ? nnl_wrap(a - b) : a - b;
}

static inline nnl_real nnl_dot(size_t n, const nnl_real *a, const nnl_real *b) {
    nnl_real sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* Returns the end of what it wrote. */
static inline nnl_real *nnl_put(nnl_real *to, const nnl_real *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = from[i];
    }
    return to + count;
}

/* Makes `row` the first of `rows` rows, and drops the last. */
static inline void nnl_shift_in(nnl_real *past, size_t rows, const nnl_real *row, size_t width) {
    for (size_t i = rows * width; i-- > 0;) {
        past[i] = i < width ? row[i] : past[i - width];
    }
}

/* The two arrays must not overlap. */
static inline void nnl_add_scaled(size_t n, nnl_real factor, const nnl_real *from, nnl_real *to) {
    NNL_SIMD
    for (size_t i = 0; i < n; i++) {
        to[i] += factor * from[i];
    }
}

static inline bool nnl_all_finite(size_t n, const nnl_real *x) {
    for (size_t i = 0; i < n; i++) {
        if (!isfinite(x[i])) {
            return false;
        }
    }
    return true;
}

#endif
