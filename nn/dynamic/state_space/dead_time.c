/* One long ARX regression. With an input's lags last and the shortest at the very end, the Cholesky
 * factor of the moments holds what each of those lags adds to all the terms before it. */
#include "nn/dynamic/state_space/dead_time.h"

#include "core/step/real.h"
#include "nn/dynamic/moments.h"
#include "nn/train/gram.h"

enum { OUTPUT_LAGS = 6, LAGS_AFTER = 4 };

#define CHANCE 4.0 /* a useless term explains 1 error variance on average */

/* `gains[lag]` is what that lag explains, in error variances of each output. */
static size_t first_useful_lag(const double *gains, size_t most) {
    size_t best = 0;
    double saving = 0;
    double best_saving = 0;
    for (size_t lag = 0; lag <= most; lag++) {
        saving += CHANCE - gains[lag];
        best = saving > best_saving ? lag + 1 : best;
        best_saving = nnl_max(saving, best_saving);
    }
    return best <= most ? best : 1; /* no lag is of use */
}

static size_t dead_time_of(nnl_moments moments, const nnl_dataset *records, size_t input,
                           size_t most, double ridge, nnl_arena *arena) {
    const size_t size = moments.products.rows;
    const size_t n_outputs = records->n_targets;
    const size_t n_regressors = size - n_outputs;
    const size_t lags = most + LAGS_AFTER;
    const size_t own = n_regressors - (records->n_inputs - input) * lags;
    size_t *order = NNL_NEW(arena, size_t, size);
    for (size_t i = 0; i < size; i++) {
        order[i] = i < own || i >= n_regressors ? i
                   : i < n_regressors - lags    ? i + lags
                                                : own + n_regressors - 1 - i;
    }
    const nnl_matrix factor = nnl_matrix_new(size, size, arena);
    for (size_t i = 0; i < size * size; i++) {
        factor.values[i] = nnl_row(moments.products, order[i / size])[order[i % size]];
    }
    if (!nnl_cholesky(size, factor.values, ridge, factor.values)) {
        return 1;
    }
    double *gains = NNL_NEW(arena, double, lags);
    for (size_t o = n_regressors; o < size; o++) {
        const double *row = nnl_row(factor, o);
        const double variance =
            nnl_dot(o + 1 - n_regressors, row + n_regressors, row + n_regressors) /
            (double)(moments.rows - n_regressors);
        for (size_t lag = 0; lag < lags; lag++) {
            gains[lag] += pow(row[n_regressors - 1 - lag], 2) / variance / (double)n_outputs;
        }
    }
    return first_useful_lag(gains, most);
}

size_t *nnl_find_dead_times(const nnl_dataset *records, size_t most, nnl_arena *arena) {
    nnl_term *terms = NNL_NEW(arena, nnl_term,
                              1 + records->n_targets * (OUTPUT_LAGS + 1) +
                                  records->n_inputs * (most + LAGS_AFTER));
    size_t count = 1;
    for (size_t i = 0; i < records->n_targets * OUTPUT_LAGS; i++) {
        terms[count++] = (nnl_term){records->targets[i / OUTPUT_LAGS], 1 + i % OUTPUT_LAGS};
    }
    for (size_t i = 0; i < records->n_inputs; i++) {
        for (size_t lag = 0; lag < most + LAGS_AFTER; lag++) {
            terms[count++] = (nnl_term){records->inputs[i], lag};
        }
    }
    for (size_t o = 0; o < records->n_targets; o++) {
        terms[count++] = (nnl_term){records->targets[o], 0};
    }
    const nnl_moments moments = nnl_moments_of(terms, count, records, arena);
    const bool has_room = moments.rows > count;
    const double ridge = has_room ? nnl_moments_ridge(moments, records->n_targets, arena) : 0;
    size_t *lags = NNL_NEW(arena, size_t, records->n_inputs);
    for (size_t i = 0; i < records->n_inputs; i++) {
        lags[i] = has_room ? dead_time_of(moments, records, i, most, ridge, arena) : 1;
    }
    return lags;
}
