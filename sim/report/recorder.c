#include "sim/report/recorder.h"

#include "core/text.h"

nnl_recorder nnl_recorder_new(const nnl_run *run, FILE *trace, bool sketches, nnl_arena *arena) {
    nnl_recorder self = {.columns = nnl_columns_of(run, arena), .trace = trace};
    const size_t count = self.columns.count;
    self.values = NNL_NEW(arena, double, count);
    self.line = NNL_NEW(arena, char, (count + 1) * NNL_NUMBER_SIZE);
    if (sketches) {
        self.sketch = nnl_sketch_new(run->scenario->clock.last + 1, count, arena);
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

void nnl_recorder_add(void *recorder, const nnl_row_values *row) {
    nnl_recorder *self = recorder;
    nnl_columns_fill(&self->columns, row, self->values);
    if (self->trace) {
        write_row(self, row->t);
    }
    if (self->sketch.extremes) {
        nnl_sketch_add(&self->sketch, row->t, self->values);
    }
}
