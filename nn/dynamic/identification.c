#include "nn/dynamic/identification.h"

#include <math.h>

void nnl_identified_remark(nnl_identified *self, const char *text, nnl_arena *arena) {
    *NNL_PUSH(arena, const char *, self->remarks, self->n_remarks) = text;
}

/* Scores the record's rows from `first` to `end`, if there are any. */
static void add_part(nnl_dataset *view, nnl_stretch *stretches, nnl_stretch record, size_t first,
                     size_t end, bool looks_back) {
    const size_t warmup = record.unscored;
    const size_t start = !looks_back ? first : first > warmup ? first - warmup : 0;
    if (end > start + warmup) {
        stretches[view->n_stretches++] = (nnl_stretch){record.first + start, end - start, warmup};
    }
}

void nnl_records_divide(const nnl_dataset *records, double from, double to, nnl_dataset *training,
                        nnl_dataset *held_back, nnl_arena *arena) {
    nnl_stretch *kept = NNL_NEW(arena, nnl_stretch, 2 * records->n_stretches);
    nnl_stretch *held = NNL_NEW(arena, nnl_stretch, records->n_stretches);
    *training = *held_back = *records;
    training->stretches = kept;
    held_back->stretches = held;
    training->n_stretches = held_back->n_stretches = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        const nnl_stretch record = records->stretches[i];
        const double scored = (double)(record.count - record.unscored);
        const size_t first = record.unscored + (size_t)lround(from * scored);
        const size_t end = record.unscored + (size_t)lround(to * scored);
        add_part(training, kept, record, 0, first, false);
        add_part(held_back, held, record, first, end, true);
        add_part(training, kept, record, end, record.count, false);
    }
}
