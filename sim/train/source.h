/* A study's rows: from a file, listed in the study, or generated from equations on a grid. */
#ifndef NNL_SIM_TRAIN_SOURCE_H
#define NNL_SIM_TRAIN_SOURCE_H

#include "core/config/param.h"
#include "core/table/table.h"

typedef struct {
    nnl_table table;
    const char *name; /* for people: the path as it was typed, or what kind of rows these are */
    size_t n_axes;    /* of a grid; they are the first columns */
    const nnl_node *inputs,
        *outputs; /* of a simulated experiment, the plant's; otherwise nullptr */
} nnl_source;

/* Of zeros, with every row on the line of `at`. */
nnl_table nnl_source_table(nnl_where at, size_t n_rows, size_t n_columns, nnl_arena *arena);

extern const nnl_param nnl_source_params[];

nnl_status nnl_source_read(const nnl_node *node, nnl_source *source, nnl_arena *arena,
                           nnl_error *err);

#endif
