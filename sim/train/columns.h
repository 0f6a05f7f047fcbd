/* Which columns of a table are inputs and outputs. */
#ifndef NNL_SIM_TRAIN_COLUMNS_H
#define NNL_SIM_TRAIN_COLUMNS_H

#include "sim/report/findings.h"
#include "sim/train/source.h"

typedef struct {
    const char *name; /* in the model */
    const char *key;  /* finds the column in another file: its name, or its number */
    size_t column;
    bool is_renamed;
} nnl_pick;

typedef struct {
    nnl_pick *items;
    size_t count;
} nnl_picks;

typedef struct {
    nnl_picks inputs, outputs;
    size_t n_columns; /* of the table */
} nnl_selection;

/* From names, numbers from 1, and NAME=COLUMN. A column without a name is called column3. */
nnl_status nnl_picks_read(const nnl_node *node, const nnl_table *table, nnl_picks *picks,
                          nnl_arena *arena, nnl_error *err);

/* Either node may be nullptr; a guess is then explained in a remark. */
nnl_status nnl_selection_read(const nnl_node *inputs, const nnl_node *outputs, bool needs_outputs,
                              const nnl_source *source, nnl_selection *selection,
                              nnl_findings *findings, nnl_error *err);

/* The same columns in another table. */
nnl_status nnl_selection_repeat(const nnl_selection *first, const nnl_table *table,
                                nnl_selection *selection, nnl_arena *arena, nnl_error *err);

#define NNL_UNNAMED_COLUMN "column"

#endif
