#include "nn/kernel/fuzzy.h"

NNL_CLONED void nnl_fuzzy_grade(nnl_fuzzy_shape shape, const nnl_real *own, size_t stride,
                                size_t count, nnl_real *values) {
    NNL_SIMD
    for (size_t i = 0; i < count; i++) {
        const nnl_real z =
            (values[i] - own[i * stride + NNL_FUZZY_CENTRE]) / own[i * stride + NNL_FUZZY_WIDTH];
        values[i] = -nnl_min((nnl_real)1e30, z * z) / 2;
    }
    if (shape == NNL_FUZZY_BELL) {
        NNL_SIMD
        for (size_t i = 0; i < count; i++) {
            /* t = ln |z|^(2b) */
            const nnl_real t =
                own[i * stride + NNL_FUZZY_STEEPNESS] * log((nnl_real)1e-30 - 2 * values[i]);
            values[i] = -nnl_max(0, t) - log(1 + exp(-nnl_min(80, fabs(t))));
        }
    }
}

nnl_real nnl_fuzzy_consequent(const nnl_fuzzy *net, const nnl_real *weights, size_t output,
                              size_t rule, const nnl_real *x) {
    const nnl_real *own = weights + (output * net->n_rules + rule) * (net->n_inputs + 1);
    return nnl_dot(net->n_inputs, own, x) + own[net->n_inputs];
}

void nnl_fuzzy_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                       nnl_real *work, nnl_real *y) {
    const nnl_fuzzy *net = shape;
    nnl_real *grades = work + net->n_rules;
    for (size_t i = 0; i < net->n_inputs; i++) {
        for (size_t k = net->firsts[i]; k < net->firsts[i + 1]; k++) {
            grades[k] = x[i];
        }
    }
    nnl_fuzzy_grade(net->shape, weights + nnl_fuzzy_membership(net, 0), nnl_fuzzy_stride(net),
                    net->firsts[net->n_inputs], grades);
    nnl_real strongest = -INFINITY;
    for (size_t rule = 0; rule < net->n_rules; rule++) {
        work[rule] = 0;
        for (size_t i = 0; i < net->n_inputs; i++) {
            work[rule] += grades[net->premises[rule * net->n_inputs + i]];
        }
        strongest = nnl_max(strongest, work[rule]);
    }
    nnl_real total = 0;
    for (size_t rule = 0; rule < net->n_rules; rule++) {
        work[rule] = exp(nnl_max(-80, work[rule] - strongest));
        total += work[rule];
    }
    for (size_t rule = 0; rule < net->n_rules; rule++) {
        work[rule] /= total;
    }
    for (size_t i = 0; i < net->n_outputs; i++) {
        y[i] = 0;
        for (size_t rule = 0; rule < net->n_rules; rule++) {
            y[i] += work[rule] * nnl_fuzzy_consequent(net, weights, i, rule, x);
        }
    }
}
