#include "nn/kernel/decision.h"

size_t nnl_largest(size_t count, const nnl_real *values) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = values[i] > values[best] ? i : best;
    }
    return best;
}

nnl_winner nnl_nearest_prototype(size_t count, size_t size, const nnl_real *prototypes,
                                 const nnl_real *x) {
    nnl_winner winner = {0, INFINITY};
    for (size_t unit = 0; unit < count; unit++, prototypes += size) {
        nnl_real squares = 0;
        for (size_t i = 0; i < size; i++) {
            squares += (x[i] - prototypes[i]) * (x[i] - prototypes[i]);
        }
        if (squares < winner.squared_distance) {
            winner = (nnl_winner){unit, squares};
        }
    }
    return winner;
}

void nnl_perceptron_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                            nnl_real *work, nnl_real *y) {
    const nnl_perceptron *net = shape;
    const nnl_real *levels = weights + nnl_mlp_weights(&net->layer, 1);
    const size_t count = net->layer.sizes[1];
    nnl_mlp_evaluate(&net->layer, weights, x, work, y);
    const size_t best = nnl_largest(count, y);
    for (size_t i = 0; i < count; i++) {
        y[i] = net->classifies ? (nnl_real)(i == best) : levels[2 * i + (y[i] >= 0)];
    }
}

/* NOLINTBEGIN(readability-non-const-parameter): all of its kind have one signature */
void nnl_prototypes_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                            nnl_real *work, nnl_real *y) {
    const nnl_prototypes *net = shape;
    const nnl_winner winner = nnl_nearest_prototype(net->count, net->size, weights, x);
    (void)work;
    for (size_t i = 0; i < net->n_classes; i++) {
        y[i] = (nnl_real)i == weights[net->count * net->size + winner.unit];
    }
    if (net->n_classes == 0) {
        *y++ = (nnl_real)(winner.unit + 1);
        if (net->grid_columns > 0) {
            const size_t row = winner.unit / net->grid_columns;
            *y++ = (nnl_real)(row + 1);
            *y++ = (nnl_real)(winner.unit % net->grid_columns + 1);
        }
        *y = sqrt(winner.squared_distance);
    }
}
/* NOLINTEND(readability-non-const-parameter) */
