/* Centres that are the means of their rows: k-means in batch and on line, and fuzzy c-means. */
#include "nn/cluster/cluster.h"

#include <cblas.h>
#include <string.h>

enum { MOST_PASSES = 30, ONLINE_PASSES = 3 };

/* k-means++ (Arthur and Vassilvitskii 2007): a row's chance is its squared distance from the
 * centres so far. */
static nnl_matrix seed(const nnl_dataset *data, const nnl_clustering *job, nnl_arena *arena) {
    nnl_matrix centres = nnl_matrix_new(job->count, data->n_inputs, arena);
    double *least = NNL_NEW(arena, double, data->rows);
    double *squares = NNL_NEW(arena, double, data->rows);
    size_t picked = 0;
    double total = 1;
    for (centres.rows = 0; centres.rows < job->count && total > 0; centres.rows++) {
        nnl_dataset_input_row(data, picked, nnl_row(centres, centres.rows));
        nnl_squared_distances(data, nnl_row(centres, centres.rows), squares);
        total = 0;
        for (size_t row = 0; row < data->rows; row++) {
            least[row] = centres.rows == 0 ? squares[row] : nnl_min(least[row], squares[row]);
            total += least[row];
        }
        double left = nnl_rng_uniform(job->rng, 0, total);
        for (size_t row = 0; row < data->rows && left >= 0; row++) {
            picked = least[row] > 0 ? row : picked;
            left -= least[row];
        }
    }
    return centres;
}

/* Moves a mean of `*count` rows to take in one more. */
static void take_in(const nnl_dataset *data, size_t row, double *mean, double *count) {
    const double share = 1 / ++*count;
    for (size_t i = 0; i < data->n_inputs; i++) {
        mean[i] += share * (data->inputs[i][row] - mean[i]);
    }
}

nnl_matrix nnl_cluster_kmeans(const nnl_clustering *job, nnl_arena *arena) {
    const nnl_dataset data = nnl_cluster_sample(job->data, job->count, arena);
    const nnl_matrix centres = seed(&data, job, arena);
    size_t *owners = NNL_NEW(arena, size_t, data.rows);
    size_t *earlier = NNL_NEW(arena, size_t, data.rows);
    double *work = NNL_NEW(arena, double, 2 * data.rows);
    double *counts = NNL_NEW(arena, double, centres.rows);
    for (size_t pass = 0; pass < MOST_PASSES; pass++) {
        nnl_cluster_assign(&data, centres, owners, work);
        if (pass > 0 && memcmp(owners, earlier, data.rows * sizeof *owners) == 0) {
            break;
        }
        memcpy(earlier, owners, data.rows * sizeof *owners);
        memset(counts, 0, centres.rows * sizeof *counts);
        for (size_t row = 0; row < data.rows; row++) {
            take_in(&data, row, nnl_row(centres, owners[row]), &counts[owners[row]]);
        }
    }
    return centres;
}

/* MacQueen (1967): each row draws its nearest centre, at a rate of one over that centre's wins. */
nnl_matrix nnl_cluster_online_kmeans(const nnl_clustering *job, nnl_arena *arena) {
    const nnl_dataset data = nnl_cluster_sample(job->data, job->count, arena);
    const nnl_matrix centres = seed(&data, job, arena);
    double *wins = NNL_NEW(arena, double, centres.rows);
    for (size_t step = 0; step < ONLINE_PASSES * data.rows; step++) {
        const size_t row = step % data.rows;
        size_t winner = 0;
        double least = INFINITY;
        for (size_t j = 0; j < centres.rows; j++) {
            double square = 0;
            for (size_t i = 0; i < data.n_inputs; i++) {
                const double offset = data.inputs[i][row] - nnl_row(centres, j)[i];
                square += offset * offset;
            }
            winner = square < least ? j : winner;
            least = nnl_min(square, least);
        }
        take_in(&data, row, nnl_row(centres, winner), &wins[winner]);
    }
    return centres;
}

/* (least / d^2)^exponent for each row; the ratio keeps it from overflowing. */
NNL_CLONED static void weigh(const nnl_dataset *data, const double *centre, const double *least,
                             double exponent, double *weights) {
    const size_t rows = data->rows;
    nnl_squared_distances(data, centre, weights);
    NNL_SIMD
    for (size_t row = 0; row < rows; row++) {
        const double ratio = (least[row] + 1e-100) / (weights[row] + 1e-100);
        weights[row] = exp(nnl_max(-200, exponent * log(ratio)));
    }
}

/* Bezdek (1981), with fuzziness f: memberships u are d^(-2/(f-1)) over their sum, and a centre is
 * the mean of the rows, weighed by u^f. The usual f = 2 merges the centres when there are many
 * inputs, so the default falls with their number. */
nnl_matrix nnl_cluster_fuzzy_cmeans(const nnl_clustering *job, nnl_arena *arena) {
    const nnl_dataset data = nnl_cluster_sample(job->data, job->count, arena);
    const nnl_matrix centres = nnl_cluster_kmeans(job, arena);
    const double f =
        isnan(job->fuzziness) ? 1 + nnl_min(1, 2 / (double)data.n_inputs) : job->fuzziness;
    const int rows = (int)data.rows;
    size_t *owners = NNL_NEW(arena, size_t, data.rows);
    double *weights = NNL_NEW(arena, double, 2 * data.rows);
    const double *least = weights + data.rows;
    double *totals = NNL_NEW(arena, double, data.rows);
    for (size_t pass = 0; pass < MOST_PASSES; pass++) {
        nnl_cluster_assign(&data, centres, owners, weights);
        memset(totals, 0, data.rows * sizeof *totals);
        for (size_t j = 0; j < centres.rows; j++) {
            weigh(&data, nnl_row(centres, j), least, 1 / (f - 1), weights);
            cblas_daxpy(rows, 1, weights, 1, totals, 1);
        }
        for (size_t row = 0; row < data.rows; row++) {
            totals[row] = pow(totals[row], -f);
        }
        for (size_t j = 0; j < centres.rows; j++) {
            weigh(&data, nnl_row(centres, j), least, f / (f - 1), weights);
            for (size_t row = 0; row < data.rows; row++) {
                weights[row] *= totals[row];
            }
            const double mass = cblas_dasum(rows, weights, 1);
            for (size_t i = 0; i < data.n_inputs; i++) {
                nnl_row(centres, j)[i] = cblas_ddot(rows, weights, 1, data.inputs[i], 1) / mass;
            }
        }
    }
    return centres;
}
