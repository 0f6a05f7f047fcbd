/* What the clustering methods share. */
#include "nn/cluster/cluster.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum { FEWEST_SAMPLED = 4096, ROWS_PER_CENTRE = 8 };

nnl_dataset nnl_cluster_sample(const nnl_dataset *data, size_t count, nnl_arena *arena) {
    const size_t wanted =
        ROWS_PER_CENTRE * count > FEWEST_SAMPLED ? ROWS_PER_CENTRE * count : FEWEST_SAMPLED;
    return nnl_dataset_rows(data, 0, wanted < data->rows ? wanted : data->rows, arena);
}

NNL_CLONED void nnl_squared_distances(const nnl_dataset *data, const double *point,
                                      double *squares) {
    const size_t rows = data->rows;
    memset(squares, 0, rows * sizeof *squares);
    for (size_t i = 0; i < data->n_inputs; i++) {
        const double *column = data->inputs[i];
        const double own = point[i];
        NNL_SIMD
        for (size_t row = 0; row < rows; row++) {
            squares[row] += (column[row] - own) * (column[row] - own);
        }
    }
}

NNL_CLONED void nnl_cluster_assign(const nnl_dataset *data, nnl_matrix centres, size_t *owners,
                                   double *work) {
    const size_t rows = data->rows;
    double *least = work + rows;
    nnl_squared_distances(data, centres.values, least);
    memset(owners, 0, rows * sizeof *owners);
    for (size_t j = 1; j < centres.rows; j++) {
        nnl_squared_distances(data, nnl_row(centres, j), work);
        NNL_SIMD
        for (size_t row = 0; row < rows; row++) {
            owners[row] = work[row] < least[row] ? j : owners[row];
            least[row] = nnl_min(work[row], least[row]);
        }
    }
}

nnl_matrix nnl_cluster_bounds(const nnl_dataset *data, nnl_arena *arena) {
    const nnl_matrix bounds = nnl_matrix_new(2, data->n_inputs, arena);
    for (size_t i = 0; i < data->n_inputs; i++) {
        gsl_stats_minmax(nnl_row(bounds, 0) + i, nnl_row(bounds, 1) + i, data->inputs[i], 1,
                         data->rows);
    }
    return bounds;
}

/* Distances grow as the root of the number of inputs n, and `count` cells that fill a cube have a
 * side of count^(-1/n). */
double nnl_cluster_radius(const nnl_clustering *job, nnl_matrix bounds) {
    const double n = (double)bounds.columns;
    const double usual = job->finds_count ? 0.15 * sqrt(n) : pow((double)job->count, -1 / n);
    double widest = 0;
    for (size_t i = 0; i < bounds.columns; i++) {
        widest = nnl_max(widest, nnl_row(bounds, 1)[i] - nnl_row(bounds, 0)[i]);
    }
    return (isnan(job->radius) ? usual : job->radius) * (widest > 0 ? widest : 1);
}

nnl_matrix nnl_cluster_rows(const nnl_clustering *job, nnl_arena *arena) {
    const size_t n = job->data->n_inputs;
    nnl_matrix centres = nnl_matrix_new(job->count, n, arena);
    centres.rows = 0;
    for (size_t row = 0; row < job->data->rows && centres.rows < job->count; row++) {
        double *next = nnl_row(centres, centres.rows);
        nnl_dataset_input_row(job->data, row, next);
        size_t shared = 0;
        for (size_t j = 0; j < centres.rows && shared < n; j++) {
            for (shared = 0; shared < n && nnl_row(centres, j)[shared] == next[shared];) {
                shared++;
            }
        }
        centres.rows += shared < n;
    }
    return centres;
}
