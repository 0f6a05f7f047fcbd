#include "sim/report/sketch.h"

#include "core/text.h"

enum { MOST_STRETCHES = 700 }; /* about one for each pixel across a figure */
enum { LOWEST, HIGHEST };

nnl_sketch nnl_sketch_new(size_t most_rows, size_t columns, nnl_arena *arena) {
    const size_t rows = (most_rows + MOST_STRETCHES - 1) / MOST_STRETCHES;
    return (nnl_sketch){nnl_alloc(arena, MOST_STRETCHES * columns, 2 * sizeof(nnl_sketch_point)),
                        columns, rows < 2 ? 2 : rows, 0};
}

void nnl_sketch_add(nnl_sketch *self, double t, const double *values) {
    const bool is_first = self->n_rows % self->rows_in_stretch == 0;
    nnl_sketch_point(*extremes)[2] =
        self->extremes + self->n_rows / self->rows_in_stretch * self->columns;
    for (size_t i = 0; i < self->columns; i++) {
        if (is_first || values[i] < extremes[i][LOWEST].value) {
            extremes[i][LOWEST] = (nnl_sketch_point){t, values[i]};
        }
        if (is_first || values[i] >= extremes[i][HIGHEST].value) {
            extremes[i][HIGHEST] = (nnl_sketch_point){t, values[i]};
        }
    }
    self->n_rows++;
}

static size_t n_stretches(const nnl_sketch *self) {
    return (self->n_rows + self->rows_in_stretch - 1) / self->rows_in_stretch;
}

void nnl_sketch_write(const nnl_sketch *self, FILE *file) {
    for (size_t line = 0; line < 2 * n_stretches(self); line++) {
        for (size_t i = 0; i < self->columns; i++) {
            const nnl_sketch_point *pair = self->extremes[line / 2 * self->columns + i];
            const nnl_sketch_point point =
                pair[(line % 2 == 1) != (pair[HIGHEST].t < pair[LOWEST].t)];
            nnl_write(file, "%.9g %.9g%c", point.t, point.value,
                      i + 1 < self->columns ? ' ' : '\n');
        }
    }
}

nnl_range nnl_sketch_range(const nnl_sketch *self, size_t column) {
    nnl_range range = NNL_NO_RANGE;
    for (size_t i = 0; i < n_stretches(self); i++) {
        const nnl_sketch_point *pair = self->extremes[i * self->columns + column];
        range = nnl_range_around(range, (nnl_range){pair[LOWEST].value, pair[HIGHEST].value});
    }
    return range;
}
