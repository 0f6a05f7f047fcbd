#include "nn/kernel/radial.h"

nnl_real nnl_radial_offset(const nnl_radial *net, const nnl_real *weights, size_t unit, size_t row,
                           const nnl_real *x) {
    const nnl_real *centre = weights + nnl_radial_centre(net, unit);
    const nnl_real *sharpness = weights + nnl_radial_sharpness(net, unit);
    const nnl_real *axes = weights + nnl_radial_axes(net);
    if (net->n_sharpness <= 1) {
        return (net->n_sharpness == 1 ? *sharpness : 1) * axes[row] * (x[row] - centre[row]);
    }
    nnl_real sum = 0;
    for (size_t i = 0; i <= row; i++) {
        sum += sharpness[row * (row + 1) / 2 + i] * axes[i] * (x[i] - centre[i]);
    }
    return sum;
}

void nnl_radial_distances(const nnl_radial *net, const nnl_real *weights, const nnl_real *x,
                          nnl_real *q) {
    const nnl_real *axes = weights + nnl_radial_axes(net);
    const nnl_real *centre = weights + nnl_radial_centre(net, 0);
    const nnl_real *sharpness = weights + nnl_radial_sharpness(net, 0);
    for (size_t j = 0; j < net->n_units; j++, centre += net->n_inputs) {
        nnl_real sum = 0;
        for (size_t i = 0; i < net->n_inputs; i++) {
            const nnl_real offset = net->n_sharpness > 1 ? nnl_radial_offset(net, weights, j, i, x)
                                                         : axes[i] * (x[i] - centre[i]);
            sum += offset * offset;
        }
        q[j] = net->n_sharpness == 1 ? sum * sharpness[j] * sharpness[j] : sum;
    }
}

NNL_CLONED static void activate_spline(size_t power, size_t count, nnl_real *values) {
    if (power % 2 == 1) {
        NNL_SIMD
        for (size_t j = 0; j < count; j++) {
            const nnl_real q = values[j];
            values[j] = sqrt(q) * (power > 1 ? q : 1) * (power > 3 ? q : 1);
        }
        return;
    }
    NNL_SIMD
    for (size_t j = 0; j < count; j++) {
        const nnl_real q = values[j];
        values[j] = log(q + (nnl_real)1e-30) / 2 * q * (power > 2 ? q : 1);
    }
}

NNL_CLONED void nnl_radial_activate(const nnl_radial *net, size_t count, nnl_real *values) {
    switch (net->basis) {
    case NNL_RADIAL_GAUSSIAN:
        NNL_SIMD
        for (size_t j = 0; j < count; j++) {
            values[j] = exp(-nnl_min(80, values[j])); /* less would make products denormal */
        }
        break;
    case NNL_RADIAL_MULTIQUADRIC:
        NNL_SIMD
        for (size_t j = 0; j < count; j++) {
            values[j] = sqrt(1 + values[j]);
        }
        break;
    case NNL_RADIAL_INVERSE_MULTIQUADRIC:
        NNL_SIMD
        for (size_t j = 0; j < count; j++) {
            values[j] = 1 / sqrt(1 + values[j]);
        }
        break;
    case NNL_RADIAL_SPLINE:
        activate_spline(net->power, count, values);
        break;
    }
}

void nnl_radial_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                        nnl_real *terms, nnl_real *y) {
    const nnl_radial *net = shape;
    const size_t n_terms = nnl_radial_terms(net);
    size_t next = net->n_units;
    nnl_radial_distances(net, weights, x, terms);
    nnl_radial_activate(net, net->n_units, terms);
    for (size_t i = 0; i <= net->n_inputs && next < n_terms; i++) {
        terms[next++] = i == 0 ? 1 : x[i - 1];
    }
    for (size_t i = 0; next < n_terms; i++) {
        for (size_t k = 0; k <= i; k++) {
            terms[next++] = x[i] * x[k];
        }
    }
    for (size_t i = 0; i < net->n_outputs; i++) {
        y[i] = nnl_dot(n_terms, weights + i * n_terms, terms);
    }
}
