#include "nn/kernel/mlp.h"
#include "nn/networks/rbm.h"
#include "tests/nn/fit_support.h"

static void sine(const double *x, double *y) {
    y[0] = sin(NNL_PI * x[0]);
}

static const nnl_network *started(const char *network, const nnl_samples *samples) {
    return &test_fit(
                TEST_FORMAT("{network: {%s}, scaling: none, validation: 0, epochs: 0}", network),
                samples)
                ->model.network;
}

Test(start, nguyen_widrow_shares_out_the_inputs_own_range) {
    const nnl_samples samples = test_samples(2, 1, 1);
    samples.data.inputs[0][0] = 100;
    samples.data.inputs[0][1] = 200;
    const double *weights = started("type: mlp, hidden: 5", &samples)->weights;
    for (size_t j = 0; j < 5; j++) {
        ASSERT_NEAR(fabs(weights[j]), 0.7 * 5 / 50, 1e-12);
        ASSERT_NEAR(-weights[5 + j] / weights[j], 190 - 20 * (double)j, 1e-9);
    }
}

Test(start, nguyen_widrow_needs_fewer_epochs_than_small_weights) {
    const nnl_samples samples = test_samples_of(40, 1, 1, sine, 1);
    const char *const yaml =
        "{network: {type: mlp, init: %s}, trainer: {type: gd, rate: 0.1}, goal: 0.05, seed: %d}";
    for (int seed = 1; seed <= 5; seed++) {
        cr_assert_lt(
            3 * test_fit(TEST_FORMAT(yaml, "nguyen_widrow", seed), &samples)->history.epochs,
            test_fit(TEST_FORMAT(yaml, "small", seed), &samples)->history.epochs);
    }
}

/* Logistic and tanh units are the same up to  tanh = 2 logistic - 1,  in every layer. */
Test(start, tanh_and_logistic_units_start_as_the_same_features) {
    const nnl_samples samples = test_samples_of(60, 3, 1, sine, 2);
    const char *const networks[] = {"mlp, init: dbn", "cascade, init: dbn", "mlp", "cascade"};
    for (size_t i = 0; i < NNL_COUNT(networks); i++) {
        double values[2][3 + 5 + 4 + 1] = {{0.3, -0.8, 0.5}, {0.3, -0.8, 0.5}};
        for (size_t k = 0; k < 2; k++) {
            const nnl_network *net = started(TEST_FORMAT("type: %s, hidden: [5, 4], activation: %s",
                                                         networks[i], k ? "logistic" : "tanh"),
                                             &samples);
            nnl_mlp_forward(net->shape, net->weights, values[k]);
        }
        for (size_t j = 3; j < 3 + 5 + 4; j++) {
            ASSERT_NEAR(values[0][j], 2 * values[1][j] - 1, 1e-9);
        }
    }
}

Test(start, a_dbn_finds_two_clusters_without_their_targets) {
    const nnl_samples samples = test_samples_of(200, 4, 1, sine, 3);
    for (size_t i = 0; i < (size_t)4 * 200; i++) {
        samples.data.inputs[i / 200][i % 200] += i % 2 ? 60 : 50;
    }
    const nnl_network *net = started("type: mlp, hidden: [6, 3], init: dbn", &samples);
    double values[2][4 + 6 + 3 + 1] = {{50, 50, 50, 50}, {60, 60, 60, 60}};
    nnl_mlp_forward(net->shape, net->weights, values[0]);
    nnl_mlp_forward(net->shape, net->weights, values[1]);
    double contrast = 0;
    for (size_t j = 4 + 6; j < 4 + 6 + 3; j++) {
        contrast = nnl_max(contrast, fabs(values[0][j] - values[1][j]));
    }
    cr_assert_gt(contrast, 1.5, "%g of at most 2", contrast);
}

Test(start, a_dbn_refuses_units_that_are_no_chances) {
    const nnl_samples samples = test_samples_of(10, 1, 1, sine, 4);
    ASSERT_MENTIONS(
        test_fit_refusal("{network: {type: mlp, init: dbn, activation: relu}}", &samples),
        "relu units cannot stand for; use tanh or logistic");
}

/* Twelve visible units repeat three random bits. */
static double learn_bits(const nnl_rbm *rbm, nnl_rng *rng) {
    for (size_t row = 0; row < NNL_RBM_BATCH; row++) {
        const uint64_t bits = nnl_rng_next(rng);
        for (size_t i = 0; i < 12; i++) {
            const double bit = (double)(bits >> (i % 3) & 1U);
            rbm->visible[i * NNL_RBM_BATCH + row] = i < rbm->n_gaussian ? 4 * bit - 2 : bit;
        }
    }
    return nnl_rbm_learn(rbm, rng);
}

Test(start, a_boltzmann_machines_reconstruction_error_falls) {
    const size_t widths[] = {8, 100};
    for (size_t i = 0; i < 3 * NNL_COUNT(widths); i++) {
        nnl_rng rng = {i};
        const size_t hidden = widths[i / 3];
        const nnl_rbm rbm =
            nnl_rbm_new(12, 6 * (i % 3), hidden, NNL_NEW(test_arena(), double, 13 * hidden), &rng,
                        test_arena());
        const double first = learn_bits(&rbm, &rng);
        double last = first;
        for (int step = 1; step < 1000; step++) {
            last = learn_bits(&rbm, &rng);
        }
        cr_expect_lt(last, first / 4, "case %zu: from %g to %g", i, first, last);
    }
}
