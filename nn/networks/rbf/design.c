/* The design of a radial basis network: centres, then widths, then output weights. */
#include "nn/networks/rbf/rbf.h"

#include "core/text.h"
#include "nn/cluster/cluster.h"
#include <string.h>

enum {
    USUAL_UNITS = 200,
    USUAL_UNITS_PER_INPUT = 50,
    MOST_FOUND_UNITS = 500,
    CANDIDATES = 1000,
    FEW_ROWS = 10000, /* beyond these, half as many candidates keep selection quick */
};

static const nnl_cluster_method methods[] = {
    [NNL_RBF_KMEANS] = nnl_cluster_kmeans,
    [NNL_RBF_ONLINE_KMEANS] = nnl_cluster_online_kmeans,
    [NNL_RBF_FUZZY_CMEANS] = nnl_cluster_fuzzy_cmeans,
    [NNL_RBF_RANDOM] = nnl_cluster_rows,
    [NNL_RBF_FUZZY_MINMAX] = nnl_cluster_fuzzy_minmax,
    [NNL_RBF_SUBTRACTIVE] = nnl_cluster_subtractive,
    [NNL_RBF_MOUNTAIN] = nnl_cluster_mountain,
};

static size_t usual_units(const nnl_dataset *data) {
    return nnl_smaller(nnl_smaller(USUAL_UNITS, USUAL_UNITS_PER_INPUT * data->n_inputs),
                       (data->rows + 1) / 2);
}

static nnl_matrix place(nnl_cluster_method method, size_t count, bool finds_count,
                        const nnl_network *net, const nnl_training *task) {
    const nnl_rbf_settings *given = net->settings;
    return method(&(nnl_clustering){task->data, count, finds_count, given->radius, given->fuzziness,
                                    task->rng},
                  task->arena);
}

static nnl_status adopt(nnl_network *net, nnl_matrix centres, nnl_arena *arena, nnl_error *err) {
    ((nnl_rbf_settings *)net->settings)->hidden = centres.rows;
    NNL_TRY(nnl_network_lay_out(net, arena, err));
    nnl_matrix_place(nnl_rbf_centres(net), 0, 0, centres);
    return NNL_OK;
}

/* The new units all take the first old one's width. */
static nnl_status adopt_at_same_width(nnl_network *net, nnl_matrix centres, nnl_arena *arena,
                                      nnl_error *err) {
    const double *sharpness = net->weights + nnl_radial_sharpness(net->shape, 0);
    const double *axes = net->weights + nnl_radial_axes(net->shape);
    NNL_TRY(adopt(net, centres, arena, err));
    const nnl_radial *shape = net->shape;
    for (size_t j = 0; j < centres.rows; j++) {
        memcpy(net->weights + nnl_radial_sharpness(shape, j), sharpness,
               shape->n_sharpness * sizeof *sharpness);
    }
    memcpy(net->weights + nnl_radial_axes(shape), axes, net->n_inputs * sizeof *axes);
    return NNL_OK;
}

static nnl_status design_by_clusters(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_rbf_settings *given = net->settings;
    const size_t wanted = given->hidden;
    const bool finds_count = wanted == 0 && given->centres >= NNL_RBF_FUZZY_MINMAX;
    const size_t usual = finds_count ? MOST_FOUND_UNITS : usual_units(task->data);
    const nnl_matrix centres =
        place(methods[given->centres], wanted > 0 ? wanted : usual, finds_count, net, task);
    if (centres.rows < wanted) {
        nnl_training_remark(task, nnl_format(task->arena,
                                             "the rows give only %zu distinct centres of the %zu",
                                             centres.rows, wanted));
    } else if (finds_count && centres.rows == usual) {
        nnl_training_remark(task, nnl_format(task->arena,
                                             "clustering stopped at its limit of %zu centres; "
                                             "raise the radius, or set hidden",
                                             usual));
    }
    NNL_TRY(adopt(net, centres, task->arena, err));
    nnl_rbf_set_widths(net, task, false);
    nnl_rbf_set_outputs(net, task);
    return NNL_OK;
}

/* The width must be known before the centres, so it is that of a trial design by k-means. */
static nnl_status design_by_selection(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_rbf_settings *given = net->settings;
    const size_t usual = usual_units(task->data);
    const size_t most = given->hidden > 0 ? given->hidden
                        : task->goal > 0  ? MOST_FOUND_UNITS
                                          : usual;
    const size_t enough = task->data->rows > FEW_ROWS ? CANDIDATES / 2 : CANDIDATES;
    const size_t candidates = nnl_smaller(most > enough ? 2 * most : enough, NNL_RBF_MOST_UNITS);
    const size_t trial = given->hidden > 0 ? nnl_smaller(most, (task->data->rows + 1) / 2) : usual;
    NNL_TRY(adopt(net, place(nnl_cluster_kmeans, trial, false, net, task), task->arena, err));
    nnl_rbf_set_widths(net, task, true);
    NNL_TRY(adopt_at_same_width(net, place(nnl_cluster_rows, candidates, false, net, task),
                                task->arena, err));
    NNL_TRY(adopt_at_same_width(net, nnl_rbf_select(net, task, most), task->arena, err));
    nnl_rbf_set_outputs(net, task);
    return NNL_OK;
}

static nnl_status design_exactly(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_rbf_settings *given = net->settings;
    const nnl_matrix centres = place(nnl_cluster_rows, NNL_RBF_MOST_UNITS + 1, false, net, task);
    if (centres.rows > NNL_RBF_MOST_UNITS) {
        return NNL_FAIL(err, net->at,
                        "centres: all takes at most %d distinct rows, and these %zu have more; use "
                        "kmeans or ols",
                        NNL_RBF_MOST_UNITS, task->data->rows);
    }
    if (given->hidden > 0 && given->hidden != centres.rows) {
        nnl_training_remark(task, "centres: all puts a unit on every row, whatever hidden is");
    }
    NNL_TRY(adopt(net, centres, task->arena, err));
    nnl_rbf_set_widths(net, task, given->widths != NNL_RBF_NEAREST);
    if (given->weights == NNL_RBF_LEAST_SQUARES && !(given->ridge > 0)) {
        if (nnl_rbf_interpolate(net, task)) {
            return NNL_OK;
        }
        nnl_training_remark(task, "the units overlap too much to pass through every row, so this "
                                  "is their least-squares fit; narrow them, or use basis: linear");
    }
    nnl_rbf_set_outputs(net, task);
    return NNL_OK;
}

nnl_status nnl_rbf_design(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const nnl_rbf_settings *given = net->settings;
    if (!isnan(given->spread) && task->input_scaling->mixing) {
        return NNL_FAIL(err, net->at,
                        "spread is in the data's units, which decorrelate mixes; leave one out");
    }
    return given->centres < NNL_RBF_ALL    ? design_by_clusters(net, task, err)
           : given->centres == NNL_RBF_ALL ? design_exactly(net, task, err)
                                           : design_by_selection(net, task, err);
}
