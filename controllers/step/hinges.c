#include "controllers/step/hinges.h"

#include "core/attributes.h"
#include "nn/kernel/padding.h"

enum { LINE_STEPS = 20 };

#define RIDGE (sizeof(nnl_real) < 8 ? 1e-6 : 1e-10) /* of a diagonal element */

typedef struct {
    nnl_real *rows;
    nnl_real *plain, *all; /* sums of weight r r', without and with the hinges that act */
    nnl_real *d, *direction, *spare;
    nnl_real *values, *slopes; /* of each hinge, at d and along the direction */
} parts;

size_t nnl_hinged_size(const nnl_hinged *self) {
    return (self->n_hinges + 2 * self->size + 5) * self->width + 2 * self->n_hinges;
}

static inline parts parts_of(const nnl_hinged *self, nnl_real *memory) {
    parts at;
    at.rows = memory;
    at.plain = at.rows + self->n_hinges * self->width;
    at.all = at.plain + (self->size + 1) * self->width;
    at.d = at.all + (self->size + 1) * self->width;
    at.direction = at.d + self->width;
    at.spare = at.direction + self->width;
    at.values = at.spare + self->width;
    at.slopes = at.values + self->n_hinges;
    return at;
}

static inline nnl_real excess(const nnl_hinged *self, size_t hinge, nnl_real value) {
    return value - nnl_clamp(value, self->lows[hinge], self->highs[hinge]);
}

NNL_INLINE void add_square(const nnl_hinged *self, nnl_real *restrict sum,
                           const nnl_real *restrict row, nnl_real weight) {
    for (size_t i = 0; i <= self->size; i++) {
        const nnl_real factor = weight * row[i];
        for (size_t first = 0; factor != 0 && first < self->width; first += NNL_VECTOR_LENGTH) {
            NNL_SIMD
            for (size_t j = 0; j < NNL_VECTOR_LENGTH; j++) {
                sum[i * self->width + first + j] += factor * row[first + j];
            }
        }
    }
}

void nnl_hinged_clear(const nnl_hinged *self, nnl_real *memory) {
    nnl_real *plain = parts_of(self, memory).plain;
    for (size_t i = 0; i < (self->size + 1) * self->width; i++) {
        plain[i] = 0;
    }
}

NNL_CLONED void nnl_hinged_add(const nnl_hinged *self, nnl_real *memory, const nnl_real *row,
                               nnl_real weight) {
    add_square(self, parts_of(self, memory).plain, row, weight);
}

nnl_real nnl_hinged_cost(const nnl_hinged *self, nnl_real *memory) {
    nnl_real cost = parts_of(self, memory).plain[self->size * self->width + self->size];
    for (size_t h = 0; h < self->n_hinges; h++) {
        const nnl_real out = excess(self, h, memory[h * self->width + self->size]);
        cost += self->weights[h] * out * out;
    }
    return cost;
}

nnl_real nnl_hinged_excess(const nnl_hinged *self, nnl_real *memory, size_t hinge) {
    return excess(self, hinge, parts_of(self, memory).values[hinge]);
}

static inline bool acts(const nnl_hinged *self, size_t hinge, nnl_real value) {
    return value <= self->lows[hinge] || value >= self->highs[hinge];
}

/* To the minimum under the hinges that act at d, by Gaussian elimination, which a positive matrix
 * allows without pivoting. */
NNL_INLINE void find_direction(const nnl_hinged *self, const parts *at) {
    const size_t n = self->size;
    const size_t width = self->width;
    nnl_put(at->all, at->plain, (n + 1) * width);
    for (size_t h = 0; h < self->n_hinges; h++) {
        if (acts(self, h, at->values[h])) {
            nnl_put(at->spare, at->rows + h * width, width);
            at->spare[n] -= nnl_clamp(at->values[h], self->lows[h], self->highs[h]);
            add_square(self, at->all, at->spare, self->weights[h]);
        }
    }
    for (size_t i = 0; i < n; i++) {
        nnl_real *pivot = at->all + i * width;
        pivot[i] = nnl_max(pivot[i], 0) + RIDGE * at->plain[i * width + i];
        for (size_t row = i + 1; row < n; row++) {
            nnl_add_scaled(width, -pivot[row] / pivot[i], pivot, at->all + row * width);
        }
    }
    at->spare[n] = 1;
    for (size_t i = n; i-- > 0;) {
        const nnl_real *row = at->all + i * width;
        at->spare[i] = -nnl_dot(n - i, row + i + 1, at->spare + i + 1) / row[i];
        at->direction[i] = at->spare[i] - at->d[i];
    }
}

/* The cost's slope along the direction is rising and piecewise linear. Finds where it is 0. */
static nnl_real find_length(const nnl_hinged *self, const parts *at) {
    nnl_real first = 0;
    nnl_real curvature = 0;
    for (size_t i = 0; i < self->size; i++) {
        const nnl_real *row = at->plain + i * self->width;
        first += at->direction[i] * nnl_dot(self->size + 1, row, at->d);
        curvature += at->direction[i] * nnl_dot(self->size, row, at->direction);
    }
    nnl_real low = 0;
    nnl_real high = 1;
    nnl_real length = 1;
    for (size_t pass = 0; pass < LINE_STEPS; pass++) {
        nnl_real slope = first + curvature * length;
        nnl_real rise = curvature;
        for (size_t h = 0; h < self->n_hinges; h++) {
            const nnl_real out = excess(self, h, at->values[h] + length * at->slopes[h]);
            slope += self->weights[h] * at->slopes[h] * out;
            rise += out != 0 ? self->weights[h] * at->slopes[h] * at->slopes[h] : 0;
        }
        *(slope > 0 ? &high : &low) = length;
        const nnl_real next = length - slope / rise;
        if (low == high || !(fabs(next - length) > 1e-7 * length)) {
            break;
        }
        length = next > low && next < high ? next : (low + high) / 2;
    }
    return length;
}

NNL_CLONED const nnl_real *nnl_hinged_solve(const nnl_hinged *self, nnl_real *memory) {
    const parts at = parts_of(self, memory);
    const size_t n = self->size;
    for (size_t i = 0; i <= n; i++) {
        at.d[i] = i == n;
    }
    for (size_t h = 0; h < self->n_hinges; h++) {
        at.values[h] = at.rows[h * self->width + n];
    }
    bool is_settled = false;
    for (size_t pass = 0; pass < 2 * n + 10 && !is_settled; pass++) {
        find_direction(self, &at);
        is_settled = true;
        for (size_t h = 0; h < self->n_hinges; h++) {
            const nnl_real now = at.values[h];
            at.slopes[h] = nnl_dot(n, at.rows + h * self->width, at.direction);
            const nnl_real then = now + at.slopes[h];
            is_settled &= (now <= self->lows[h]) == (then <= self->lows[h]) &&
                          (now >= self->highs[h]) == (then >= self->highs[h]);
        }
        const nnl_real length = is_settled ? 1 : find_length(self, &at);
        nnl_add_scaled(n, length, at.direction, at.d);
        nnl_add_scaled(self->n_hinges, length, at.slopes, at.values);
    }
    return at.d;
}
