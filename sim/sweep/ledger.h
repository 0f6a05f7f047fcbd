/* What is kept of a sweep's runs: a record of each, and glimpses of a few hundred.
 *
 * An entry holds those of one controller on one piece. As plain bytes, it is what a thread hands
 * in, what a rank sends, and what the journal keeps. */
#ifndef NNL_SIM_SWEEP_LEDGER_H
#define NNL_SIM_SWEEP_LEDGER_H

#include "sim/sweep/batch.h"

typedef struct {
    unsigned samples : 30;
    unsigned status : 2;   /* an nnl_run_status */
    float training_length; /* of its design */
    double metrics[];
} nnl_record;

typedef struct {
    uint32_t piece, contender;
    uint64_t checksum; /* of those, and of the records and glimpses that follow */
} nnl_entry_head;

typedef struct {
    const nnl_plan *plan;
    size_t record_size; /* in bytes */
    size_t n_glimpses;  /* for each controller */
    bool *is_done;      /* [piece * n_contenders + contender] */
    size_t runs_done;   /* summed over the controllers */
    char *records;      /* by controller, and then by run; only the leading rank has these two */
    float *glimpses;
} nnl_ledger;

nnl_ledger nnl_ledger_new(const nnl_plan *plan, bool with_glimpses, bool keeps_entries,
                          nnl_arena *arena);

static inline const nnl_record *nnl_ledger_record(const nnl_ledger *self, size_t contender,
                                                  size_t run) {
    return (const void *)(self->records +
                          (contender * self->plan->n_runs + run) * self->record_size);
}

const float *nnl_ledger_glimpses(const nnl_ledger *self, size_t contender);

/* In bytes, with its head; 0 if the head names none of this plan's. */
size_t nnl_entry_size(const nnl_ledger *self, const nnl_entry_head *head);

/* Runs a piece of the batch. */
const nnl_entry_head *nnl_entry_make(const nnl_ledger *self, const nnl_batch *batch, size_t piece,
                                     size_t contender, nnl_arena *arena);

bool nnl_entry_is_whole(const nnl_ledger *self, const nnl_entry_head *entry);

void nnl_ledger_enter(nnl_ledger *self, const nnl_entry_head *entry);

#endif
