#include "core/math/gaussian.h"
#include "nn/kernel/decision.h"
#include "tests/nn/fit_support.h"

enum { CLUSTERS = 6, MEMBERS = 40 };

/* Tight clusters on a hexagon, in turn. With a target, opposite ones share a class. */
static nnl_samples clusters(size_t n_targets) {
    const nnl_samples samples = test_samples((size_t)CLUSTERS * MEMBERS, 2, n_targets);
    nnl_rng rng = {2};
    for (size_t row = 0; row < samples.data.rows; row++) {
        const double angle = 2 * NNL_PI * (double)(row % CLUSTERS) / CLUSTERS;
        samples.data.inputs[0][row] = cos(angle) + nnl_rng_gaussian(&rng, 0.08);
        samples.data.inputs[1][row] = sin(angle) + nnl_rng_gaussian(&rng, 0.08);
        if (n_targets > 0) {
            samples.data.targets[0][row] = (double)(row % 3);
        }
    }
    return samples;
}

static nnl_centres centres_of(const nnl_fit *fit) {
    return fit->model.network.type->centres(&fit->model.network, test_arena());
}

Test(competitive, prototypes_reach_the_cluster_means) {
    const nnl_samples samples = clusters(0);
    double means[CLUSTERS][2] = {0};
    for (size_t i = 0; i < 2 * samples.data.rows; i++) {
        means[i / 2 % CLUSTERS][i % 2] += samples.data.inputs[i % 2][i / 2] / MEMBERS;
    }
    for (int seed = 1; seed <= 10; seed++) {
        const nnl_fit *fit = test_fit(
            TEST_FORMAT(
                "{network: {type: competitive, hidden: 6, noise: %g}, scaling: none, seed: %d}",
                seed % 2 * 0.5, seed),
            &samples);
        for (size_t k = 0; k < CLUSTERS; k++) {
            const nnl_winner winner =
                nnl_nearest_prototype(CLUSTERS, 2, centres_of(fit).points.values, means[k]);
            ASSERT_NEAR(sqrt(winner.squared_distance), 0, 1e-12);
            cr_assert_eq(test_predict(&fit->model, means[k]), (double)winner.unit + 1);
        }
    }
}

Test(competitive, takes_more_units_than_rows) {
    const nnl_samples samples = test_samples_of(3, 2, 0, nullptr, 1);
    ASSERT_NEAR(test_fit("{network: {type: competitive, hidden: 7}}", &samples)->train->rmse, 0, 0);
    cr_assert_lt(test_fit("{network: som}", &samples)->train->rmse, 0.01);
}

Test(lvq, learns_classes_that_no_plane_separates) {
    const nnl_samples samples = test_as_classes(clusters(1), 4); /* the fourth has no rows */
    const nnl_fit *fit = test_fit("{network: lvq}", &samples);
    cr_assert_eq(fit->train->accuracy, 1);
    cr_assert_eq(fit->validation->accuracy, 1);
    ASSERT_MENTIONS(test_fit_refusal("{network: {type: lvq, hidden: 2}}", &samples), "4 classes");
    const nnl_samples numbers = clusters(1);
    ASSERT_MENTIONS(test_fit_refusal("{network: lvq}", &numbers), "classes");
}

static void upper_part(const double *x, double *y) {
    y[0] = x[0] > 0.5;
}

/* The class means, -0.25 and 0.75, would put the border at 0.25, with an accuracy of 0.875. */
Test(lvq, punishment_moves_the_border) {
    const nnl_samples samples = test_as_classes(test_samples_of(1000, 1, 1, upper_part, 1), 2);
    const nnl_fit *fit = test_fit("{network: {type: lvq, hidden: 2}, validation: 0}", &samples);
    cr_assert_gt(fit->train->accuracy, 0.91);
}

Test(som, a_chain_orders_itself_along_a_line) {
    const nnl_samples samples = test_samples_of(300, 1, 0, nullptr, 1);
    const double *w =
        centres_of(test_fit("{network: {type: som, grid: [1, 15]}}", &samples)).points.values;
    for (size_t i = 1; i < 15; i++) {
        cr_assert_gt((w[i] - w[i - 1]) * (w[14] - w[0]), 0);
    }
}

/* On a map without folds, every cell turns the same way. */
Test(som, a_grid_unfolds_over_a_square) {
    const nnl_samples samples = test_samples_of(600, 2, 0, nullptr, 1);
    for (int seed = 1; seed <= 5; seed++) {
        const nnl_fit *fit =
            test_fit(TEST_FORMAT("{network: {type: som, grid: [5, 6]}, seed: %d}", seed), &samples);
        const nnl_centres map = centres_of(fit);
        double turns = 0;
        cr_assert_eq(map.grid_columns, 6);
        for (size_t cell = 0; cell < 20; cell++) {
            const double *a = nnl_row(map.points, cell / 5 * 6 + cell % 5);
            const double *right = a + 2;
            const double *below = a + 12;
            turns += nnl_sign((right[0] - a[0]) * (below[1] - a[1]) -
                              (right[1] - a[1]) * (below[0] - a[0]));
        }
        ASSERT_NEAR(fabs(turns), 20, 0);
        /* Even cells of 2/5 by 2/6 leave an RMS distance of 0.150. */
        ASSERT_NEAR(fit->train->rmse, 0.15, 0.02);
    }
}

Test(som, outputs_the_place_of_the_winner) {
    const nnl_samples samples = test_samples_of(100, 2, 0, nullptr, 1);
    const nnl_fit *fit = test_fit("{network: {type: som, hidden: 12}, scaling: none}", &samples);
    double y[4];
    nnl_model_evaluate(&fit->model, nnl_row(centres_of(fit).points, 6), y,
                       nnl_model_work(&fit->model, test_arena()));
    const double wanted[] = {7, 2, 3, 0}; /* on a grid of 3 by 4 */
    cr_assert_arr_eq(y, wanted, sizeof y);
}

Test(som, refuses_a_wrong_grid) {
    const nnl_samples samples = test_samples_of(10, 2, 0, nullptr, 1);
    const char *const cases[][2] = {{"grid: 5", "two whole"},
                                    {"grid: [2.5, 2]", "two whole"},
                                    {"grid: [100, 100]", "limit is 2500"},
                                    {"grid: [2, 2], hidden: 5", "only one"}};
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        ASSERT_MENTIONS(
            test_fit_refusal(TEST_FORMAT("{network: {type: som, %s}}", cases[i][0]), &samples),
            cases[i][1]);
    }
}

Test(competitive, variants_pass_the_battery) {
    test_network_battery("{type: competitive, hidden: 3, noise: 0.2}");
    test_network_battery("{type: lvq, hidden: 5}");
    test_network_battery("{type: som, hidden: 6, radius: 2}");
}
