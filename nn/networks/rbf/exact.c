/* The exact design: output weights that pass through every row. */
#include "nn/networks/rbf/rbf.h"

#include "nn/cluster/cluster.h"
#include <string.h>

enum { ROWS = NNL_BLOCK_ROWS };

static constexpr double EXACT =
    1e-8; /* the largest miss of an interpolant, on targets of about 1 */

/* LAPACK's, from OpenBLAS: solves by LU factors, and inverts from them. */
void dgesv_(const int *n, const int *n_right, double *matrix, const int *stride, int *pivots,
            double *right, const int *right_stride, int *info);
void dgetri_(const int *n, double *matrix, const int *stride, const int *pivots, double *work,
             const int *work_size, int *info);

/* The centres, each with the mean target of the rows that lie on it. */
static nnl_dataset merged_rows(const nnl_network *net, const nnl_dataset *data, nnl_arena *arena) {
    const nnl_dataset sites = nnl_rbf_centres_as_rows(net, arena);
    size_t *owners = NNL_NEW(arena, size_t, data->rows);
    double *counts = NNL_NEW(arena, double, sites.rows);
    nnl_cluster_assign(data, nnl_rbf_centres(net), owners, NNL_NEW(arena, double, 2 * data->rows));
    for (size_t row = 0; row < data->rows; row++) {
        const double share = 1 / ++counts[owners[row]];
        for (size_t i = 0; i < net->n_outputs; i++) {
            double *mean = &sites.targets[i][owners[row]];
            *mean += share * (data->targets[i][row] - *mean);
        }
    }
    return sites;
}

typedef struct {
    const nnl_network *net;
    nnl_dataset sites;
    double *system, *terms, *y;
    int *pivots;
} interpolation;

static bool passes_through_rows(const interpolation *self) {
    const nnl_network *net = self->net;
    bool is_exact = true;
    for (size_t first = 0; first < self->sites.rows; first += ROWS) {
        const nnl_rows rows = nnl_rows_from(&self->sites, first, self->sites.rows);
        nnl_network_evaluate_block(net, net->weights, rows, self->y, self->terms);
        for (size_t i = 0; i < net->n_outputs; i++) {
            const double *targets = self->sites.targets[i] + first;
            for (size_t row = 0; row < rows.count; row++) {
                is_exact &= fabs(self->y[i * ROWS + row] - targets[row]) < EXACT;
            }
        }
    }
    return is_exact;
}

/* [Phi P; P' 0] [w; a] = [y; 0], where P holds the tail's terms. The hair in place of the 0 settles
 * terms that the rows leave open, such as those of a constant input. */
static bool interpolate(const interpolation *self) {
    const nnl_network *net = self->net;
    const size_t m = self->sites.rows;
    const size_t n = nnl_radial_terms(net->shape);
    for (size_t first = 0; first < m; first += ROWS) {
        const nnl_rows rows = nnl_rows_from(&self->sites, first, m);
        nnl_rbf_terms(net, net->weights, rows, self->terms);
        for (size_t j = 0; j < n; j++) {
            memcpy(self->system + j * n + first, self->terms + j * ROWS,
                   rows.count * sizeof(double));
        }
    }
    for (size_t k = m; k < n; k++) {
        for (size_t j = 0; j < n; j++) {
            self->system[j * n + k] = j < m ? self->system[k * n + j] : -1e-13 * (j == k);
        }
    }
    memset(net->weights, 0, net->n_outputs * n * sizeof *net->weights);
    for (size_t i = 0; i < net->n_outputs; i++) {
        memcpy(net->weights + i * n, self->sites.targets[i], m * sizeof *net->weights);
    }
    const int size = (int)n;
    int info = 0;
    dgesv_(&size, &(int){(int)net->n_outputs}, self->system, &size, self->pivots, net->weights,
           &size, &info);
    return info == 0 && passes_through_rows(self);
}

/* Rippa (1999): left out, row j would be missed by w_j over element j, j of the inverse. */
static double left_out_error(void *context) {
    const interpolation *self = context;
    const size_t n = nnl_radial_terms(self->net->shape);
    const int size = (int)n;
    if (!interpolate(self)) {
        return INFINITY;
    }
    int info = 0;
    dgetri_(&size, self->system, &size, self->pivots, self->terms, &(int){size * ROWS}, &info);
    double squares = 0;
    for (size_t i = 0; i < self->net->n_outputs; i++) {
        for (size_t j = 0; j < self->sites.rows; j++) {
            squares += pow(self->net->weights[i * n + j] / self->system[j * (n + 1)], 2);
        }
    }
    return squares;
}

bool nnl_rbf_interpolate(const nnl_network *net, const nnl_training *task) {
    const size_t n = nnl_radial_terms(net->shape);
    interpolation self = {
        .net = net,
        .sites = merged_rows(net, task->data, task->arena),
        .system = NNL_NEW(task->arena, double, n *n),
        .terms = nnl_network_work(net, task->arena),
        .y = NNL_NEW(task->arena, double, net->n_outputs *ROWS),
        .pivots = NNL_NEW(task->arena, int, n),
    };
    if (nnl_rbf_has_free_widths(net)) {
        nnl_rbf_search_widths(net, task, left_out_error, &self);
    }
    return interpolate(&self);
}
