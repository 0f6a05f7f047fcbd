/* What the parts of the `rbf` network share. Its shape is an nnl_radial. */
#ifndef NNL_NN_NETWORKS_RBF_RBF_H
#define NNL_NN_NETWORKS_RBF_RBF_H

#include "nn/kernel/radial.h"
#include "nn/networks/rbf/regression.h"
#include "nn/train/gram.h"
#include "nn/train/training.h"

enum { NNL_RBF_MOST_UNITS = 2000 };

enum {
    NNL_RBF_KMEANS,
    NNL_RBF_ONLINE_KMEANS,
    NNL_RBF_FUZZY_CMEANS,
    NNL_RBF_RANDOM,
    NNL_RBF_FUZZY_MINMAX,
    NNL_RBF_SUBTRACTIVE,
    NNL_RBF_MOUNTAIN,
    NNL_RBF_ALL,
    NNL_RBF_OLS,
    NNL_RBF_GROW,
};
enum { NNL_RBF_AUTO_WIDTHS, NNL_RBF_SPREAD, NNL_RBF_DMAX, NNL_RBF_NEAREST };
enum { NNL_RBF_LEAST_SQUARES, NNL_RBF_RLS, NNL_RBF_GRADIENT };

typedef struct {
    size_t hidden, power;
    int centres, basis, covariance, tail, widths, weights;
    double spread, radius, fuzziness, ridge;
    bool refine;
} nnl_rbf_settings;

/* The block's terms, as in nnl_radial_forward(), in [term * NNL_BLOCK_ROWS + row]. */
void nnl_rbf_terms(const nnl_network *net, const double *weights, nnl_rows rows, double *terms);

void nnl_rbf_differentiate(const nnl_network *net, const double *weights, const double *x,
                           double *y, double *jacobian, double *work);

nnl_status nnl_rbf_design(nnl_network *net, const nnl_training *task, nnl_error *err);

/* Sets the axes and each unit's sharpness, for the centres that the network has. `is_common` gives
 * all units one width, and makes them round. */
void nnl_rbf_set_widths(const nnl_network *net, const nnl_training *task, bool is_common);

/* The settings leave the widths to cross-validation. */
bool nnl_rbf_has_free_widths(const nnl_network *net);

/* Scales all widths alike to lower `score`, which is infinite where they are too wide to be of use.
 * Returns the least score. */
double nnl_rbf_search_widths(const nnl_network *net, const nnl_training *task,
                             double (*score)(void *context), void *context);

/* Output weights by least squares. Returns the score of nnl_regression_solve(). */
double nnl_rbf_regress(const nnl_network *net, const nnl_dataset *data, nnl_regression *regression);

/* Output weights by the method in the settings. Gradient descent starts from 0. */
void nnl_rbf_set_outputs(const nnl_network *net, const nnl_training *task);

/* For a centre on each distinct row. False if rounding leaves it short of the targets. */
bool nnl_rbf_interpolate(const nnl_network *net, const nnl_training *task);

/* The sums of products of the terms and then the targets, with both triangles filled. */
nnl_matrix nnl_rbf_products(const nnl_network *net, const nnl_dataset *data, nnl_arena *arena);

/* Gradient descent on the output weights. False once training is to stop. */
bool nnl_rbf_descend(const nnl_network *net, const nnl_training *task, size_t epochs);

/* Picks at most `most` of the network's units, one by one, until the goal. Returns their centres.
 */
nnl_matrix nnl_rbf_select(const nnl_network *candidates, const nnl_training *task, size_t most);

static inline nnl_matrix nnl_rbf_centres(const nnl_network *net) {
    const nnl_radial *shape = net->shape;
    return (nnl_matrix){shape->n_units, net->n_inputs, net->weights + nnl_radial_centre(shape, 0)};
}

/* The centres as the inputs of a dataset, with zero targets. */
nnl_dataset nnl_rbf_centres_as_rows(const nnl_network *net, nnl_arena *arena);

#endif
