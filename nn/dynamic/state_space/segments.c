#include "nn/dynamic/state_space/segments.h"

#include "core/step/random.h"

static size_t scored_rows(nnl_stretch record, size_t warmup) {
    return record.count > warmup ? record.count - warmup : 0;
}

/* Enough to cover each record. The rest of the last bundle goes where they lie furthest apart. */
static size_t *count_segments(const nnl_dataset *records, size_t warmup, size_t length,
                              size_t *total, nnl_arena *arena) {
    size_t *counts = NNL_NEW(arena, size_t, records->n_stretches);
    *total = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        *total += counts[i] = (scored_rows(records->stretches[i], warmup) + length - 1) / length;
    }
    for (; *total % NNL_BUNDLE != 0; ++*total) {
        size_t widest = 0;
        double widest_gap = 0;
        for (size_t i = 0; i < records->n_stretches; i++) {
            const double gap = (double)scored_rows(records->stretches[i], warmup) /
                               (double)(counts[i] + (counts[i] == 0));
            widest = gap > widest_gap ? i : widest;
            widest_gap = nnl_max(gap, widest_gap);
        }
        counts[widest]++;
    }
    return counts;
}

static void weigh(nnl_segments *self, nnl_arena *arena) {
    const size_t count = self->n_bundles * NNL_BUNDLE;
    self->weights = NNL_NEW(arena, double, self->records->rows);
    self->bundles = NNL_NEW(arena, nnl_stretch, self->n_bundles);
    for (size_t i = 0; i < count; i++) {
        const nnl_segment segment = self->segments[i];
        for (size_t k = self->warmup; k < segment.count; k++) {
            self->weights[segment.first + k]++;
        }
        self->longest = segment.count > self->longest ? segment.count : self->longest;
    }
    for (size_t bundle = 0; bundle < self->n_bundles; bundle++) {
        double rows = 0;
        for (size_t i = bundle * NNL_BUNDLE; i < (bundle + 1) * NNL_BUNDLE; i++) {
            for (size_t k = self->warmup; k < self->segments[i].count; k++) {
                rows += 1 / self->weights[self->segments[i].first + k];
            }
        }
        self->bundles[bundle] = (nnl_stretch){bundle, (size_t)lround(nnl_max(rows, 1)), 0};
    }
    for (size_t row = 0; row < self->records->rows; row++) {
        self->weights[row] = self->weights[row] > 0 ? 1 / sqrt(self->weights[row]) : 0;
    }
}

nnl_segments nnl_segments_cut(const nnl_dataset *records, size_t warmup, size_t length,
                              nnl_arena *arena) {
    size_t total = 0;
    const size_t *counts = count_segments(records, warmup, length, &total, arena);
    nnl_segments self = {.records = NNL_COPY(arena, nnl_dataset, records, 1),
                         .warmup = warmup,
                         .segments = NNL_NEW(arena, nnl_segment, total),
                         .n_bundles = total / NNL_BUNDLE};
    uint32_t *places = NNL_NEW(arena, uint32_t, total);
    nnl_permutation(places, total, &(nnl_rng){0});
    for (size_t i = 0; i < records->n_stretches; i++) {
        const nnl_stretch record = records->stretches[i];
        const size_t scored = scored_rows(record, warmup);
        for (size_t k = 0; k < counts[i]; k++) {
            const size_t start = k * scored / counts[i];
            const size_t rows = scored - start < length ? scored - start : length;
            self.segments[*places++] =
                (nnl_segment){record.first, record.first + start, warmup + rows};
        }
    }
    weigh(&self, arena);
    return self;
}
