#include "nn/data/scaling.h"

#include "core/step/real.h"

#define EACH_SCORED_ROW(row, data)                                     \
    for (const nnl_stretch *stretch = (data)->stretches;               \
         stretch < (data)->stretches + (data)->n_stretches; stretch++) \
        for (size_t row = stretch->first + stretch->unscored;          \
             row < stretch->first + stretch->count; row++)

static double mean_of(const double *column, const nnl_dataset *rows) {
    double sum = 0;
    EACH_SCORED_ROW (row, rows) {
        sum += column[row];
    }
    return sum / (double)nnl_dataset_scored_rows(rows);
}

/* Of the two columns, each less its centre and over its spread. */
static double covariance(const nnl_scaling *self, double *const *columns, size_t i, size_t j,
                         const nnl_dataset *rows) {
    const double over_i = 1 / self->spreads[i];
    const double over_j = 1 / self->spreads[j];
    double sum = 0;
    EACH_SCORED_ROW (row, rows) {
        sum += (columns[i][row] - self->centres[i]) * over_i *
               ((columns[j][row] - self->centres[j]) * over_j);
    }
    return sum / (double)nnl_dataset_scored_rows(rows);
}

static void standardise(nnl_scaling *self, double *const *columns, size_t i,
                        const nnl_dataset *rows) {
    const double width = self->highs[i] - self->lows[i];
    self->centres[i] = width > 0 ? mean_of(columns[i], rows) : self->lows[i];
    self->spreads[i] = width > 0 ? width : 1;
    self->spreads[i] *= width > 0 ? sqrt(covariance(self, columns, i, i, rows)) : 1;
}

nnl_scaling nnl_scaling_fit(double *const *columns, size_t count, const nnl_dataset *rows,
                            nnl_range range, nnl_arena *arena) {
    nnl_scaling self = {
        .count = count,
        .centres = NNL_NEW(arena, double, count),
        .spreads = NNL_NEW(arena, double, count),
        .lows = NNL_NEW(arena, double, count),
        .highs = NNL_NEW(arena, double, count),
    };
    for (size_t i = 0; i < count; i++) {
        double low = INFINITY;
        double high = -INFINITY;
        EACH_SCORED_ROW (row, rows) {
            low = nnl_min(low, columns[i][row]);
            high = nnl_max(high, columns[i][row]);
        }
        self.lows[i] = low;
        self.highs[i] = high;
        self.spreads[i] = 1;
        if (range.low < range.high) {
            self.spreads[i] = high > low ? (high - low) / (range.high - range.low) : 1;
            self.centres[i] = (low + high) / 2 - self.spreads[i] * (range.low + range.high) / 2;
        } else if (range.low != 0) {
            standardise(&self, columns, i, rows);
        }
    }
    return self;
}

/* With the correlations C = V L V', the mixing is L^(-1/2) V' / 2. */
double nnl_scaling_decorrelate(nnl_scaling *self, double *const *columns, const nnl_dataset *rows,
                               nnl_arena *arena) {
    const size_t n = self->count;
    const nnl_matrix c = nnl_matrix_new(n, n, arena);
    double *l = NNL_NEW(arena, double, n);
    for (size_t i = 0; i < n; i++) {
        standardise(self, columns, i, rows);
        for (size_t j = 0; j <= i; j++) {
            nnl_row(c, i)[j] = covariance(self, columns, i, j, rows);
        }
    }
    const nnl_matrix v = nnl_matrix_eigenvectors(c, l, arena);
    self->mixing = NNL_NEW(arena, double, n *n);
    const double widest = nnl_max(l[0], 1);
    double narrowest = widest;
    for (size_t i = 0; i < n; i++) {
        const double variance = l[i];
        const bool is_flat = variance < 1e-13 * widest; /* a constant or repeated column */
        narrowest = is_flat ? narrowest : nnl_min(narrowest, variance);
        for (size_t j = 0; !is_flat && j < n; j++) {
            self->mixing[i * n + j] =
                nnl_row(v, i)[j] / (2 * sqrt(nnl_max(variance, 1e-6 * widest)));
        }
    }
    return sqrt(widest / narrowest);
}

void nnl_scaling_apply_columns(const nnl_scaling *self, double *const *columns, size_t rows,
                               nnl_arena *arena) {
    const size_t n = self->count;
    for (size_t i = 0; !self->mixing && i < n; i++) {
        const double centre = self->centres[i];
        const double spread = self->spreads[i];
        double *column = columns[i];
        NNL_SIMD
        for (size_t row = 0; row < rows; row++) {
            column[row] = (column[row] - centre) / spread;
        }
    }
    double *x = NNL_NEW(arena, double, 2 * n);
    for (size_t row = 0; self->mixing && row < rows; row++) {
        for (size_t i = 0; i < n; i++) {
            x[i] = columns[i][row];
        }
        nnl_scaling_apply(self, x, x + n);
        for (size_t i = 0; i < n; i++) {
            columns[i][row] = x[n + i];
        }
    }
}

void nnl_scaling_apply(const nnl_scaling *self, const double *x, double *scaled) {
    const nnl_scaler scaler = nnl_scaler_of(self);
    nnl_scaler_apply(&scaler, x, scaled);
}

void nnl_scaling_undo(const nnl_scaling *self, double *values, nnl_arena *arena) {
    const size_t n = self->count;
    const nnl_scaler scaler = nnl_scaler_of(self);
    if (self->mixing) {
        const nnl_matrix mixing = {n, n, self->mixing};
        nnl_put(values, nnl_matrix_fit(mixing, (nnl_matrix){n, 1, values}, n, arena).values, n);
    }
    nnl_scaler_undo(&scaler, values);
}
