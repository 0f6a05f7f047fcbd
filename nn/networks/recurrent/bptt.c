/* Back-propagation through time (Werbos 1990), over a whole stretch and in bounded memory.
 *
 * A run of at most SPAN steps is stored and then walked backwards. A longer one is cut into at most
 * SPAN pieces, and only their first states are stored; each is then run again, the last first. So
 * 65,536 steps go forwards twice, and 16 million three times. */
#include "nn/networks/recurrent/recurrent.h"

#include <string.h>

enum { SPAN = 256, LEVELS = 4 }; /* enough for 2^32 rows */

size_t nnl_bptt_work(const nnl_recurrent *shape) {
    return (LEVELS * SPAN + 3) * shape->n_values + shape->n_inputs;
}

typedef struct {
    const nnl_recurrent *shape;
    const double *weights;
    const nnl_dataset *data;
    size_t first_scored;
    double *gradient;
    double *x;
    double *deltas, *spare; /* slopes of the loss in the values of the step last walked back */
    double squares;
} walk;

static void step_forwards(const walk *self, size_t row, double *values) {
    nnl_dataset_input_row(self->data, row, self->x);
    nnl_recurrent_step(self->shape, self->weights, self->x, values);
}

/* From the slopes in a layer's sums, to those in its weights and in what it reads. */
NNL_INLINE void through_layer(const walk *self, const nnl_layer *layer, const double *values) {
    const size_t units = layer->n_units;
    const double *own = self->deltas + layer->first_unit;
    const double *weights = self->weights + layer->first_weight;
    double *gradient = self->gradient + layer->first_weight;
    for (size_t i = layer->first_input; i < layer->first_unit; i++) {
        const double value = values[i];
        double sum = 0;
        for (size_t j = 0; j < units; j++) {
            gradient[j] += value * own[j];
            sum += weights[j] * own[j];
        }
        self->deltas[i] += sum;
        weights += units;
        gradient += units;
    }
    for (size_t j = 0; j < units; j++) {
        gradient[j] += own[j];
    }
}

/* Leaves the slopes in the step's past at the start of self->deltas. */
NNL_CLONED static void step_backwards(walk *self, size_t row, const double *values) {
    const nnl_recurrent *shape = self->shape;
    const nnl_layer *hidden = &shape->hidden;
    double *deltas = memset(self->spare, 0, shape->n_values * sizeof *deltas);
    for (size_t i = 0; i < shape->n_past; i++) {
        deltas[shape->sources[i]] = self->deltas[i];
    }
    self->spare = self->deltas;
    self->deltas = deltas;
    for (size_t i = 0; row >= self->first_scored && i < shape->output.n_units; i++) {
        const double error = values[shape->output.first_unit + i] - self->data->targets[i][row];
        deltas[shape->output.first_unit + i] += error;
        self->squares += error * error;
    }
    through_layer(self, &shape->output, values);
    for (size_t unit = hidden->first_unit; unit < shape->output.first_unit; unit++) {
        deltas[unit] *= nnl_activation_slope(hidden->activation, 0, values[unit]);
    }
    through_layer(self, hidden, values);
    for (size_t j = 0; j < shape->n_diagonal; j++) {
        const double own = deltas[hidden->first_unit + j];
        self->gradient[shape->first_diagonal + j] += own * values[j];
        deltas[j] += own * self->weights[shape->first_diagonal + j];
    }
}

/* `states` holds the one before row `first`, and is followed by free room. */
static void there_and_back(walk *self, size_t first, size_t count, double *states) {
    const size_t n = self->shape->n_values;
    size_t length = 1;
    while (length * SPAN < count) {
        length *= SPAN;
    }
    const size_t pieces = (count + length - 1) / length;
    for (size_t piece = 0; piece < (length > 1 ? pieces - 1 : pieces); piece++) {
        double *values = memcpy(states + (piece + 1) * n, states + piece * n, n * sizeof *states);
        for (size_t i = 0; i < length; i++) {
            step_forwards(self, first + piece * length + i, values);
        }
    }
    for (size_t piece = pieces; piece-- > 0;) {
        const size_t done = piece * length;
        if (length == 1) {
            step_backwards(self, first + done, states + (piece + 1) * n);
        } else {
            there_and_back(self, first + done, count - done < length ? count - done : length,
                           states + piece * n);
        }
    }
}

double nnl_bptt_gradient(const nnl_network *net, const double *weights, const nnl_dataset *data,
                         nnl_stretch stretch, double *gradient, double *work) {
    const nnl_recurrent *shape = net->shape;
    const size_t n = shape->n_values;
    double *states = work + 2 * n + net->n_inputs;
    memset(work, 0, (3 * n + net->n_inputs) * sizeof *work);
    walk self = {
        .shape = shape,
        .weights = weights,
        .data = data,
        .first_scored = stretch.first + stretch.unscored,
        .gradient = gradient,
        .deltas = work,
        .spare = work + n,
        .x = work + 2 * n,
    };
    there_and_back(&self, stretch.first, stretch.count, states);
    for (size_t i = 0; i < shape->n_past; i++) {
        gradient[shape->first_initial + i] += self.deltas[i];
    }
    return self.squares;
}
