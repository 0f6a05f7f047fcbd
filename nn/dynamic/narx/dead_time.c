/* A window of an input's lags slides to where it fits best, and then drops the newest lags that
 * explain nothing. */
#include "nn/dynamic/narx/dead_time.h"

enum { MOST_ORDER = 6, MOST_TERMS = 100, ROWS_PER_TERM = 12, PASSES = 2 };

static constexpr double FEEDBACK_SHARE =
    0.5; /* of an input's surprise, that past outputs explain in closed loop */

typedef struct {
    const nnl_dynamic *model;
    const nnl_lag_moments *moments;
    size_t na, *nb, *nk;
    nnl_arena *arena;
} search;

static double criterion(const search *self) {
    const nnl_lags lags = nnl_lags_new(self->model, self->na, self->nb, self->nk);
    return nnl_lag_moments_criterion(self->moments, &lags, self->arena);
}

/* Granger's test, with every input's window starting at u(k-1). */
static bool reacts_to_outputs(const search *self, size_t input) {
    const nnl_lags with = nnl_lags_new(self->model, self->na, self->nb, self->nk);
    const nnl_lags without = nnl_lags_new(self->model, 0, self->nb, self->nk);
    return nnl_lag_moments_surprise(self->moments, &with, input, self->arena) <
           (1 - FEEDBACK_SHARE) *
               nnl_lag_moments_surprise(self->moments, &without, input, self->arena);
}

static void slide(const search *self, size_t input, size_t least) {
    const size_t last = self->moments->widest.nb[input] - self->nb[input];
    double best = INFINITY;
    size_t place = least;
    for (self->nk[input] = least; self->nk[input] <= last; self->nk[input]++) {
        const double value = criterion(self);
        if (value < best) {
            best = value;
            place = self->nk[input];
        }
    }
    self->nk[input] = place;
}

static void trim(const search *self, size_t input) {
    const size_t end = self->nk[input] + self->nb[input];
    double best = INFINITY;
    size_t taps = self->nb[input];
    for (; self->nb[input] > 0; self->nb[input]--, self->nk[input]++) {
        const double value = criterion(self);
        if (value < best) {
            best = value;
            taps = self->nb[input];
        }
    }
    self->nb[input] = taps;
    self->nk[input] = end - taps;
}

nnl_dead_times nnl_dead_times_find(const nnl_dynamic *model, const nnl_lag_moments *moments,
                                   const nnl_orders *given, nnl_arena *arena) {
    const size_t m = model->n_inputs;
    const size_t affordable =
        nnl_smaller(MOST_TERMS, moments->moments.rows / ROWS_PER_TERM) / (m + model->n_outputs);
    const size_t order = affordable > 0 ? nnl_smaller(MOST_ORDER, affordable) : 1;
    nnl_lag_moments with_prior = *moments;
    if (moments->moments.rows > moments->moments.products.rows) {
        with_prior.ridge = nnl_moments_ridge(moments->moments, model->n_outputs, arena);
    }
    const search self = {model,
                         &with_prior,
                         nnl_smaller(order, moments->widest.na),
                         NNL_NEW(arena, size_t, m),
                         NNL_NEW(arena, size_t, m),
                         arena};
    const nnl_dead_times times = {self.nk, NNL_NEW(arena, size_t, m), NNL_NEW(arena, size_t, m)};
    for (size_t j = 0; j < m; j++) {
        self.nb[j] = nnl_smaller(order, moments->widest.nb[j] - 1);
        self.nk[j] = 1;
    }
    for (size_t j = 0; j < m; j++) {
        times.least[j] = given->nk[j] != NNL_NONE
                             ? given->nk[j]
                             : given->least_nk > 0 || reacts_to_outputs(&self, j);
    }
    for (size_t j = 0; j < m; j++) {
        self.nk[j] = times.least[j];
        self.nb[j] = given->nb[j] != NNL_NONE
                         ? given->nb[j]
                         : nnl_smaller(order, moments->widest.nb[j] - self.nk[j]);
    }
    for (size_t i = 0; i < (m > 1 ? PASSES : 1) * m; i++) {
        if (given->nk[i % m] == NNL_NONE) {
            slide(&self, i % m, times.least[i % m]);
        }
    }
    for (size_t j = 0; j < m; j++) {
        if (given->nk[j] == NNL_NONE && given->nb[j] == NNL_NONE) {
            trim(&self, j);
        }
        times.delayed[j] = times.found[j] > 0 ? times.found[j] : 1;
    }
    return times;
}
