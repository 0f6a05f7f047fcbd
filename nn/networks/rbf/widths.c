/* The widths of a radial basis network's units. */
#include "nn/networks/rbf/rbf.h"

#include "nn/cluster/cluster.h"
#include <cblas.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum { NEIGHBOURS = 2, MOST_DOUBLINGS = 8, MOST_STRETCHES = 4, SLOPE_ROWS = 256 };

/* sqrt(q) where a unit has half its height; the multiquadric, which rises, has twice. */
static double half_height(const nnl_radial *shape) {
    return sqrt(shape->basis == NNL_RADIAL_GAUSSIAN ? M_LN2 : 3);
}

/* The Gaussian exp(-r^2 / (2 sigma^2)) has half its height at this distance. */
static double spread_of(double sigma) {
    return sigma * sqrt(2 * M_LN2);
}

static void widen(const nnl_network *net, double factor) {
    const nnl_radial *shape = net->shape;
    cblas_dscal((int)(shape->n_units * shape->n_sharpness), 1 / factor,
                net->weights + nnl_radial_sharpness(shape, 0), 1);
}

/* Each unit's distance at half height, in scaled units. A lone centre reaches the farthest row. */
static double *spreads_from_centres(const nnl_network *net, const nnl_dataset *sample,
                                    bool is_common, nnl_arena *arena) {
    const nnl_rbf_settings *given = net->settings;
    const nnl_matrix centres = nnl_rbf_centres(net);
    const size_t m = centres.rows;
    const nnl_dataset others = m > 1 ? nnl_rbf_centres_as_rows(net, arena) : *sample;
    const size_t neighbours = m > NEIGHBOURS ? NEIGHBOURS : m - 1;
    double *spreads = NNL_NEW(arena, double, m);
    double *squares = NNL_NEW(arena, double, others.rows);
    double farthest = 0;
    for (size_t j = 0; j < m; j++) {
        double nearest[1 + NEIGHBOURS] = {0}; /* the first is the centre itself */
        nnl_squared_distances(&others, nnl_row(centres, j), squares);
        gsl_sort_smallest(nearest, 1 + neighbours, squares, 1, others.rows);
        farthest = nnl_max(farthest, sqrt(gsl_stats_max(squares, 1, others.rows)));
        spreads[j] = spread_of(m > 1 ? sqrt(gsl_stats_mean(nearest + 1, 1, neighbours)) : farthest);
    }
    const bool by_dmax = given->widths == NNL_RBF_DMAX;
    const double common =
        by_dmax ? spread_of(farthest / sqrt(2 * (double)m)) : gsl_stats_mean(spreads, 1, m);
    for (size_t j = 0; j < m; j++) {
        spreads[j] = by_dmax || is_common ? common : nnl_max(spreads[j], 1e-6 * common);
        spreads[j] = spreads[j] > 0 ? spreads[j] : 1;
    }
    return spreads;
}

/* Gives each unit the shape of its own rows' covariance C, at a mean variance of 1: with C = L L',
 * S = L^-1. C takes in n + 1 made-up round rows, so that a few real ones cannot flatten it. */
static void shape_units(const nnl_network *net, const nnl_dataset *sample, nnl_arena *arena) {
    const nnl_matrix centres = nnl_rbf_centres(net);
    const size_t n = net->n_inputs;
    const double *axes = net->weights + nnl_radial_axes(net->shape);
    size_t *owners = NNL_NEW(arena, size_t, sample->rows);
    double *offset = NNL_NEW(arena, double, n);
    double *c = NNL_NEW(arena, double, n *n);
    nnl_cluster_assign(sample, centres, owners, NNL_NEW(arena, double, 2 * sample->rows));
    for (size_t j = 0; j < centres.rows; j++) {
        double trace = 0;
        double count = 0;
        cblas_dscal((int)(n * n), 0, c, 1);
        for (size_t row = 0; row < sample->rows; row++) {
            for (size_t i = 0; owners[row] == j && i < n; i++) {
                offset[i] = axes[i] * (sample->inputs[i][row] - nnl_row(centres, j)[i]);
                trace += offset[i] * offset[i];
                cblas_daxpy((int)i + 1, offset[i], offset, 1, c + i * n, 1);
            }
            count += owners[row] == j;
        }
        const double roundness = (double)(n + 1) / (count + (double)(n + 1));
        if (!(trace > 0) || !nnl_cholesky(n, c, trace / (double)n * roundness, c)) {
            continue;
        }
        double *sharpness = net->weights + nnl_radial_sharpness(net->shape, j);
        const double size = *sharpness * sqrt(trace / (double)n * (1 + roundness));
        for (size_t k = 0; k < n; sharpness += ++k) {
            sharpness[k] = size; /* row k of the inverse solves L' s = e_k */
            cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, (int)k + 1, c, (int)n,
                        sharpness, 1);
        }
    }
}

bool nnl_rbf_has_free_widths(const nnl_network *net) {
    const nnl_rbf_settings *given = net->settings;
    const nnl_radial *shape = net->shape;
    return given->widths == NNL_RBF_AUTO_WIDTHS && isnan(given->spread) && shape->n_sharpness > 0;
}

/* Doubles the widths, or else halves them, while the score falls, and then tries half a step each
 * way. */
double nnl_rbf_search_widths(const nnl_network *net, const nnl_training *task,
                             double (*score)(void *context), void *context) {
    double least = score(context);
    for (size_t step = 0; step < MOST_DOUBLINGS && isinf(least); step++) {
        widen(net, 0.5);
        least = score(context);
    }
    const double factors[] = {2, 0.5, M_SQRT2, M_SQRT1_2};
    bool has_moved = false;
    for (size_t i = 0; i < NNL_COUNT(factors); i++) {
        has_moved &= i % 2 == 1;
        const size_t steps = has_moved ? 0 : i < 2 ? MOST_DOUBLINGS : 1;
        for (size_t step = 0; step < steps && !nnl_training_is_interrupted(task); step++) {
            widen(net, factors[i]);
            const double trial = score(context);
            if (!(trial < 0.99 * least)) {
                widen(net, 1 / factors[i]);
                break;
            }
            least = trial;
            has_moved = true;
        }
    }
    return least;
}

/* Makes each axis count in proportion to the fit's RMS slope along it, so that the units stretch
 * along inputs that matter little. The slope in an input is minus the sum of those in the centres.
 */
static void stretch_axes(const nnl_network *net, const nnl_dataset *sample, nnl_arena *arena) {
    const nnl_radial *shape = net->shape;
    const size_t n = net->n_inputs;
    double *work = nnl_network_work(net, arena);
    double *x = work + net->work_size;
    double *jacobian = NNL_NEW(arena, double, net->n_outputs * net->n_trained);
    double *squares = NNL_NEW(arena, double, n);
    for (size_t row = 0; row < sample->rows && row < SLOPE_ROWS; row++) {
        nnl_dataset_input_row(sample, row, x);
        nnl_rbf_differentiate(net, net->weights, x, x + n, jacobian, work);
        for (size_t k = 0; k < net->n_outputs * n; k++) {
            const double *in_centres =
                jacobian + k / n * net->n_trained + nnl_radial_centre(shape, 0);
            double slope = 0;
            for (size_t j = 0; j < shape->n_units; j++) {
                slope += in_centres[j * n + k % n];
            }
            squares[k % n] += slope * slope;
        }
    }
    const double mean = gsl_stats_mean(squares, 1, n);
    for (size_t i = 0; i < n && mean > 0; i++) {
        net->weights[nnl_radial_axes(shape) + i] = sqrt(squares[i] / mean + 1e-6);
    }
}

typedef struct {
    const nnl_network *net;
    const nnl_dataset *sample;
    nnl_regression regression;
} trial_fit;

static double cross_validated_error(void *context) {
    trial_fit *self = context;
    return nnl_rbf_regress(self->net, self->sample, &self->regression);
}

static void cross_validate(const nnl_network *net, const nnl_training *task,
                           const nnl_dataset *sample) {
    const nnl_radial *shape = net->shape;
    trial_fit trial = {
        net, sample,
        nnl_regression_new(nnl_radial_terms(shape), shape->n_units, net->n_outputs, task->arena)};
    double least = nnl_rbf_search_widths(net, task, cross_validated_error, &trial);
    const size_t size = net->n_weights * sizeof *net->weights;
    double *best = NNL_COPY(task->arena, double, net->weights, net->n_weights);
    /* A first fit may be too poor to show the slopes, so one round may pass without a gain. */
    for (size_t round = 0, idle = 0; round < MOST_STRETCHES && idle < 2 && net->n_inputs > 1;
         round++) {
        cross_validated_error(&trial);
        stretch_axes(net, sample, task->arena);
        const double score = nnl_rbf_search_widths(net, task, cross_validated_error, &trial);
        idle = score < 0.97 * least ? 0 : idle + 1;
        if (idle == 0) {
            memcpy(best, net->weights, size);
            least = score;
        }
    }
    memcpy(net->weights, best, size);
}

void nnl_rbf_set_widths(const nnl_network *net, const nnl_training *task, bool is_common) {
    const nnl_rbf_settings *given = net->settings;
    const nnl_radial *shape = net->shape;
    const bool has_spread = !isnan(given->spread);
    for (size_t i = 0; i < net->n_inputs; i++) {
        net->weights[nnl_radial_axes(shape) + i] =
            has_spread ? task->input_scaling->spreads[i] / given->spread : 1;
    }
    if (shape->n_sharpness == 0) {
        return;
    }
    const nnl_dataset sample = nnl_cluster_sample(task->data, shape->n_units, task->arena);
    const double *spreads =
        has_spread ? nullptr : spreads_from_centres(net, &sample, is_common, task->arena);
    for (size_t j = 0; j < shape->n_units; j++) {
        double *sharpness = net->weights + nnl_radial_sharpness(shape, j);
        for (size_t k = 0, at = 0; at < shape->n_sharpness; at += ++k + 1) {
            sharpness[at] = half_height(shape) / (spreads ? spreads[j] : 1);
        }
    }
    if (shape->n_sharpness > 1 && !is_common) {
        shape_units(net, &sample, task->arena);
    }
    /* Wide units make the loss a narrow valley, in which gradient descent would crawl. */
    if (nnl_rbf_has_free_widths(net) && given->centres != NNL_RBF_ALL &&
        given->weights != NNL_RBF_GRADIENT) {
        cross_validate(net, task, &sample);
    }
}
