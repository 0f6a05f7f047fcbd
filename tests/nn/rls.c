#include "nn/kernel/rls.h"
#include "core/math/matrix.h"
#include "core/step/random.h"
#include "tests/support.h"

/* Without forgetting, the weights solve (X'X + I / start) w = X'y. */
Test(rls, equals_batch_least_squares) {
    const nnl_rls rls = {3, 10, 1};
    const nnl_matrix normal =
        nnl_matrix_scaled(0.1, nnl_matrix_identity(3, test_arena()), test_arena());
    const nnl_matrix moment = nnl_matrix_new(3, 1, test_arena());
    double state[12];
    double weights[3] = {0};
    nnl_rng rng = {1};
    nnl_rls_reset(&rls, state);
    for (int k = 0; k < 50; k++) {
        const double phi[] = {1, nnl_rng_uniform(&rng, -1, 1), sin(k)};
        const double target = nnl_rng_uniform(&rng, 0, 1) + phi[1];
        nnl_rls_update(&rls, state, phi, target - nnl_dot(3, weights, phi), weights);
        for (size_t i = 0; i < 3; i++) {
            moment.values[i] += phi[i] * target;
            for (size_t j = 0; j < 3; j++) {
                nnl_row(normal, i)[j] += phi[i] * phi[j];
            }
        }
    }
    const nnl_matrix batch = nnl_matrix_solve(normal, moment, test_arena());
    for (size_t i = 0; i < 3; i++) {
        ASSERT_NEAR(weights[i], batch.values[i], 1e-12);
    }
}

Test(rls, idle_data_leaves_it_bounded) {
    const nnl_rls rls = {2, 10, 0.9};
    const double idle[] = {0, 0};
    double state[6];
    double weights[] = {1, 2};
    nnl_rls_reset(&rls, state);
    nnl_rls_update(&rls, state, (const double[]){1, 1}, 0, weights);
    for (int k = 0; k < 10000; k++) {
        nnl_rls_update(&rls, state, idle, 0.1, weights);
    }
    cr_assert_leq(state[0] + state[3], 20 / 0.9);
    cr_assert(weights[0] == 1 && weights[1] == 2);
}

/* The gain is P's column over 4 + 1. */
Test(rls, observing_one_unknown_corrects_those_tied_to_it) {
    double state[6] = {4, 2, 2, 3};
    double unknowns[] = {0, 0};
    nnl_rls_observe(2, state, 0, 1, 5, unknowns);
    ASSERT_NEAR(unknowns[0], 4, 1e-14);
    ASSERT_NEAR(unknowns[1], 2, 1e-14);
    ASSERT_NEAR(state[3], 3 - 0.8, 1e-14);
}
