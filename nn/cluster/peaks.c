/* Centres at the peaks of the rows' density. Each peak, once taken, is subtracted from the rest. */
#include "nn/cluster/cluster.h"

#include <gsl/gsl_statistics_double.h>

enum { MOST_NODES = 4096, MOST_NODES_PER_AXIS = 201 };

/* Chiu's: peaks are lowered over a wider radius than they are raised. One above ACCEPT times the
 * first is a centre, and the search ends at one below REJECT. */
static constexpr double SQUASH = 1.25;
static constexpr double ACCEPT = 0.5;
static constexpr double REJECT = 0.15;

/* exp(-4 (d / radius)^2) at each row, or exp(-4 d / radius) for a pointed hill. Returns the sum. */
NNL_CLONED static double hill(const nnl_dataset *data, const double *top, double radius,
                              bool is_pointed, double *heights) {
    const size_t rows = data->rows;
    const double scale = 1 / (radius * radius);
    double sum = 0;
    nnl_squared_distances(data, top, heights);
    NNL_SIMD_SUM(sum)
    for (size_t row = 0; row < rows; row++) {
        const double q = heights[row] * scale;
        heights[row] = exp(-4 * nnl_min(50, is_pointed ? sqrt(q) : q));
        sum += heights[row];
    }
    return sum;
}

static nnl_matrix take_peaks(const nnl_clustering *job, const nnl_dataset *data,
                             const nnl_dataset *sites, bool is_pointed, nnl_arena *arena) {
    const double radius = nnl_cluster_radius(job, nnl_cluster_bounds(data, arena));
    nnl_matrix centres = nnl_matrix_new(job->count, data->n_inputs, arena);
    double *potentials = NNL_NEW(arena, double, sites->rows);
    double *nearest = NNL_NEW(arena, double, sites->rows); /* the highest of the centres' hills */
    double *heights = NNL_NEW(arena, double, sites->rows + data->rows);
    for (size_t site = 0; site < sites->rows; site++) {
        nnl_dataset_input_row(sites, site, centres.values);
        potentials[site] = hill(data, centres.values, radius, is_pointed, heights);
    }
    const double first = gsl_stats_max(potentials, 1, sites->rows);
    for (centres.rows = 0; centres.rows < job->count;) {
        const size_t best = gsl_stats_max_index(potentials, 1, sites->rows);
        const double peak = potentials[best];
        if (isinf(peak) || (job->finds_count && peak < REJECT * first)) {
            break;
        }
        /* A middling peak must make up in distance what it lacks in height. */
        const double reach = -log(nearest[best]) / 4;
        const double radii = SQUASH * (is_pointed ? reach : sqrt(reach));
        if (job->finds_count && peak < ACCEPT * first && radii + peak / first < 1) {
            potentials[best] = -INFINITY;
            continue;
        }
        double *centre = nnl_row(centres, centres.rows++);
        nnl_dataset_input_row(sites, best, centre);
        hill(sites, centre, SQUASH * radius, is_pointed, heights);
        for (size_t site = 0; site < sites->rows; site++) {
            /* Once all is spent, the highest sites are those far from every centre. */
            const double lowered = potentials[site] - nnl_max(peak, 1e-3 * first) * heights[site];
            potentials[site] = heights[site] < 1 ? lowered : -INFINITY;
            nearest[site] = nnl_max(nearest[site], heights[site]);
        }
    }
    return centres;
}

/* Chiu (1994): the rows themselves are the sites. */
nnl_matrix nnl_cluster_subtractive(const nnl_clustering *job, nnl_arena *arena) {
    const nnl_dataset data =
        nnl_cluster_sample(job->data, job->finds_count ? 0 : job->count, arena);
    return take_peaks(job, &data, &data, false, arena);
}

/* Yager and Filev (1994): the sites are the nodes of a grid. */
nnl_matrix nnl_cluster_mountain(const nnl_clustering *job, nnl_arena *arena) {
    const nnl_dataset data = nnl_cluster_sample(job->data, 0, arena);
    const nnl_matrix bounds = nnl_cluster_bounds(&data, arena);
    const size_t n = data.n_inputs;
    const size_t side = (size_t)nnl_min(MOST_NODES_PER_AXIS, pow(MOST_NODES + 0.5, 1 / (double)n));
    const nnl_dataset grid = nnl_dataset_new((size_t)pow((double)side, (double)n), n, 0, arena);
    for (size_t node = 0; node < grid.rows; node++) {
        for (size_t i = 0, rest = node; i < n; i++, rest /= side) {
            const double low = nnl_row(bounds, 0)[i];
            const double share = (double)(rest % side) / (double)(side - 1);
            grid.inputs[i][node] = low + share * (nnl_row(bounds, 1)[i] - low);
        }
    }
    return take_peaks(job, &data, &grid, true, arena);
}
