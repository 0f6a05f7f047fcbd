#include "sim/identify/grey_box/colour.h"

#include "core/step/real.h"

enum { MOST_ORDER = 60, ROWS_FOR_EACH_LAG = 8 };

typedef struct {
    nnl_matrix errors;
    const size_t *lengths;
    size_t n_runs;
} runs;

static double covariance_at(const runs *self, size_t output, size_t lag) {
    double sum = 0;
    for (size_t r = 0, first = 0; r < self->n_runs; first += self->lengths[r++]) {
        for (size_t row = first + lag; row < first + self->lengths[r]; row++) {
            sum += nnl_row(self->errors, row)[output] * nnl_row(self->errors, row - lag)[output];
        }
    }
    return sum / (double)self->errors.rows;
}

/* Levinson's recursion, to the order that Akaike's criterion picks. Too low an order misses slow
 * noise and narrows the intervals, so the penalty is half of his. */
static nnl_vector autoregress(const runs *self, size_t output, nnl_arena *arena) {
    const size_t rows = self->errors.rows;
    const size_t most = (size_t)fmin(MOST_ORDER, fmin((double)rows / ROWS_FOR_EACH_LAG,
                                                      (double)rows / (double)self->n_runs / 2));
    double covariances[MOST_ORDER + 1] = {covariance_at(self, output, 0)};
    double a[MOST_ORDER] = {0};
    double variance = covariances[0];
    double lowest = (double)rows * log(variance);
    nnl_vector best = {0, NNL_NEW(arena, double, MOST_ORDER)};
    for (size_t order = 1; order <= most && variance > 1e-12 * covariances[0]; order++) {
        double unexplained = covariances[order] = covariance_at(self, output, order);
        for (size_t k = 1; k < order; k++) {
            unexplained -= a[k - 1] * covariances[order - k];
        }
        const double reflection = a[order - 1] = unexplained / variance;
        for (size_t k = 1; 2 * k <= order; k++) {
            const double near = a[k - 1];
            const double far = a[order - k - 1];
            a[k - 1] = near - reflection * far;
            a[order - k - 1] = far - reflection * near;
        }
        variance *= 1 - reflection * reflection;
        const double criterion = (double)rows * log(variance) + (double)order;
        for (size_t k = 0; criterion < lowest && k < order; k++) {
            best.values[k] = a[k];
            best.count = order;
        }
        lowest = fmin(lowest, criterion);
    }
    return best;
}

/* Of a run with zeros before and after it, as the covariances above assume. */
static double innovation(const runs *self, nnl_vector filter, size_t output, size_t first,
                         size_t count, size_t k) {
    double value = k < count ? nnl_row(self->errors, first + k)[output] : 0;
    for (size_t lag = k < count ? 1 : k - count + 1; lag <= filter.count && lag <= k; lag++) {
        value -= filter.values[lag - 1] * nnl_row(self->errors, first + k - lag)[output];
    }
    return value;
}

nnl_colour nnl_colour_fit(nnl_matrix errors, size_t n_outputs, const size_t *lengths, size_t n_runs,
                          nnl_arena *arena) {
    const runs all = {errors, lengths, n_runs};
    const nnl_colour self = {NNL_NEW(arena, nnl_vector, n_outputs),
                             nnl_matrix_new(n_outputs, n_outputs, arena)};
    double *white = NNL_NEW(arena, double, n_outputs);
    for (size_t o = 0; o < n_outputs; o++) {
        self.filters[o] = autoregress(&all, o, arena);
    }
    for (size_t r = 0, first = 0; r < n_runs; first += lengths[r++]) {
        for (size_t k = 0; k < lengths[r] + MOST_ORDER; k++) {
            for (size_t o = 0; o < n_outputs; o++) {
                white[o] = innovation(&all, self.filters[o], o, first, lengths[r], k);
            }
            for (size_t i = 0; i < n_outputs * n_outputs; i++) {
                self.innovations.values[i] +=
                    white[i / n_outputs] * white[i % n_outputs] / (double)errors.rows;
            }
        }
    }
    return self;
}

static void add_outer_product(nnl_matrix sum, double factor, const double *a, const double *b) {
    for (size_t i = 0; i < sum.rows; i++) {
        for (size_t j = 0; j < sum.columns; j++) {
            nnl_row(sum, i)[j] += factor * a[i] * b[j];
        }
    }
}

void nnl_colour_add(const nnl_colour *self, nnl_matrix slopes, nnl_matrix sum) {
    const size_t p = self->innovations.rows;
    for (size_t row = slopes.rows; row-- > 0;) {
        const nnl_vector filter = self->filters[row % p];
        double *own = nnl_row(slopes, row);
        for (size_t lag = 1; lag <= filter.count && row + lag * p < slopes.rows; lag++) {
            for (size_t j = 0; j < slopes.columns; j++) {
                own[j] += filter.values[lag - 1] * nnl_row(slopes, row + lag * p)[j];
            }
        }
        for (size_t j = 0; j < slopes.columns; j++) {
            own[j] = fabs(own[j]) < 1e-100 ? 0 : own[j]; /* denormal numbers are slow */
        }
    }
    for (size_t row = 0; row < slopes.rows; row++) {
        for (size_t o = 0; o < p; o++) {
            add_outer_product(sum, nnl_row(self->innovations, row % p)[o], nnl_row(slopes, row),
                              nnl_row(slopes, row - row % p + o));
        }
    }
}
