#include "sim/report/recorder.h"

#include "core/text.h"

enum { MOST_STRETCHES = 700 }; /* about one for each pixel across a figure */
enum { LOWEST, HIGHEST };

nnl_recorder nnl_recorder_new(const nnl_run *run, FILE *trace, bool sketches, nnl_arena *arena) {
    nnl_recorder self = {.columns = nnl_columns_of(run, arena), .trace = trace};
    const size_t count = self.columns.count;
    self.values = NNL_NEW(arena, double, count);
    self.line = NNL_NEW(arena, char, (count + 1) * NNL_NUMBER_SIZE);
    if (sketches) {
        const size_t rows = run->scenario->clock.last / MOST_STRETCHES + 1;
        self.sketch.rows_in_stretch = rows < 2 ? 2 : rows;
        self.sketch.extremes =
            nnl_alloc(arena, MOST_STRETCHES * count, sizeof *self.sketch.extremes);
    }
    if (trace) {
        nnl_write(trace, "t");
        for (size_t i = 0; i < self.columns.n_traced; i++) {
            nnl_write(trace, ",%s", self.columns.items[i].name);
        }
        nnl_write(trace, "\n");
    }
    return self;
}

static void write_row(const nnl_recorder *self, double t) {
    char *end = self->line + nnl_print_exact(self->line, t);
    for (size_t i = 0; i < self->columns.n_traced; i++) {
        *end++ = ',';
        end += nnl_print_exact(end, self->values[i]);
    }
    *end++ = '\n';
    (void)fwrite_unlocked(self->line, 1, (size_t)(end - self->line), self->trace);
}

static void sketch_row(nnl_sketch *sketch, double t, const double *values, size_t count) {
    const bool is_first = sketch->n_rows % sketch->rows_in_stretch == 0;
    nnl_sketch_point(*extremes)[2] =
        sketch->extremes + sketch->n_rows / sketch->rows_in_stretch * count;
    for (size_t i = 0; i < count; i++) {
        if (is_first || values[i] < extremes[i][LOWEST].value) {
            extremes[i][LOWEST] = (nnl_sketch_point){t, values[i]};
        }
        if (is_first || values[i] >= extremes[i][HIGHEST].value) {
            extremes[i][HIGHEST] = (nnl_sketch_point){t, values[i]};
        }
    }
    sketch->n_rows++;
}

void nnl_recorder_add(void *recorder, const nnl_row_values *row) {
    nnl_recorder *self = recorder;
    nnl_columns_fill(&self->columns, row, self->values);
    if (self->trace) {
        write_row(self, row->t);
    }
    if (self->sketch.extremes) {
        sketch_row(&self->sketch, row->t, self->values, self->columns.count);
    }
}

static size_t n_stretches(const nnl_sketch *sketch) {
    return (sketch->n_rows + sketch->rows_in_stretch - 1) / sketch->rows_in_stretch;
}

void nnl_sketch_write(const nnl_recorder *recorder, FILE *file) {
    const size_t count = recorder->columns.count;
    nnl_write(file, "#");
    for (size_t i = 0; i < count; i++) {
        nnl_write(file, " t %s", recorder->columns.items[i].name);
    }
    for (size_t line = 0; line < 2 * n_stretches(&recorder->sketch); line++) {
        for (size_t i = 0; i < count; i++) {
            const nnl_sketch_point *pair = recorder->sketch.extremes[line / 2 * count + i];
            const nnl_sketch_point point =
                pair[(line % 2 == 1) != (pair[HIGHEST].t < pair[LOWEST].t)];
            nnl_write(file, "%c%.9g %.9g", i == 0 ? '\n' : ' ', point.t, point.value);
        }
    }
    nnl_write(file, "\n");
}

nnl_range nnl_sketch_range(const nnl_recorder *recorder, size_t column) {
    nnl_range range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < n_stretches(&recorder->sketch); i++) {
        const nnl_sketch_point *pair =
            recorder->sketch.extremes[i * recorder->columns.count + column];
        range =
            (nnl_range){fmin(range.low, pair[LOWEST].value), fmax(range.high, pair[HIGHEST].value)};
    }
    return range;
}
