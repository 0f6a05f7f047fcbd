#include "nn/kernel/rbf_narx.h"

#include "nn/kernel/rbf.h"

enum { LEVELS = NNL_NARX_LEVEL_UNITS, DRIVES = NNL_NARX_DRIVE_UNITS };

static const nnl_rbf_axis level_axis = {LEVELS, -1.2, 2.4 / (LEVELS - 1), 0.45};
static const nnl_rbf_axis drive_axis = {DRIVES, -1.8, 3.6 / (DRIVES - 1), 0.7};

nnl_rbf_narx nnl_rbf_narx_shape(size_t n_outputs, size_t n_inputs, size_t na, size_t nb) {
    nnl_rbf_narx net = {.n_outputs = n_outputs, .n_inputs = n_inputs, .na = na, .nb = nb, .a = 1};
    net.n_states = n_outputs * na;
    net.n_taps = n_inputs * nb;
    net.b = net.a + net.n_states;
    net.gain = net.b + net.n_taps;
    net.drive = net.gain + LEVELS;
    net.level = net.drive + DRIVES;
    net.damping = net.level + LEVELS;
    net.n_weights = net.damping + (na > 1 ? LEVELS : 0);
    return net;
}

nnl_real nnl_rbf_narx_evaluate(const nnl_rbf_narx *net, size_t output, const nnl_real *weights,
                               const nnl_real *differences, const nnl_real *taps,
                               nnl_real *features, nnl_real *slopes) {
    const nnl_rbf_grid levels = {1, &level_axis};
    const nnl_rbf_grid drives = {1, &drive_axis};
    const size_t own = output * net->na;
    const nnl_real *mix = net->mix + output * net->n_taps;
    const nnl_real drive = nnl_dot(net->n_taps, mix, taps);
    nnl_real *h = features + net->level;
    nnl_real *g = features + net->drive;
    nnl_real work[LEVELS + DRIVES];
    nnl_real local[LEVELS]; /* what multiplies each of h */

    features[0] = 1;
    for (size_t i = 0; i < net->n_states; i++) {
        features[net->a + i] = differences[i];
    }
    for (size_t i = 0; i < net->n_taps; i++) {
        features[net->b + i] = taps[i];
    }
    nnl_rbf_activate(&levels, &differences[own], work, h);
    nnl_rbf_activate(&drives, &drive, work, g);
    for (size_t i = 0; i < LEVELS; i++) {
        features[net->gain + i] = h[i] * drive;
        local[i] = weights[net->level + i] + weights[net->gain + i] * drive;
        if (net->na > 1) {
            features[net->damping + i] = h[i] * differences[own + 1];
            local[i] += weights[net->damping + i] * differences[own + 1];
        }
    }
    if (slopes) {
        const nnl_real in_drive = nnl_dot(LEVELS, weights + net->gain, h) +
                                  nnl_rbf_slope(&drives, &drive, g, weights + net->drive, 0);
        for (size_t i = 0; i < net->n_states; i++) {
            slopes[i] = weights[net->a + i];
        }
        for (size_t i = 0; i < net->n_taps; i++) {
            slopes[net->n_states + i] = weights[net->b + i] + in_drive * mix[i];
        }
        slopes[own] += nnl_rbf_slope(&levels, &differences[own], h, local, 0);
        if (net->na > 1) {
            slopes[own + 1] += nnl_dot(LEVELS, weights + net->damping, h);
        }
    }
    return nnl_dot(net->n_weights, weights, features);
}
