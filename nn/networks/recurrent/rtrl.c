/* Real-time recurrent learning (Williams and Zipser 1989): the slopes of each value in every weight
 * go forwards with it. For a unit with sum s = w . v:
 *     d unit / d weights = f'(s) (w . dv / d weights + v at its own weights)
 * The sensitivities are a row of all the weights for each value of the past, and then for each
 * unit. */
#include "nn/networks/recurrent/recurrent.h"

#include <cblas.h>
#include <string.h>

/* The slopes in the first state fade for ever, and would turn subnormal, which is slow. */
static constexpr double FADED = 1e-18;

size_t nnl_rtrl_sensitivities(const nnl_recurrent *shape, size_t n_weights) {
    return (shape->n_past + shape->hidden.n_units + shape->output.n_units) * n_weights;
}

typedef struct {
    const nnl_recurrent *shape;
    const double *weights, *values;
    double *sensitivities;
    size_t n; /* weights */
} step;

/* The present inputs have no rows. */
static double *row_of(const step *self, size_t value) {
    const nnl_recurrent *shape = self->shape;
    return self->sensitivities +
           (value < shape->n_past ? value : value - shape->n_inputs) * self->n;
}

NNL_CLONED static void feed_back(const step *self, bool has_started) {
    const size_t n = self->n;
    const nnl_recurrent *shape = self->shape;
    for (size_t i = 0; i < shape->n_past; i++) {
        const size_t source = shape->sources[i];
        double *row = row_of(self, i);
        if (!has_started) {
            row[shape->first_initial + i] = 1;
        } else if (source >= shape->n_past && source < shape->hidden.first_unit) {
            memset(row, 0, n * sizeof *row);
        } else {
            const double *later = row_of(self, source);
            NNL_SIMD
            for (size_t j = 0; j < n; j++) {
                row[j] = fabs(later[j]) < FADED ? 0 : later[j];
            }
        }
    }
}

/* Adds what reaches the layer's sums through `count` values, to `kept` times what they hold. */
static void pass_on(const step *self, const nnl_layer *layer, size_t first, size_t count,
                    double kept) {
    const int n = (int)self->n;
    const double *weights =
        self->weights + layer->first_weight + (first - layer->first_input) * layer->n_units;
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)layer->n_units, n, (int)count, 1,
                weights, (int)layer->n_units, row_of(self, first), n, kept,
                row_of(self, layer->first_unit), n);
}

static void add_own_weights(const step *self, const nnl_layer *layer) {
    for (size_t j = 0; j < layer->n_units; j++) {
        double *own = row_of(self, layer->first_unit + j) + layer->first_weight + j;
        for (size_t i = 0; i < layer->n_inputs; i++) {
            own[i * layer->n_units] += self->values[layer->first_input + i];
        }
        own[layer->n_inputs * layer->n_units] += 1;
    }
}

NNL_CLONED static void through_hidden(const step *self) {
    const nnl_recurrent *shape = self->shape;
    const nnl_layer *layer = &shape->hidden;
    const size_t n = self->n;
    for (size_t j = 0; j < shape->n_diagonal; j++) {
        const double *past = row_of(self, j);
        const double weight = self->weights[shape->first_diagonal + j];
        double *row = row_of(self, layer->first_unit + j);
        NNL_SIMD
        for (size_t i = 0; i < n; i++) {
            row[i] = weight * past[i];
        }
        row[shape->first_diagonal + j] += self->values[j];
    }
    if (layer->first_input < shape->n_past) {
        pass_on(self, layer, layer->first_input, shape->n_past - layer->first_input,
                shape->n_diagonal > 0);
    }
    add_own_weights(self, layer);
    for (size_t unit = layer->first_unit; unit < layer->first_unit + layer->n_units; unit++) {
        const double slope = nnl_activation_slope(layer->activation, 0, self->values[unit]);
        double *row = row_of(self, unit);
        NNL_SIMD
        for (size_t i = 0; i < n; i++) {
            row[i] *= slope;
        }
    }
}

void nnl_rtrl_differentiate(const nnl_network *net, const double *weights, const double *x,
                            double *y, double *jacobian, double *work) {
    const nnl_recurrent *shape = net->shape;
    const nnl_layer *output = &shape->output;
    const step self = {shape, weights, work, work + shape->n_values, net->n_weights};
    feed_back(&self, nnl_recurrent_has_started(shape, work));
    memcpy(y, nnl_recurrent_step(shape, weights, x, work), net->n_outputs * sizeof *y);
    through_hidden(&self);
    pass_on(&self, output, shape->hidden.first_unit, shape->hidden.n_units, 0);
    if (output->first_input < shape->n_past) {
        pass_on(&self, output, output->first_input, shape->n_past - output->first_input, 1);
    }
    add_own_weights(&self, output);
    memcpy(jacobian, row_of(&self, output->first_unit), net->n_outputs * self.n * sizeof *jacobian);
}
