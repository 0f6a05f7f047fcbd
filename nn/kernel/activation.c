#include "nn/kernel/activation.h"

#include "core/attributes.h"

enum { GROUP = 8 }; /* a whole vector, so that no unit is left to the scalar functions */

#define EACH(value)                      \
    NNL_SIMD                             \
    for (size_t j = 0; j < GROUP; j++) { \
        const nnl_real sum = group[j];   \
        group[j] = value;                \
    }                                    \
    break

NNL_INLINE void activate_group(nnl_activation kind, nnl_real *group) {
    switch (kind) {
    case NNL_TANH:
        EACH(tanh(sum));
    case NNL_LOGISTIC:
        EACH((1 + tanh(sum / 2)) / 2);
    case NNL_RELU:
        EACH(nnl_max(0, sum));
    case NNL_SATURATING:
        EACH(nnl_clamp(sum, -1, 1));
    case NNL_THRESHOLD:
        EACH(sum >= 0 ? 1 : 0);
    case NNL_GAUSSIAN:
        EACH(exp(nnl_max(-700, -sum * sum)));
    case NNL_SOFTMAX:
        EACH(exp(nnl_max(-700, sum)));
    default:
        break;
    }
}

NNL_INLINE void activate_each(nnl_activation kind, size_t count, nnl_real *values) {
    size_t first = 0;
    for (; first + GROUP <= count; first += GROUP) {
        activate_group(kind, values + first);
    }
    if (first < count) {
        nnl_real rest[GROUP];
        NNL_SIMD
        for (size_t j = 0; j < GROUP; j++) {
            rest[j] = first + j < count ? values[first + j] : 0;
        }
        activate_group(kind, rest);
        NNL_SIMD
        for (size_t j = 0; j < GROUP; j++) {
            if (first + j < count) {
                values[first + j] = rest[j];
            }
        }
    }
}

NNL_CLONED void nnl_activate(nnl_activation kind, size_t count, nnl_real *values) {
    if (kind == NNL_LINEAR) {
        return;
    }
    if (kind != NNL_SOFTMAX) {
        activate_each(kind, count, values);
        return;
    }
    nnl_real largest = -INFINITY;
    nnl_real total = 0;
    for (size_t j = 0; j < count; j++) {
        largest = nnl_max(largest, values[j]);
    }
    for (size_t j = 0; j < count; j++) {
        values[j] -= largest;
    }
    activate_each(NNL_SOFTMAX, count, values);
    for (size_t j = 0; j < count; j++) {
        total += values[j];
    }
    for (size_t j = 0; j < count; j++) {
        values[j] /= total;
    }
}
