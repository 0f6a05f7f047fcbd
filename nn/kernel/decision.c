#include "nn/kernel/decision.h"

size_t nnl_largest(size_t count, const nnl_real *values) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = values[i] > values[best] ? i : best;
    }
    return best;
}

void nnl_decide(size_t count, const nnl_real *levels, nnl_real *values) {
    const size_t best = nnl_largest(count, values);
    for (size_t i = 0; i < count; i++) {
        values[i] = levels ? levels[2 * i + (values[i] >= 0)] : (nnl_real)(i == best);
    }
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
