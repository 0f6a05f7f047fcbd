/* A table's chosen columns as samples, without a copy. */
#ifndef NNL_SIM_TRAIN_SAMPLES_H
#define NNL_SIM_TRAIN_SAMPLES_H

#include "nn/data/dataset.h"
#include "sim/train/columns.h"

typedef struct {
    bool classes;  /* even if the output holds numbers */
    size_t warmup; /* rows */
    const nnl_samples
        *trained; /* for test data, which must keep to its classes; otherwise nullptr */
} nnl_samples_use;

/* Refuses a missing or bad cell. A column of classes is overwritten with their numbers. */
nnl_status nnl_samples_from(const nnl_table *table, const nnl_selection *selection,
                            nnl_samples_use use, nnl_samples *samples, nnl_arena *arena,
                            nnl_error *err);

/* Remarks on classes that look misspelt: those of one row, or that differ only in letter case. */
void nnl_samples_doubt_classes(const nnl_samples *samples, const nnl_table *table,
                               nnl_findings *findings);

/* "121 rows, z from x, y" */
const char *nnl_samples_summary(const nnl_samples *samples, nnl_arena *arena);

#endif
