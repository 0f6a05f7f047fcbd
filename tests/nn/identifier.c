#include "nn/kernel/identifier.h"
#include "core/step/random.h"
#include "tests/support.h"

Test(rbf_narx, slopes_match_finite_differences) {
    nnl_rbf_narx net = nnl_rbf_narx_shape(1, 1, 2, 2);
    net.mix = (const double[]){0.6, 0.4};
    double *weights = NNL_NEW(test_arena(), double, net.n_weights);
    double *features = NNL_NEW(test_arena(), double, net.n_weights);
    double x[] = {0.3, -0.2, 0.5, 0.1};
    double slopes[4];
    for (size_t i = 0; i < net.n_weights; i++) {
        weights[i] = sin(3.0 * (double)i);
    }
    const double value = nnl_rbf_narx_evaluate(&net, 0, weights, x, x + 2, features, slopes);
    for (size_t i = 0; i < 4; i++) {
        x[i] += 1e-7;
        const double moved = nnl_rbf_narx_evaluate(&net, 0, weights, x, x + 2, features, nullptr);
        x[i] -= 1e-7;
        ASSERT_NEAR(slopes[i], (moved - value) / 1e-7, 1e-5);
    }
}

/* y+ = 0.95 y + 0.1 u(k-1), with noise a third of y's size: least squares on the measurements
 * would put the pole near 0.85. */
Test(identifier, noise_does_not_bias_the_slopes) {
    nnl_identifier id = {.net = nnl_rbf_narx_shape(1, 1, 1, 1), .nk = 2, .agility = 1, .pace = 0.1};
    double *weights = NNL_NEW(test_arena(), double, id.net.n_weights);
    double *spread = NNL_NEW(test_arena(), double, id.net.n_weights);
    weights[id.net.a] = -0.2;
    weights[id.net.b] = 0.2;
    spread[0] = spread[id.net.a] = spread[id.net.b] = 0.1;
    id.net.mix = (const double[]){1};
    id.weights = weights;
    id.spread = spread;
    id.noise = (const double[]){0.06};
    id.drift = (const double[]){1e-5};
    id.no_input = (const double[]){0};
    double *memory = NNL_NEW(test_arena(), double, nnl_identifier_size(&id));
    double y = 0;
    double u = 0;
    nnl_rng rng = {1};
    nnl_identifier_reset(&id, memory, &y, &u);
    for (int k = 0; k < 5000; k++) {
        const double measured = y + nnl_rng_uniform(&rng, -0.1, 0.1);
        double error = 0;
        nnl_identifier_observe(&id, memory, &measured, &error);
        y = 0.95 * y + 0.1 * u;
        u = nnl_rng_uniform(&rng, -1, 1);
        nnl_identifier_advance(&id, memory, &u);
    }
    double ahead[2];
    double slopes[2];
    nnl_identifier_forecast(&id, memory, ahead, slopes);
    ASSERT_NEAR(slopes[0], -0.05, 0.005);
    ASSERT_NEAR(slopes[1], 0.1, 0.005);
}
