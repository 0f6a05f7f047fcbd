#include "nn/data/dataset.h"

static nnl_dataset over_columns(double **columns, size_t rows, size_t n_inputs, size_t n_targets,
                                nnl_arena *arena) {
    return (nnl_dataset){
        .rows = rows,
        .n_inputs = n_inputs,
        .n_targets = n_targets,
        .inputs = columns,
        .targets = columns + n_inputs,
        .stretches = NNL_COPY(arena, nnl_stretch, &(nnl_stretch){.count = rows}, 1),
        .n_stretches = 1,
    };
}

nnl_dataset nnl_dataset_new(size_t rows, size_t n_inputs, size_t n_targets, nnl_arena *arena) {
    double **columns = NNL_NEW(arena, double *, n_inputs + n_targets);
    for (size_t i = 0; i < n_inputs + n_targets; i++) {
        columns[i] = NNL_NEW(arena, double, rows);
    }
    return over_columns(columns, rows, n_inputs, n_targets, arena);
}

nnl_dataset nnl_dataset_rows(const nnl_dataset *data, size_t first, size_t count,
                             nnl_arena *arena) {
    const size_t n = data->n_inputs;
    double **columns = NNL_NEW(arena, double *, n + data->n_targets);
    for (size_t i = 0; i < n + data->n_targets; i++) {
        columns[i] = (i < n ? data->inputs[i] : data->targets[i - n]) + first;
    }
    return over_columns(columns, count, n, data->n_targets, arena);
}

size_t nnl_dataset_scored_rows(const nnl_dataset *data) {
    size_t rows = 0;
    for (size_t i = 0; i < data->n_stretches; i++) {
        rows += data->stretches[i].count - data->stretches[i].unscored;
    }
    return rows;
}

size_t nnl_dataset_longest(const nnl_dataset *data) {
    size_t longest = 0;
    for (size_t i = 0; i < data->n_stretches; i++) {
        longest = data->stretches[i].count > longest ? data->stretches[i].count : longest;
    }
    return longest;
}
