#include "nn/kernel/mlp.h"
#include "core/step/random.h"
#include "tests/support.h"

enum { WEIGHTS = 4 * 4 + 5 * 3 + 4 * 2, VALUES = 3 + 4 + 3 + 2 };
static const size_t sizes[] = {3, 4, 3, 2};
static const nnl_mlp net = {.n_layers = 3, .sizes = sizes};
static const double mix[] = {0.7, -1.3};

static double loss(const double *weights, double *values) {
    return nnl_dot(2, mix, nnl_mlp_forward(&net, weights, values));
}

/* With a step of 1e-5, truncation and rounding each leave about 1e-10. */
static double central_difference(double *x, const double *weights, double *values) {
    const double middle = *x;
    *x = middle + 1e-5;
    const double above = loss(weights, values);
    *x = middle - 1e-5;
    const double below = loss(weights, values);
    *x = middle;
    return (above - below) / 2e-5;
}

Test(mlp, one_hidden_unit_matches_its_formula) {
    const nnl_mlp small = {.n_layers = 2, .sizes = (const size_t[]){2, 1, 1}};
    const double weights[] = {0.5, -2, 0.1, 3, -1};
    double values[4] = {1, 0.2};
    ASSERT_NEAR(*nnl_mlp_forward(&small, weights, values), 3 * tanh(0.2) - 1, 1e-14);
}

Test(mlp, back_propagation_matches_central_differences) {
    cr_assert_eq(nnl_mlp_weights(&net, 3), WEIGHTS);
    cr_assert_eq(nnl_mlp_values(&net), VALUES);
    double weights[WEIGHTS];
    double gradient[WEIGHTS];
    double values[VALUES] = {0.3, -0.8, 0.5};
    double deltas[VALUES];
    nnl_rng rng = {1};
    for (size_t j = 0; j < WEIGHTS; j++) {
        weights[j] = nnl_rng_uniform(&rng, -1, 1);
    }
    loss(weights, values);
    nnl_mlp_backward(&net, weights, values, mix, deltas, gradient);
    for (size_t j = 0; j < WEIGHTS; j++) {
        ASSERT_NEAR(gradient[j], central_difference(&weights[j], weights, values), 1e-8);
    }
    for (size_t i = 0; i < sizes[0]; i++) {
        ASSERT_NEAR(deltas[i], central_difference(&values[i], weights, values), 1e-8);
    }
}
