/* A radial basis network over a block of rows, and its slopes. */
#include "nn/networks/rbf/rbf.h"

#include <string.h>

enum { ROWS = NNL_BLOCK_ROWS };

NNL_INLINE void round_distances(const nnl_radial *shape, const double *weights, size_t unit,
                                nnl_rows rows, double *q) {
    const double *centre = weights + nnl_radial_centre(shape, unit);
    const double *axes = weights + nnl_radial_axes(shape);
    const double sharpness = shape->n_sharpness ? weights[nnl_radial_sharpness(shape, unit)] : 1;
    for (size_t i = 0; i < shape->n_inputs; i++) {
        const double *x = rows.data->inputs[i] + rows.first;
        const double scale = sharpness * axes[i];
        const double own = centre[i];
        NNL_SIMD
        for (size_t row = 0; row < rows.count; row++) {
            const double offset = scale * (x[row] - own);
            q[row] += offset * offset;
        }
    }
}

NNL_INLINE void full_distances(const nnl_radial *shape, const double *weights, size_t unit,
                               nnl_rows rows, double *q) {
    const double *centre = weights + nnl_radial_centre(shape, unit);
    const double *axes = weights + nnl_radial_axes(shape);
    const double *sharpness = weights + nnl_radial_sharpness(shape, unit);
    for (size_t k = 0; k < shape->n_inputs; k++) {
        double offsets[ROWS] = {0};
        for (size_t i = 0; i <= k; i++) {
            const double *x = rows.data->inputs[i] + rows.first;
            const double scale = *sharpness++ * axes[i];
            const double own = centre[i];
            NNL_SIMD
            for (size_t row = 0; row < rows.count; row++) {
                offsets[row] += scale * (x[row] - own);
            }
        }
        NNL_SIMD
        for (size_t row = 0; row < rows.count; row++) {
            q[row] += offsets[row] * offsets[row];
        }
    }
}

static void tail_terms(const nnl_radial *shape, nnl_rows rows, double *terms) {
    const double *end = terms + shape->n_tail * ROWS;
    const double *linear = terms + ROWS;
    for (size_t i = 0; i <= shape->n_inputs && terms < end; i++, terms += ROWS) {
        for (size_t row = 0; row < rows.count; row++) {
            terms[row] = i == 0 ? 1 : rows.data->inputs[i - 1][rows.first + row];
        }
    }
    for (size_t i = 0; terms < end; i++) {
        for (size_t k = 0; k <= i; k++, terms += ROWS) {
            for (size_t row = 0; row < rows.count; row++) {
                terms[row] = linear[i * ROWS + row] * linear[k * ROWS + row];
            }
        }
    }
}

NNL_CLONED void nnl_rbf_terms(const nnl_network *net, const double *weights, nnl_rows rows,
                              double *terms) {
    const nnl_radial *shape = net->shape;
    for (size_t j = 0; j < shape->n_units; j++, terms += ROWS) {
        memset(terms, 0, ROWS * sizeof *terms);
        if (shape->n_sharpness > 1) {
            full_distances(shape, weights, j, rows, terms);
        } else {
            round_distances(shape, weights, j, rows, terms);
        }
        nnl_radial_activate(shape, rows.count, terms);
    }
    tail_terms(shape, rows, terms);
}

/* d phi / dq. On its centre a spline is level, or has a kink, which counts as level. */
static double basis_slope(const nnl_radial *shape, double q, double phi) {
    switch (shape->basis) {
    case NNL_RADIAL_GAUSSIAN:
        return -phi;
    case NNL_RADIAL_MULTIQUADRIC:
        return 0.5 / phi;
    case NNL_RADIAL_INVERSE_MULTIQUADRIC:
        return -0.5 * phi * phi * phi;
    default:
        break;
    }
    const double from_log = shape->power == 4 ? q : shape->power == 2;
    return q > 1e-24 ? ((double)shape->power * phi / q + from_log) / 2 : 0;
}

/* With d = A (x - c) and z = S d:  dq/dS = 2 z d',  dq/dc = -2 A S' z.  Adds `factor` times each.
 */
static void add_unit_slopes(const nnl_radial *shape, const double *weights, size_t unit,
                            const double *x, double factor, double *slopes) {
    const size_t centre = nnl_radial_centre(shape, unit);
    const double *axes = weights + nnl_radial_axes(shape);
    const bool is_full = shape->n_sharpness > 1;
    size_t at = nnl_radial_sharpness(shape, unit);
    for (size_t k = 0; k < shape->n_inputs; k++) {
        const double z = 2 * factor * nnl_radial_offset(shape, weights, unit, k, x);
        for (size_t i = is_full ? 0 : k; i <= k; i++, at += is_full) {
            slopes[centre + i] -= z * axes[i] * (shape->n_sharpness > 0 ? weights[at] : 1);
            if (shape->n_sharpness > 0) {
                slopes[at] += z * axes[i] * (x[i] - weights[centre + i]);
            }
        }
    }
}

void nnl_rbf_differentiate(const nnl_network *net, const double *weights, const double *x,
                           double *y, double *jacobian, double *work) {
    const nnl_radial *shape = net->shape;
    const size_t n_terms = nnl_radial_terms(shape);
    const bool moves_units = net->n_trained > nnl_radial_centre(shape, 0);
    double *q = work + n_terms;
    nnl_radial_forward(shape, weights, x, work, y);
    nnl_radial_distances(shape, weights, x, q);
    memset(jacobian, 0, net->n_outputs * net->n_trained * sizeof *jacobian);
    for (size_t i = 0; i < net->n_outputs; i++, jacobian += net->n_trained) {
        memcpy(jacobian + i * n_terms, work, n_terms * sizeof *work);
        for (size_t j = 0; moves_units && j < shape->n_units; j++) {
            add_unit_slopes(shape, weights, j, x,
                            weights[i * n_terms + j] * basis_slope(shape, q[j], work[j]), jacobian);
        }
    }
}
