/* The output weights of a radial basis network. */
#include "nn/networks/rbf/rbf.h"

#include "nn/kernel/rls.h"
#include <cblas.h>
#include <string.h>

enum { ROWS = NNL_BLOCK_ROWS, POWER_STEPS = 30 };

static constexpr double RLS_RIDGE = 1e-10; /* with less, rounding spoils P */
static constexpr double MOMENTUM = 0.9;

/* A design that grew to a goal keeps to it. */
static double ridge_of(const nnl_network *net, bool has_goal) {
    const nnl_rbf_settings *given = net->settings;
    if (given->weights == NNL_RBF_RLS) {
        return fmax(given->ridge, RLS_RIDGE);
    }
    return has_goal || given->centres == NNL_RBF_ALL ? fmax(given->ridge, 0) : given->ridge;
}

static double regress(const nnl_network *net, const nnl_dataset *data, double ridge,
                      nnl_regression *regression) {
    nnl_regression_clear(regression);
    for (size_t first = 0; first < data->rows; first += ROWS) {
        const nnl_rows rows = nnl_rows_from(data, first, data->rows);
        nnl_rbf_terms(net, net->weights, rows, regression->block);
        nnl_regression_add(regression, rows);
    }
    return nnl_regression_solve(regression, ridge, net->weights);
}

double nnl_rbf_regress(const nnl_network *net, const nnl_dataset *data,
                       nnl_regression *regression) {
    return regress(net, data, ridge_of(net, false), regression);
}

/* One pass. The outputs share P, so its step for an error of 1 serves them all. */
static void recurse(const nnl_network *net, const nnl_training *task) {
    const nnl_dataset *data = task->data;
    const size_t n = nnl_radial_terms(net->shape);
    const nnl_rls rls = {n, 1 / (ridge_of(net, false) * (double)data->rows), 1};
    double *state = NNL_NEW(task->arena, double, nnl_rls_state_size(&rls));
    double *terms = NNL_NEW(task->arena, double, n);
    double *step = NNL_NEW(task->arena, double, n);
    double *x = NNL_NEW(task->arena, double, net->n_inputs);
    double *y = NNL_NEW(task->arena, double, net->n_outputs);
    nnl_rls_reset(&rls, state);
    for (size_t row = 0; row < data->rows && !nnl_training_is_interrupted(task); row++) {
        nnl_dataset_input_row(data, row, x);
        nnl_radial_forward(net->shape, net->weights, x, terms, y);
        nnl_rls_update(&rls, state, terms, 1, memset(step, 0, n * sizeof *step));
        for (size_t i = 0; i < net->n_outputs; i++) {
            cblas_daxpy((int)n, data->targets[i][row] - y[i], step, 1, net->weights + i * n, 1);
        }
    }
}

void nnl_rbf_set_outputs(const nnl_network *net, const nnl_training *task) {
    const nnl_rbf_settings *given = net->settings;
    const nnl_radial *shape = net->shape;
    memset(net->weights, 0, nnl_radial_centre(shape, 0) * sizeof *net->weights);
    if (given->weights == NNL_RBF_RLS) {
        recurse(net, task);
    } else if (given->weights == NNL_RBF_LEAST_SQUARES) {
        nnl_regression regression = nnl_regression_new(nnl_radial_terms(shape), shape->n_units,
                                                       net->n_outputs, task->arena);
        const bool has_goal = task->goal > 0 && given->centres >= NNL_RBF_OLS;
        regress(net, task->data, ridge_of(net, has_goal), &regression);
    }
}

nnl_dataset nnl_rbf_centres_as_rows(const nnl_network *net, nnl_arena *arena) {
    const nnl_matrix centres = nnl_rbf_centres(net);
    const nnl_dataset sites = nnl_dataset_new(centres.rows, net->n_inputs, net->n_outputs, arena);
    for (size_t j = 0; j < centres.rows; j++) {
        for (size_t i = 0; i < net->n_inputs; i++) {
            sites.inputs[i][j] = nnl_row(centres, j)[i];
        }
    }
    return sites;
}

nnl_matrix nnl_rbf_products(const nnl_network *net, const nnl_dataset *data, nnl_arena *arena) {
    const size_t n_terms = nnl_radial_terms(net->shape);
    const size_t n = n_terms + net->n_outputs;
    const nnl_matrix products = nnl_matrix_new(n, n, arena);
    double *block = NNL_NEW(arena, double, n *ROWS);
    for (size_t first = 0; first < data->rows; first += ROWS) {
        const nnl_rows rows = nnl_rows_from(data, first, data->rows);
        nnl_rbf_terms(net, net->weights, rows, block);
        for (size_t i = 0; i < net->n_outputs; i++) {
            memcpy(block + (n_terms + i) * ROWS, data->targets[i] + first,
                   rows.count * sizeof *block);
        }
        nnl_gram_add(&(nnl_gram){.size = n, .matrix = products.values}, block, nullptr, rows.count);
    }
    for (size_t j = 0; j < n; j++) {
        cblas_dcopy((int)j, nnl_row(products, j), 1, products.values + j, (int)n);
    }
    return products;
}

/* The loss is quadratic, so its gradient comes from the products, without a pass over the rows. The
 * rate is one over the largest curvature, which power iteration finds. */
bool nnl_rbf_descend(const nnl_network *net, const nnl_training *task, size_t epochs) {
    const nnl_matrix products = nnl_rbf_products(net, task->data, task->arena);
    const size_t n = nnl_radial_terms(net->shape);
    const int stride = (int)products.columns;
    double *velocity = NNL_NEW(task->arena, double, net->n_outputs *n);
    double *slopes = NNL_NEW(task->arena, double, n);
    double *steepest = NNL_COPY(task->arena, double, products.values, n);
    double curvature = 0;
    for (size_t step = 0; step < POWER_STEPS; step++) {
        cblas_dscal((int)n, 1 / (cblas_dnrm2((int)n, steepest, 1) + DBL_MIN), steepest, 1);
        cblas_dsymv(CblasRowMajor, CblasLower, (int)n, 1, products.values, stride, steepest, 1, 0,
                    slopes, 1);
        curvature = cblas_dnrm2((int)n, memcpy(steepest, slopes, n * sizeof *slopes), 1);
    }
    bool goes_on = curvature > 0;
    for (size_t epoch = 0; epoch < epochs && goes_on; epoch++) {
        double squares = 0;
        for (size_t i = 0; i < net->n_outputs; i++) {
            double *w = net->weights + i * n;
            const double *with_target = nnl_row(products, n + i);
            cblas_daxpy((int)n, 1, velocity + i * n, 1, w, 1);
            cblas_dsymv(CblasRowMajor, CblasLower, (int)n, 1, products.values, stride, w, 1, 0,
                        slopes, 1);
            squares += with_target[n + i] + nnl_dot(n, w, slopes) - 2 * nnl_dot(n, w, with_target);
            for (size_t j = 0; j < n; j++) {
                velocity[i * n + j] =
                    MOMENTUM * velocity[i * n + j] + (with_target[j] - slopes[j]) / curvature;
            }
        }
        goes_on = nnl_training_epoch(
            task, net->weights, nnl_max(0, squares) / (double)(task->data->rows * net->n_outputs));
    }
    return goes_on;
}
