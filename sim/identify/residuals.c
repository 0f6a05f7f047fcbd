#include "sim/identify/residuals.h"

#include "nn/data/scaling.h"
#include <gsl/gsl_cblas.h>
#include <math.h>

enum { CACHED_ROWS = 1024 };

static constexpr double NORMAL_99 = 2.58;

/* White noise crosses the band at one of 25 lags in 22% of records. It goes this far beyond it, or
 * crosses it this often, in 0.3% and 0.2%. */
static constexpr double SIGNIFICANT_BANDS = 1.5;
enum { SIGNIFICANT_CROSSINGS = 3 };

/* A copy whose scored rows have a sum of 0 and a sum of squares of 1. */
static const double *normalised(const double *column, const nnl_dataset *rows, nnl_arena *arena) {
    double *copy = NNL_NEW(arena, double, rows->rows);
    const nnl_scaling scaling =
        nnl_scaling_fit((double *const *)&column, 1, rows, NNL_STANDARDISED, arena);
    const double factor = 1 / (scaling.spreads[0] * sqrt((double)nnl_dataset_scored_rows(rows)));
    for (size_t row = 0; isfinite(factor + scaling.centres[0]) && row < rows->rows; row++) {
        copy[row] = (column[row] - scaling.centres[0]) * factor;
    }
    return copy;
}

/* Adds the sum of a(k) b(k - lag) to sums[direction * lag], for each lag from `least`. */
static void add_products(const double *a, const double *b, const nnl_dataset *rows, size_t least,
                         double *sums, ptrdiff_t direction) {
    for (size_t i = 0; i < rows->n_stretches; i++) {
        const size_t start = rows->stretches[i].first + rows->stretches[i].unscored;
        const size_t end = rows->stretches[i].first + rows->stretches[i].count;
        for (size_t block = start; block < end; block += CACHED_ROWS) {
            const size_t to = end - block < CACHED_ROWS ? end : block + CACHED_ROWS;
            for (size_t lag = least; lag <= NNL_MOST_LAG && start + lag < to; lag++) {
                const size_t from = block > start + lag ? block : start + lag;
                sums[direction * (ptrdiff_t)lag] +=
                    cblas_ddot((int)(to - from), a + from, 1, b + from - lag, 1);
            }
        }
    }
}

static nnl_correlation correlate(const double *a, const double *b, const nnl_dataset *rows) {
    nnl_correlation self = {.band = NORMAL_99 / sqrt((double)nnl_dataset_scored_rows(rows))};
    double *middle = self.values + NNL_MOST_LAG;
    add_products(a, b, rows, 0, middle, 1);
    if (a != b) {
        add_products(b, a, rows, 1, middle, -1);
    }
    for (int lag = 1; a == b && lag <= NNL_MOST_LAG; lag++) {
        middle[-lag] = middle[lag];
    }
    return self;
}

/* Bartlett: two unrelated series that are both coloured correlate more by chance, by a factor of
 * sqrt(1 + 2 sum rho_e(k) rho_u(k)). The cut-off sum can be negative, where the true one is small.
 */
static double widening(const nnl_correlation *a, const nnl_correlation *b) {
    double sum = 1;
    for (int lag = 1; lag < NNL_MOST_LAG; lag++) {
        sum += 2 * a->values[NNL_MOST_LAG + lag] * b->values[NNL_MOST_LAG + lag];
    }
    return sum > 0 ? sqrt(sum) : 1;
}

nnl_residual_tests *nnl_residual_tests_of(const nnl_dataset *errors, nnl_arena *arena) {
    nnl_residual_tests *tests = NNL_NEW(arena, nnl_residual_tests, errors->n_targets);
    nnl_arena *scratch = nnl_arena_within(arena);
    const double **e = NNL_NEW(scratch, const double *, errors->n_targets);
    for (size_t o = 0; o < errors->n_targets; o++) {
        e[o] = normalised(errors->targets[o], errors, scratch);
        tests[o].own = correlate(e[o], e[o], errors);
        tests[o].inputs = NNL_NEW(arena, nnl_correlation, errors->n_inputs);
    }
    for (size_t i = 0; i < errors->n_inputs; i++) {
        const double *u = normalised(errors->inputs[i], errors, scratch);
        const nnl_correlation own = correlate(u, u, errors);
        for (size_t o = 0; o < errors->n_targets; o++) {
            tests[o].inputs[i] = correlate(e[o], u, errors);
            tests[o].inputs[i].band *= widening(&tests[o].own, &own);
        }
    }
    nnl_arena_free(scratch);
    return tests;
}

static nnl_correlation_summary summarise(const nnl_correlation *self, int first_lag) {
    nnl_correlation_summary summary = {.lag = first_lag};
    for (int lag = first_lag; lag <= NNL_MOST_LAG; lag++) {
        const double value = self->values[NNL_MOST_LAG + lag];
        summary.crossings += fabs(value) > self->band;
        if (fabs(value) > fabs(summary.peak)) {
            summary.peak = value;
            summary.lag = lag;
        }
    }
    summary.band = self->band;
    summary.is_significant = fabs(summary.peak) > SIGNIFICANT_BANDS * self->band;
    return summary;
}

nnl_correlation_summary nnl_residuals_own(const nnl_residual_tests *self) {
    nnl_correlation_summary summary = summarise(&self->own, 1);
    summary.is_significant |= summary.crossings >= SIGNIFICANT_CROSSINGS;
    return summary;
}

/* With a coloured input, neighbouring lags cross together, so their number says nothing. */
nnl_correlation_summary nnl_residuals_with_input(const nnl_residual_tests *self, size_t input) {
    return summarise(&self->inputs[input], 0);
}
