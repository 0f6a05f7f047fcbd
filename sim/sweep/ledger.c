#include "sim/sweep/ledger.h"

#include "sim/loop/glimpse.h"
#include "sim/loop/metrics.h"
#include <string.h>

enum { MOST_GLIMPSES = 256 };

nnl_ledger nnl_ledger_new(const nnl_plan *plan, bool with_glimpses, bool keeps_entries,
                          nnl_arena *arena) {
    const nnl_scenario *scenario = plan->scenario;
    const size_t n = scenario->n_contenders;
    nnl_ledger self = {
        .plan = plan,
        .record_size = sizeof(nnl_record) + nnl_metrics_count(scenario) * sizeof(double),
        .n_glimpses = !with_glimpses                 ? 0
                      : plan->n_runs < MOST_GLIMPSES ? plan->n_runs
                                                     : MOST_GLIMPSES,
        .is_done = NNL_NEW(arena, bool, nnl_plan_pieces(plan) * n),
    };
    if (keeps_entries) {
        self.records = nnl_alloc(arena, n * plan->n_runs, self.record_size);
        self.glimpses = NNL_NEW(arena, float, n *self.n_glimpses *nnl_glimpse_size(scenario));
    }
    return self;
}

const float *nnl_ledger_glimpses(const nnl_ledger *self, size_t contender) {
    return self->glimpses + contender * self->n_glimpses * nnl_glimpse_size(self->plan->scenario);
}

/* How many of the runs before this one are glimpsed. */
static size_t glimpses_before(const nnl_ledger *self, size_t run) {
    size_t count = run * self->n_glimpses / self->plan->n_runs;
    while (count < self->n_glimpses && nnl_plan_spread(self->plan, count, self->n_glimpses) < run) {
        count++;
    }
    return count;
}

typedef struct {
    size_t first_run, n_runs, first_glimpse;
    size_t records_size, glimpses_size; /* in bytes */
} extent;

static extent extent_of(const nnl_ledger *self, size_t piece) {
    const size_t first = piece * NNL_LANES;
    const size_t end = nnl_piece_end(self->plan, piece);
    const size_t before = glimpses_before(self, first);
    return (extent){first, end - first, before, (end - first) * self->record_size,
                    (glimpses_before(self, end) - before) * nnl_glimpse_size(self->plan->scenario) *
                        sizeof(float)};
}

size_t nnl_entry_size(const nnl_ledger *self, const nnl_entry_head *head) {
    if (head->piece >= nnl_plan_pieces(self->plan) ||
        head->contender >= self->plan->scenario->n_contenders) {
        return 0;
    }
    const extent own = extent_of(self, head->piece);
    return sizeof *head + own.records_size + own.glimpses_size;
}

static uint64_t checksum_of(const nnl_ledger *self, const nnl_entry_head *entry) {
    const size_t size = nnl_entry_size(self, entry);
    nnl_rng sum = {(uint64_t)entry->piece << 32U | entry->contender};
    for (size_t at = sizeof *entry; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)entry + at, sizeof word);
        sum.state = nnl_rng_next(&sum) ^ word;
    }
    return nnl_rng_next(&sum);
}

bool nnl_entry_is_whole(const nnl_ledger *self, const nnl_entry_head *entry) {
    return entry->checksum == checksum_of(self, entry);
}

static void hand_out_glimpses(const nnl_ledger *self, extent own, float *room, nnl_run *runs,
                              size_t count) {
    const size_t size = nnl_glimpse_size(self->plan->scenario);
    for (size_t i = 0; i * size * sizeof *room < own.glimpses_size; i++) {
        const size_t run = nnl_plan_spread(self->plan, own.first_glimpse + i, self->n_glimpses);
        nnl_glimpse_clear(self->plan->scenario, room + i * size);
        for (size_t lane = 0; lane < count; lane++) {
            runs[lane].glimpse = runs[lane].number == run ? room + i * size : runs[lane].glimpse;
        }
    }
}

const nnl_entry_head *nnl_entry_make(const nnl_ledger *self, const nnl_batch *batch, size_t piece,
                                     size_t contender, nnl_arena *arena) {
    const size_t n_metrics = nnl_metrics_count(self->plan->scenario);
    const extent own = extent_of(self, piece);
    nnl_entry_head *entry =
        nnl_alloc(arena, 1, sizeof *entry + own.records_size + own.glimpses_size);
    char *records = (char *)(entry + 1);
    nnl_run *runs = nullptr;
    nnl_outcome outcomes[NNL_LANES];
    const size_t count = nnl_batch_runs(batch, piece, contender, &runs, arena);
    hand_out_glimpses(self, own, (void *)(records + own.records_size), runs, count);
    nnl_loop_run(runs, count, nullptr, outcomes, arena);
    for (size_t i = 0, lane = 0; i < own.n_runs; i++) {
        nnl_record *record = (void *)(records + i * self->record_size);
        if (lane == count || runs[lane].number != own.first_run + i) {
            *record = (nnl_record){.status = NNL_RUN_REFUSED, .training_length = NAN};
            nnl_lanes_fill(n_metrics, NAN, record->metrics);
            continue;
        }
        *record = (nnl_record){.samples = outcomes[lane].samples & ((1U << 30U) - 1),
                               .status = outcomes[lane].status & 3U,
                               .training_length =
                                   (float)nnl_controller_training_length(runs[lane].controller)};
        nnl_put(record->metrics, outcomes[lane++].metrics, n_metrics);
    }
    *entry = (nnl_entry_head){.piece = (uint32_t)piece, .contender = (uint32_t)contender};
    entry->checksum = checksum_of(self, entry);
    return entry;
}

void nnl_ledger_enter(nnl_ledger *self, const nnl_entry_head *entry) {
    const nnl_scenario *scenario = self->plan->scenario;
    const extent own = extent_of(self, entry->piece);
    const char *records = (const char *)(entry + 1);
    bool *is_done = &self->is_done[entry->piece * scenario->n_contenders + entry->contender];
    memcpy(self->records +
               (entry->contender * self->plan->n_runs + own.first_run) * self->record_size,
           records, own.records_size);
    memcpy(self->glimpses + (entry->contender * self->n_glimpses + own.first_glimpse) *
                                nnl_glimpse_size(scenario),
           records + own.records_size, own.glimpses_size);
    self->runs_done += *is_done ? 0 : own.n_runs;
    *is_done = true;
}
