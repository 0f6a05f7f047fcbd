/* The entries of an unfinished sweep, in a file of its output folder, so that a sweep which is
 * killed can go on. */
#ifndef NNL_SIM_SWEEP_JOURNAL_H
#define NNL_SIM_SWEEP_JOURNAL_H

#include "sim/sweep/ledger.h"
#include <stdio.h>

typedef struct {
    const char *path;
    FILE *file;
} nnl_journal;

/* Enters what an earlier start of the same sweep by the same program finished. Any other journal is
 * begun again. */
nnl_status nnl_journal_open(nnl_journal *self, const char *folder, uint64_t fingerprint,
                            nnl_ledger *ledger, nnl_arena *arena, nnl_error *err);

nnl_status nnl_journal_add(const nnl_journal *self, const void *entry, size_t size, nnl_error *err);

void nnl_journal_remove(const nnl_journal *self);

#endif
