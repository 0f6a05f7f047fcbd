/* A multilayer network over a block of rows. `work` holds three arrays of a row for each value:
 * the outputs, the slopes in them, and the sums of Gaussian units. */
#include "nn/networks/multilayer.h"

#include <cblas.h>
#include <string.h>

enum { ROWS = NNL_BLOCK_ROWS, VECTOR = 8 };

size_t nnl_multilayer_block_work(const nnl_mlp *mlp) {
    return 3 * nnl_mlp_values(mlp) * ROWS;
}

/* Whole vectors; the spare rows hold zero inputs. */
static size_t padded(size_t count) {
    return (count + VECTOR - 1) / VECTOR * VECTOR;
}

NNL_INLINE void softmax(size_t units, size_t count, double *values) {
    double largest[ROWS];
    double total[ROWS] = {0};
    memcpy(largest, values, count * sizeof *values);
    for (double *unit = values; unit < values + units * ROWS; unit += ROWS) {
        NNL_SIMD
        for (size_t row = 0; row < count; row++) {
            largest[row] = nnl_max(largest[row], unit[row]);
        }
    }
    for (double *unit = values; unit < values + units * ROWS; unit += ROWS) {
        NNL_SIMD
        for (size_t row = 0; row < count; row++) {
            unit[row] = exp(nnl_max(-700, unit[row] - largest[row]));
            total[row] += unit[row];
        }
    }
    for (double *unit = values; unit < values + units * ROWS; unit += ROWS) {
        NNL_SIMD
        for (size_t row = 0; row < count; row++) {
            unit[row] /= total[row];
        }
    }
}

NNL_CLONED void nnl_multilayer_forward_block(const nnl_mlp *mlp, const double *weights,
                                             nnl_rows rows, double *work) {
    const size_t count = padded(rows.count);
    double *sums = work + 2 * nnl_mlp_values(mlp) * ROWS;
    for (size_t i = 0; i < mlp->sizes[0]; i++) {
        memcpy(work + i * ROWS, rows.data->inputs[i] + rows.first, rows.count * sizeof *work);
        memset(work + i * ROWS + rows.count, 0, (count - rows.count) * sizeof *work);
    }
    for (size_t index = 0; index < mlp->n_layers; index++) {
        const nnl_layer layer = nnl_mlp_layer(mlp, index);
        const double *own = weights + layer.first_weight;
        double *units = work + layer.first_unit * ROWS;
        for (size_t j = 0; j < layer.n_units; j++) {
            const double bias = own[layer.n_inputs * layer.n_units + j];
            NNL_SIMD
            for (size_t row = 0; row < count; row++) {
                units[j * ROWS + row] = bias;
            }
        }
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)layer.n_units, (int)count,
                    (int)layer.n_inputs, 1, own, (int)layer.n_units,
                    work + layer.first_input * ROWS, ROWS, 1, units, ROWS);
        if (layer.activation == NNL_GAUSSIAN) {
            memcpy(sums + layer.first_unit * ROWS, units, layer.n_units * ROWS * sizeof *units);
        }
        if (layer.activation == NNL_SOFTMAX) {
            softmax(layer.n_units, count, units);
        }
        for (size_t j = 0; layer.activation != NNL_SOFTMAX && j < layer.n_units; j++) {
            nnl_activate(layer.activation, count, units + j * ROWS);
        }
    }
}

void nnl_multilayer_evaluate_block(const nnl_network *net, const double *weights, nnl_rows rows,
                                   double *y, double *work) {
    nnl_multilayer_forward_block(net->shape, weights, rows, work);
    memcpy(y, work + (nnl_mlp_values(net->shape) - net->n_outputs) * ROWS,
           net->n_outputs * ROWS * sizeof *y);
}

NNL_INLINE void scale_by_slope(nnl_activation kind, size_t count, const double *sums,
                               const double *outputs, double *deltas) {
    NNL_SIMD
    for (size_t row = 0; row < count; row++) {
        deltas[row] *= nnl_activation_slope(kind, sums[row], outputs[row]);
    }
}

/* From slopes in a layer's outputs to slopes in its sums. */
NNL_INLINE void through_activation(const nnl_layer *layer, size_t count, size_t n_values,
                                   double *work) {
    const double *outputs = work + layer->first_unit * ROWS;
    double *deltas = work + (n_values + layer->first_unit) * ROWS;
    const double *sums = deltas + n_values * ROWS;
    const size_t end = layer->n_units * ROWS;
    if (layer->activation == NNL_SOFTMAX) {
        double shared[ROWS] = {0};
        for (size_t i = 0; i < end; i++) {
            shared[i % ROWS] += deltas[i] * outputs[i];
        }
        for (size_t i = 0; i < end; i++) {
            deltas[i] = outputs[i] * (deltas[i] - shared[i % ROWS]);
        }
        return;
    }
    for (size_t i = 0; layer->activation != NNL_LINEAR && i < end; i += ROWS) {
        if (layer->activation == NNL_TANH) { /* as a constant, which lets the loop vectorise */
            scale_by_slope(NNL_TANH, count, sums + i, outputs + i, deltas + i);
        } else {
            scale_by_slope(layer->activation, count, sums + i, outputs + i, deltas + i);
        }
    }
}

/* From the slopes in the outputs, which are in place, to those in every unit's sum. */
NNL_CLONED static void back_propagate(const nnl_mlp *mlp, const double *weights, size_t count,
                                      double *work) {
    const size_t n_values = nnl_mlp_values(mlp);
    const size_t n_inputs = mlp->sizes[0];
    double *deltas = work + n_values * ROWS;
    memset(deltas + n_inputs * ROWS, 0,
           (n_values - mlp->sizes[mlp->n_layers] - n_inputs) * ROWS * sizeof *deltas);
    for (size_t index = mlp->n_layers; index-- > 0;) {
        const nnl_layer layer = nnl_mlp_layer(mlp, index);
        through_activation(&layer, count, n_values, work);
        const size_t skipped = layer.first_input < n_inputs ? n_inputs : 0;
        if (layer.n_inputs > skipped) {
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)(layer.n_inputs - skipped),
                        (int)count, (int)layer.n_units, 1,
                        weights + layer.first_weight + skipped * layer.n_units, (int)layer.n_units,
                        deltas + layer.first_unit * ROWS, ROWS, 1,
                        deltas + (layer.first_input + skipped) * ROWS, ROWS);
        }
    }
}

static double *output_deltas(const nnl_network *net, double *work) {
    return work + (2 * nnl_mlp_values(net->shape) - net->n_outputs) * ROWS;
}

NNL_CLONED void nnl_multilayer_differentiate_block(const nnl_network *net, const double *weights,
                                                   nnl_rows rows, size_t output, double *jacobian,
                                                   double *work) {
    const nnl_mlp *mlp = net->shape;
    const size_t count = padded(rows.count);
    const double *deltas = work + nnl_mlp_values(mlp) * ROWS;
    double *picked = memset(output_deltas(net, work), 0, net->n_outputs * ROWS * sizeof *work);
    for (size_t row = 0; row < count; row++) {
        picked[output * ROWS + row] = 1;
    }
    back_propagate(mlp, weights, count, work);
    for (size_t index = 0; index < mlp->n_layers; index++) {
        const nnl_layer layer = nnl_mlp_layer(mlp, index);
        const double *own = deltas + layer.first_unit * ROWS;
        for (size_t i = 0; i < layer.n_inputs; i++) {
            const double *input = work + (layer.first_input + i) * ROWS;
            for (size_t j = 0; j < layer.n_units; j++, jacobian += ROWS) {
                NNL_SIMD
                for (size_t row = 0; row < count; row++) {
                    jacobian[row] = input[row] * own[j * ROWS + row];
                }
            }
        }
        memcpy(jacobian, own, layer.n_units * ROWS * sizeof *own);
        jacobian += layer.n_units * ROWS;
    }
}

NNL_INLINE void add_gradient(const nnl_mlp *mlp, size_t count, const double *work,
                             double *gradient) {
    const double *deltas = work + nnl_mlp_values(mlp) * ROWS;
    for (size_t index = 0; index < mlp->n_layers; index++) {
        const nnl_layer layer = nnl_mlp_layer(mlp, index);
        const double *own = deltas + layer.first_unit * ROWS;
        double *slopes = gradient + layer.first_weight;
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)layer.n_inputs,
                    (int)layer.n_units, (int)count, 1, work + layer.first_input * ROWS, ROWS, own,
                    ROWS, 1, slopes, (int)layer.n_units);
        for (size_t j = 0; j < layer.n_units; j++) {
            double sum = 0;
            NNL_SIMD_SUM(sum)
            for (size_t row = 0; row < count; row++) {
                sum += own[j * ROWS + row];
            }
            slopes[layer.n_inputs * layer.n_units + j] += sum;
        }
    }
}

NNL_CLONED double nnl_multilayer_gradient(const nnl_network *net, const double *weights,
                                          const nnl_dataset *data, nnl_stretch stretch,
                                          double *gradient, double *work) {
    const size_t end = stretch.first + stretch.count;
    const double *outputs = work + (nnl_mlp_values(net->shape) - net->n_outputs) * ROWS;
    double *errors = output_deltas(net, work);
    double squares = 0;
    for (size_t first = stretch.first + stretch.unscored; first < end; first += ROWS) {
        const nnl_rows rows = nnl_rows_from(data, first, end);
        nnl_multilayer_forward_block(net->shape, weights, rows, work);
        memset(errors, 0, net->n_outputs * ROWS * sizeof *errors);
        for (size_t i = 0; i < net->n_outputs; i++) {
            const double *targets = data->targets[i] + first;
            NNL_SIMD_SUM(squares)
            for (size_t row = 0; row < rows.count; row++) {
                errors[i * ROWS + row] = outputs[i * ROWS + row] - targets[row];
                squares += errors[i * ROWS + row] * errors[i * ROWS + row];
            }
        }
        back_propagate(net->shape, weights, padded(rows.count), work);
        add_gradient(net->shape, padded(rows.count), work, gradient);
    }
    return squares;
}
