/* Rows of inputs and targets, stored by column. */
#ifndef NNL_NN_DATA_DATASET_H
#define NNL_NN_DATA_DATASET_H

#include "core/arena.h"

/* Rows that follow each other in time. A recurrent network starts each from rest. */
typedef struct {
    size_t first, count;
    size_t unscored; /* rows at its start that only settle the state */
} nnl_stretch;

/* For a static network there is one stretch, of all the rows. */
typedef struct {
    size_t rows, n_inputs, n_targets;
    double *const *inputs, *const *targets; /* [column][row] */
    const nnl_stretch *stretches;
    size_t n_stretches;
} nnl_dataset;

/* Zeroed, and with one stretch. */
nnl_dataset nnl_dataset_new(size_t rows, size_t n_inputs, size_t n_targets, nnl_arena *arena);

/* A view of some rows, as one stretch. */
nnl_dataset nnl_dataset_rows(const nnl_dataset *data, size_t first, size_t count, nnl_arena *arena);

size_t nnl_dataset_scored_rows(const nnl_dataset *data);

/* The rows of its longest stretch. */
size_t nnl_dataset_longest(const nnl_dataset *data);

static inline void nnl_dataset_input_row(const nnl_dataset *data, size_t row, double *x) {
    for (size_t i = 0; i < data->n_inputs; i++) {
        x[i] = data->inputs[i][row];
    }
}

/* Data in its own units, with its names. */
typedef struct {
    nnl_dataset data;
    const char *const *input_names, *const *target_names;
    /* With classes there is one target, which holds each row's class, counted from 0. */
    const char *const *class_names;
    size_t n_classes;
} nnl_samples;

#endif
