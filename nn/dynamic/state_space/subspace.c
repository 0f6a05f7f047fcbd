/* The future outputs are regressed on the past and on the future inputs. What the past explains is
 * the state, seen through the observability matrix; its principal components are the states (as in
 * MOESP and N4SID). A regression of x+ and y on x and u then gives the matrices. */
#include "nn/dynamic/state_space/subspace.h"

#include "core/step/real.h"
#include "nn/dynamic/moments.h"

#define RIDGE 1e-11 /* against variances of 1; exact data is collinear */

/* a c b' */
static nnl_matrix sandwich(nnl_matrix a, nnl_matrix c, nnl_matrix b, nnl_arena *arena) {
    return nnl_matrix_product(nnl_matrix_product(a, c, arena), nnl_matrix_transpose(b, arena),
                              arena);
}

/* Both have rows that are combinations of the terms. A row of coefficients for each target. */
static nnl_matrix regress(nnl_matrix targets, nnl_matrix regressors, nnl_matrix covariance,
                          nnl_arena *arena) {
    const nnl_matrix normal = sandwich(regressors, covariance, regressors, arena);
    for (size_t i = 0; i < normal.rows; i++) {
        nnl_row(normal, i)[i] += RIDGE;
    }
    return nnl_matrix_transpose(
        nnl_matrix_solve(normal, sandwich(regressors, covariance, targets, arena), arena), arena);
}

/* Rows that pick `count` signals, from `first` on, at each of `times` samples from `time` on. */
static nnl_matrix pick(const nnl_subspace *self, size_t time, size_t times, size_t first,
                       size_t count, nnl_arena *arena) {
    const nnl_matrix rows = nnl_matrix_new(times * count, self->covariance.columns, arena);
    for (size_t i = 0; i < rows.rows; i++) {
        nnl_row(rows,
                i)[(time + i / count) * (self->n_inputs + self->n_outputs) + first + i % count] = 1;
    }
    return rows;
}

static nnl_matrix stack(nnl_matrix top, nnl_matrix bottom, nnl_arena *arena) {
    const nnl_matrix both = nnl_matrix_new(top.rows + bottom.rows, top.columns, arena);
    nnl_matrix_place(both, 0, 0, top);
    nnl_matrix_place(both, top.rows, 0, bottom);
    return both;
}

static size_t find_covariance(nnl_subspace *self, const nnl_dataset *records, const size_t *delays,
                              nnl_arena *arena) {
    const size_t width = self->n_inputs + self->n_outputs;
    const size_t count = 2 * self->horizon * width;
    nnl_term *terms = NNL_NEW(arena, nnl_term, count + 1);
    for (size_t j = 0; j < count; j++) {
        const size_t i = j % width;
        const size_t lag = 2 * self->horizon - 1 - j / width;
        terms[j] = i < self->n_inputs ? (nnl_term){records->inputs[i], lag + delays[i]}
                                      : (nnl_term){records->targets[i - self->n_inputs], lag};
    }
    const nnl_moments moments = nnl_moments_of(terms, count + 1, records, arena);
    const nnl_matrix means = nnl_matrix_block(moments.products, 0, count, count, 1, arena);
    self->covariance =
        nnl_matrix_sum(nnl_matrix_block(moments.products, 0, 0, count, count, arena), -1,
                       nnl_matrix_product(means, nnl_matrix_transpose(means, arena), arena), arena);
    return moments.rows;
}

nnl_subspace nnl_subspace_of(const nnl_dataset *records, const size_t *delays, size_t horizon,
                             nnl_arena *arena) {
    nnl_subspace self = {
        .n_inputs = records->n_inputs, .n_outputs = records->n_targets, .horizon = horizon};
    const size_t width = self.n_inputs + self.n_outputs;
    if (find_covariance(&self, records, delays, arena) < 2 * horizon * width) {
        return self;
    }
    const nnl_matrix past = pick(&self, 0, horizon, 0, width, arena);
    const nnl_matrix inputs = pick(&self, horizon, horizon, 0, self.n_inputs, arena);
    const nnl_matrix outputs = pick(&self, horizon, horizon, self.n_inputs, self.n_outputs, arena);
    const nnl_matrix fit = regress(outputs, stack(past, inputs, arena), self.covariance, arena);
    const nnl_matrix by_past = nnl_matrix_block(fit, 0, 0, fit.rows, past.rows, arena);
    const nnl_matrix explained = nnl_matrix_product(by_past, past, arena);

    double *strengths = NNL_NEW(arena, double, fit.rows);
    const nnl_matrix directions = nnl_matrix_eigenvectors(
        sandwich(explained, self.covariance, explained, arena), strengths, arena);
    self.states = nnl_matrix_product(directions, by_past, arena);
    for (size_t i = 0; i < fit.rows; i++) {
        for (size_t j = 0; j < past.rows; j++) {
            nnl_row(self.states, i)[j] /= sqrt(nnl_max(strengths[i], RIDGE));
        }
    }
    return self;
}

nnl_linear nnl_subspace_model(const nnl_subspace *self, size_t order, nnl_arena *arena) {
    const size_t horizon = self->horizon;
    const size_t n_inputs = self->n_inputs;
    const size_t width = n_inputs + self->n_outputs;
    const nnl_matrix states = nnl_matrix_block(self->states, 0, 0, order, horizon * width, arena);
    const nnl_matrix now =
        nnl_matrix_product(states, pick(self, 0, horizon, 0, width, arena), arena);
    const nnl_matrix next =
        nnl_matrix_product(states, pick(self, 1, horizon, 0, width, arena), arena);
    const nnl_matrix fit = regress(
        stack(next, pick(self, horizon, 1, n_inputs, self->n_outputs, arena), arena),
        stack(now, pick(self, horizon, 1, 0, n_inputs, arena), arena), self->covariance, arena);
    return (nnl_linear){nnl_matrix_block(fit, 0, 0, order, order, arena),
                        nnl_matrix_block(fit, 0, order, order, n_inputs, arena),
                        nnl_matrix_block(fit, order, 0, self->n_outputs, order, arena),
                        nnl_matrix_block(fit, order, order, self->n_outputs, n_inputs, arena),
                        true};
}
