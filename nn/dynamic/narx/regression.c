#include "nn/dynamic/narx/regression.h"

#include "nn/train/gram.h"

static constexpr double LEAST_RIDGE =
    1e-14; /* beside variances of 1; it settles terms that repeat others */
static constexpr double LEAST_VARIANCE = 1e-12; /* below this, what a fit leaves is rounding */

nnl_term *nnl_lags_terms(const nnl_lags *lags, const nnl_dataset *records, nnl_arena *arena) {
    const size_t p = lags->n_outputs;
    nnl_term *terms = NNL_NEW(arena, nnl_term, lags->n_terms + p);
    for (size_t i = 0; i < lags->na * p; i++) {
        terms[i] = (nnl_term){records->targets[i % p], i / p + 1};
    }
    for (size_t j = 0; j < lags->n_inputs; j++) {
        for (size_t tap = 0; tap < lags->nb[j]; tap++) {
            terms[nnl_lags_newest(lags, j) + tap] =
                (nnl_term){records->inputs[j], lags->nk[j] + tap};
        }
    }
    for (size_t o = 0; o < p; o++) {
        terms[lags->n_terms + o] = (nnl_term){records->targets[o], 0};
    }
    return terms;
}

static const double *zeros_of(const nnl_dynamic *model, const nnl_lags *lags, nnl_arena *arena) {
    const size_t p = lags->n_outputs;
    double *zeros = NNL_NEW(arena, double, lags->n_terms + p);
    for (size_t o = 0; o < p; o++) {
        zeros[lags->n_terms + o] = model->outputs.centres[o] / model->outputs.spreads[o];
        for (size_t lag = 0; lag < lags->na; lag++) {
            zeros[lag * p + o] = zeros[lags->n_terms + o];
        }
    }
    for (size_t j = 0; j < lags->n_inputs; j++) {
        for (size_t tap = 0; tap < lags->nb[j]; tap++) {
            zeros[nnl_lags_newest(lags, j) + tap] =
                model->inputs.centres[j] / model->inputs.spreads[j];
        }
    }
    return zeros;
}

nnl_lag_moments nnl_lag_moments_of(const nnl_dynamic *model, const nnl_lags *widest,
                                   const nnl_dataset *records, bool has_offset, nnl_arena *arena) {
    return (nnl_lag_moments){
        .widest = *widest,
        .moments = nnl_moments_of(nnl_lags_terms(widest, records, arena),
                                  widest->n_terms + widest->n_outputs, records, arena),
        .zeros = has_offset ? nullptr : zeros_of(model, widest, arena),
    };
}

bool nnl_lag_moments_cover(const nnl_lag_moments *self, const nnl_lags *lags) {
    for (size_t j = 0; j < lags->n_inputs; j++) {
        if (lags->nk[j] < self->widest.nk[j] ||
            nnl_lags_kept(lags, j) > nnl_lags_kept(&self->widest, j)) {
            return false;
        }
    }
    return lags->na <= self->widest.na;
}

/* The mean product of two terms; without an offset, each is taken from the data's own zero. */
static double product(const nnl_lag_moments *self, size_t i, size_t j) {
    const double *means = nnl_row(self->moments.products, self->widest.n_terms - 1);
    const double *z = self->zeros;
    return nnl_row(self->moments.products, i)[j] +
           (z ? z[i] * means[j] + z[j] * means[i] + z[i] * z[j] : 0);
}

/* The normal equations of some of the terms, factored. */
typedef struct {
    size_t count;
    size_t *terms;
    double *factor, *sums;
} equations;

static equations equations_of(const nnl_lag_moments *self, const nnl_lags *lags, nnl_arena *arena) {
    const size_t n = lags->n_terms - (self->zeros != nullptr);
    const equations made = {n, NNL_NEW(arena, size_t, lags->n_terms), NNL_NEW(arena, double, n *n),
                            NNL_NEW(arena, double, n)};
    for (size_t i = 0; i < lags->na * lags->n_outputs; i++) {
        made.terms[i] = i;
    }
    for (size_t j = 0; j < lags->n_inputs; j++) {
        for (size_t tap = 0; tap < lags->nb[j]; tap++) {
            made.terms[nnl_lags_newest(lags, j) + tap] =
                nnl_lags_newest(&self->widest, j) + lags->nk[j] - self->widest.nk[j] + tap;
        }
    }
    made.terms[lags->n_terms - 1] = self->widest.n_terms - 1;
    double *products = NNL_NEW(arena, double, n *n);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            products[i * n + j] = product(self, made.terms[i], made.terms[j]);
        }
    }
    double ridge = LEAST_RIDGE + self->ridge;
    while (n > 0 && !nnl_cholesky(n, products, ridge, made.factor) && isfinite(ridge)) {
        ridge *= 10;
    }
    return made;
}

/* Returns the variance that is left. */
static double solve(const nnl_lag_moments *self, const equations *normal, size_t target,
                    double *coefficients) {
    for (size_t i = 0; i < normal->count; i++) {
        coefficients[i] = normal->sums[i] = product(self, normal->terms[i], target);
    }
    if (normal->count > 0) {
        nnl_cholesky_solve(normal->count, normal->factor, coefficients);
    }
    return nnl_max(product(self, target, target) -
                       nnl_dot(normal->count, coefficients, normal->sums),
                   LEAST_VARIANCE);
}

double *nnl_lag_moments_fit(const nnl_lag_moments *self, const nnl_lags *lags, nnl_arena *arena) {
    double *linear = NNL_NEW(arena, double, lags->n_outputs * lags->n_terms);
    nnl_arena *passing = nnl_arena_within(arena);
    const equations normal = equations_of(self, lags, passing);
    for (size_t o = 0; o < lags->n_outputs; o++) {
        const size_t target = self->widest.n_terms + o;
        double *row = linear + o * lags->n_terms;
        solve(self, &normal, target, row);
        if (self->zeros) {
            row[normal.count] = -self->zeros[target];
            for (size_t i = 0; i < normal.count; i++) {
                row[normal.count] += row[i] * self->zeros[normal.terms[i]];
            }
        }
    }
    nnl_arena_free(passing);
    return linear;
}

/* The sum of ln variance over so many targets in a row. */
static double unexplained(const nnl_lag_moments *self, const nnl_lags *lags, size_t first_target,
                          size_t count, nnl_arena *arena) {
    nnl_arena *passing = nnl_arena_within(arena);
    const equations normal = equations_of(self, lags, passing);
    double *coefficients = NNL_NEW(passing, double, lags->n_terms);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += log(solve(self, &normal, first_target + i, coefficients));
    }
    nnl_arena_free(passing);
    return sum;
}

double nnl_lag_moments_criterion(const nnl_lag_moments *self, const nnl_lags *lags,
                                 nnl_arena *arena) {
    const double rows = (double)self->moments.rows;
    return unexplained(self, lags, self->widest.n_terms, lags->n_outputs, arena) +
           (double)(lags->n_terms * lags->n_outputs) * log(rows) / rows;
}

double nnl_lag_moments_surprise(const nnl_lag_moments *self, const nnl_lags *lags, size_t input,
                                nnl_arena *arena) {
    return exp(unexplained(self, lags, nnl_lags_newest(&self->widest, input), 1, arena));
}
