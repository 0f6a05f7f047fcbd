#include "sim/sweep/runner.h"

#include "core/parallel.h"
#include "core/stopwatch.h"
#include <string.h>

/* Ranks work in rounds of about this long, and then report to the leader. */
static constexpr double ROUND_SECONDS = 2;

enum { MOST_GROWTH = 16, MOST_PIECES_IN_SHARE = 1 << 14 };

typedef struct {
    nnl_ledger *ledger;
    const nnl_journal *journal;
    const nnl_study_options *options;
    nnl_batch batch;
    size_t next, end; /* pieces */
    char *outbox;     /* of a rank that does not lead: entries, end to end */
    size_t outbox_size;
} runner;

static size_t n_contenders(const runner *self) {
    return self->ledger->plan->scenario->n_contenders;
}

static void show_progress(const runner *self) {
    const nnl_work_progress *progress = &self->options->progress;
    if (progress->report) {
        progress->report(progress->context, "Runs", self->ledger->runs_done,
                         self->ledger->plan->n_runs * n_contenders(self));
    }
}

static nnl_status keep(runner *self, const nnl_entry_head *entry, nnl_error *err) {
    nnl_ledger_enter(self->ledger, entry);
    show_progress(self);
    return nnl_journal_add(self->journal, entry, nnl_entry_size(self->ledger, entry), err);
}

static nnl_status run_job(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    runner *self = context;
    const size_t job = self->batch.worlds.first * n_contenders(self) + index;
    if (self->ledger->is_done[job]) {
        return NNL_OK;
    }
    const nnl_entry_head *entry = nnl_entry_make(
        self->ledger, &self->batch, job / n_contenders(self), job % n_contenders(self), arena);
    const size_t size = nnl_entry_size(self->ledger, entry);
    nnl_status status = NNL_OK;
#pragma omp critical(nnl_sweep_entry)
    if (self->outbox) {
        memcpy(self->outbox + self->outbox_size, entry, size);
        self->outbox_size += size;
    } else {
        status = keep(self, entry, err);
    }
    return status;
}

static nnl_status run_some_worlds(void *context, nnl_arena *arena, nnl_error *err) {
    runner *self = context;
    NNL_TRY(nnl_batch_make_worlds(&self->batch, self->next, arena, err));
    const size_t count = (self->batch.worlds.end - self->next) * n_contenders(self);
    self->next = self->batch.worlds.end;
    return nnl_jobs_run((nnl_jobs){run_job, self, count, self->options->threads}, nullptr, err);
}

static nnl_status run_some_designs(void *context, nnl_arena *arena, nnl_error *err) {
    runner *self = context;
    NNL_TRY(nnl_batch_make_designs(&self->batch, self->next, self->end, arena, err));
    while (self->next < self->batch.designs.end) {
        NNL_TRY(nnl_arena_run_briefly(arena, run_some_worlds, self, err));
    }
    return NNL_OK;
}

static nnl_status run_share(runner *self, nnl_arena *arena, nnl_error *err) {
    while (self->next < self->end) {
        NNL_TRY(nnl_arena_run_briefly(arena, run_some_designs, self, err));
    }
    return NNL_OK;
}

static size_t share_size(const runner *self) {
    size_t size = 0;
    for (size_t piece = self->next; piece < self->end; piece++) {
        size += n_contenders(self) *
                nnl_entry_size(self->ledger, &(nnl_entry_head){.piece = (uint32_t)piece});
    }
    return size;
}

static nnl_status take_delivery(runner *self, size_t rank, nnl_arena *scratch, nnl_error *err) {
    size_t size = 0;
    self->options->ranks->receive(rank, &size, sizeof size);
    char *entries = nnl_alloc(scratch, 1, size);
    self->options->ranks->receive(rank, entries, size);
    nnl_status status = NNL_OK;
    for (size_t at = 0; status == NNL_OK && at < size;
         at += nnl_entry_size(self->ledger, (void *)(entries + at))) {
        status = keep(self, (void *)(entries + at), err);
    }
    nnl_arena_free(scratch);
    return status;
}

static nnl_status run_round(void *context, nnl_arena *arena, nnl_error *err) {
    runner *self = context;
    const nnl_ranks *ranks = self->options->ranks;
    self->outbox = ranks->index > 0 ? nnl_alloc(arena, 1, share_size(self)) : nullptr;
    self->outbox_size = 0;
    nnl_status status = run_share(self, arena, err);
    if (ranks->index > 0) {
        ranks->send(&self->outbox_size, sizeof self->outbox_size);
        ranks->send(self->outbox, self->outbox_size);
    }
    for (size_t rank = 1; ranks->index == 0 && rank < ranks->count; rank++) {
        const nnl_status own = take_delivery(self, rank, nnl_arena_within(arena), err);
        status = status == NNL_OK ? own : status;
    }
    return nnl_ranks_agree(ranks, status, err);
}

static nnl_status run_rounds(runner *self, nnl_arena *arena, nnl_error *err) {
    const nnl_ranks *ranks = self->options->ranks;
    const size_t end = self->end;
    const size_t least = nnl_team_size(self->options->threads, NNL_NONE);
    size_t share = least; /* pieces for each rank */
    for (size_t first = self->next; first < end;) {
        ranks->broadcast(&share, sizeof share);
        const size_t count =
            share * ranks->count < end - first ? share * ranks->count : end - first;
        const double start = nnl_seconds();
        self->next = first + count * ranks->index / ranks->count;
        self->end = first + count * (ranks->index + 1) / ranks->count;
        NNL_TRY(nnl_arena_run_briefly(arena, run_round, self, err));
        first += count;
        const double growth = fmin(ROUND_SECONDS / (nnl_seconds() - start), MOST_GROWTH);
        share = (size_t)nnl_clamp(growth * (double)share, (double)least, MOST_PIECES_IN_SHARE);
    }
    return NNL_OK;
}

nnl_status nnl_sweep_run(nnl_ledger *ledger, const nnl_journal *journal,
                         const nnl_study_options *options, nnl_arena *arena, nnl_error *err) {
    runner self = {ledger, journal, options,
                   .batch = {.plan = ledger->plan, .threads = options->threads},
                   .end = nnl_plan_pieces(ledger->plan)};
    const size_t n_jobs = self.end * n_contenders(&self);
    nnl_ranks_broadcast(options->ranks, ledger->is_done, n_jobs * sizeof *ledger->is_done);
    size_t first_undone = 0;
    while (first_undone < n_jobs && ledger->is_done[first_undone]) {
        first_undone++;
    }
    self.next = first_undone / n_contenders(&self);
    show_progress(&self);
    return options->ranks ? run_rounds(&self, arena, err) : run_share(&self, arena, err);
}
