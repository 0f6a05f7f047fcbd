#include "core/math/gaussian.h"
#include "tests/nn/fit_support.h"
#include <gsl/gsl_statistics_double.h>
#include <string.h>

/* The truth table's four values, for inputs 00, 01, 10 and 11. */
static nnl_samples gate(unsigned table, double low, double high) {
    const nnl_samples samples = test_samples(4, 2, 1);
    for (unsigned row = 0; row < 4; row++) {
        samples.data.inputs[0][row] = row >> 1U;
        samples.data.inputs[1][row] = row & 1U;
        samples.data.targets[0][row] = table >> row & 1U ? high : low;
    }
    return samples;
}

Test(perceptron, learns_every_gate_but_xor_and_its_opposite) {
    for (unsigned table = 0; table < 16; table++) {
        const bool is_xor = table == 6 || table == 9;
        const nnl_samples kinds[] = {gate(table, 0, 1), gate(table, -1, 1),
                                     test_as_classes(gate(table, 0, 1), 2)};
        for (size_t i = 0; i < 2 * NNL_COUNT(kinds); i++) {
            const nnl_fit *fit =
                test_fit(TEST_FORMAT("{network: perceptron, scaling: %s}", i % 2 ? "none" : "auto"),
                         &kinds[i / 2]);
            cr_assert_eq(fit->history.stop, is_xor ? NNL_STOP_INSEPARABLE : NNL_STOP_GOAL,
                         "table %u, kind %zu", table, i);
            cr_assert_eq(fit->train->rmse == 0, !is_xor);
        }
    }
}

static void side(const double *x, double *y) {
    y[0] = x[0] + 0.5 * x[1] - 0.25 * x[2] > 0.125;
}

/* Six rows on each side of the plane, `gap` from it; a negative gap swaps their sides. */
static nnl_samples nearly_touching(double gap) {
    const nnl_samples samples = test_samples_of(200, 3, 1, side, 3);
    double *const *x = samples.data.inputs;
    for (size_t row = 0; row < 12; row++) {
        x[1][row] = x[1][row - row % 2];
        x[2][row] = x[2][row - row % 2];
        x[0][row] = 0.125 - 0.5 * x[1][row] + 0.25 * x[2][row] + (row % 2 ? gap : -gap);
        samples.data.targets[0][row] = (double)(row % 2);
    }
    return samples;
}

Test(perceptron, tells_a_thin_margin_from_a_thin_overlap) {
    for (size_t classes = 0; classes <= 2; classes += 2) {
        const nnl_samples apart = test_as_classes(nearly_touching(1e-9), classes);
        const nnl_samples crossed = test_as_classes(nearly_touching(-1e-9), classes);
        const nnl_fit *fit = test_fit("{network: perceptron, epochs: 100}", &apart);
        cr_assert_eq(fit->history.stop, NNL_STOP_EPOCHS);
        ASSERT_MENTIONS(test_remarks(fit), "are linearly separable");
        cr_assert_eq(test_fit("{network: perceptron}", &crossed)->history.stop,
                     NNL_STOP_INSEPARABLE);
    }
}

/* Cover 1965: of the labellings of 2 (d + 1) points in d dimensions, half are separable. */
Test(perceptron, finds_half_of_random_labellings_separable_at_capacity) {
    enum { TRIALS = 200, INPUTS = 9, ROWS = 2 * (INPUTS + 1) };
    nnl_rng rng = {1};
    double inseparable = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const nnl_samples samples = test_samples_of(ROWS, INPUTS, 1, side, trial);
        for (size_t row = 0; row < ROWS; row++) {
            samples.data.targets[0][row] = nnl_rng_uniform(&rng, 0, 1) < 0.5;
        }
        const nnl_fit *fit = test_fit("{network: perceptron, epochs: 1}", &samples);
        cr_assert_null(strstr(test_remarks(fit), "not known"));
        inseparable += fit->history.stop == NNL_STOP_INSEPARABLE;
    }
    ASSERT_NEAR(inseparable / TRIALS, 0.5, 0.106); /* three deviations of the binomial */
}

/* No plane cuts the middle band from the rest, but the largest of three sums can. */
Test(perceptron, learns_three_bands_as_classes) {
    const nnl_samples samples = test_as_classes(test_samples(9, 1, 1), 3);
    for (size_t row = 0; row < 9; row++) {
        samples.data.inputs[0][row] = (double)row;
        samples.data.targets[0][row] = floor((double)row / 3);
    }
    const nnl_fit *fit = test_fit("{network: perceptron}", &samples);
    cr_assert_eq(fit->history.stop, NNL_STOP_GOAL);
    cr_assert_eq(fit->train->accuracy, 1);
    samples.data.targets[0][8] = 0;
    cr_assert_eq(test_fit("{network: perceptron}", &samples)->history.stop, NNL_STOP_INSEPARABLE);
}

Test(perceptron, keeps_its_best_weights) {
    const nnl_samples exclusive = gate(6, 0, 1);
    const nnl_fit *fit = test_fit("{network: perceptron}", &exclusive);
    ASSERT_NEAR(fit->train->mse, 0.25, 0); /* three of four is the most that a line gets right */
}

Test(perceptron, refuses_a_target_of_three_values) {
    const nnl_samples samples = gate(6, 0, 1);
    samples.data.targets[0][0] = 0.5;
    ASSERT_MENTIONS(test_fit_refusal("{network: perceptron}", &samples), "0, 0.5 and 1");
}

/* Correlated inputs of unlike sizes, and a linear target with noise. */
static nnl_samples linear_samples(size_t rows, double noise) {
    const nnl_samples samples = test_samples(rows, 3, 1);
    double *const *x = samples.data.inputs;
    nnl_rng rng = {5};
    for (size_t row = 0; row < rows; row++) {
        x[0][row] = nnl_rng_gaussian(&rng, 1);
        x[1][row] = 300 + 50 * x[0][row] + nnl_rng_gaussian(&rng, 30);
        x[2][row] = nnl_rng_gaussian(&rng, 1e-3);
        samples.data.targets[0][row] =
            2 * x[0][row] - 0.02 * x[1][row] + 700 * x[2][row] + nnl_rng_gaussian(&rng, noise);
    }
    return samples;
}

/* The largest gap between the model and the least-squares fit, over the rows. */
static double gap_to_wiener(const char *yaml, const nnl_samples *samples) {
    const nnl_dataset *data = &samples->data;
    const nnl_fit *fit = test_fit(yaml, samples);
    const nnl_matrix a = nnl_matrix_new(data->rows, data->n_inputs + 1, test_arena());
    for (size_t row = 0; row < data->rows; row++) {
        nnl_dataset_input_row(data, row, nnl_row(a, row));
        nnl_row(a, row)[data->n_inputs] = 1;
    }
    const nnl_matrix at = nnl_matrix_transpose(a, test_arena());
    const nnl_matrix t = {data->rows, 1, data->targets[0]};
    const nnl_matrix w = nnl_matrix_solve(nnl_matrix_product(at, a, test_arena()),
                                          nnl_matrix_product(at, t, test_arena()), test_arena());
    double gap = 0;
    for (size_t row = 0; row < data->rows; row++) {
        gap = nnl_max(gap, fabs(test_predict(&fit->model, nnl_row(a, row)) -
                                nnl_dot(a.columns, nnl_row(a, row), w.values)));
    }
    cr_assert_neq(fit->history.stop, NNL_STOP_DIVERGED);
    return gap;
}

Test(adaline, reaches_the_wiener_solution) {
    const nnl_samples noisy = linear_samples(500, 0.5);
    const nnl_samples exact = linear_samples(500, 0);
    ASSERT_NEAR(gap_to_wiener("{network: adaline}", &noisy), 0, 0.005); /* 1% of the noise */
    ASSERT_NEAR(gap_to_wiener("{network: adaline, trainer: lm}", &noisy), 0, 1e-5);
    ASSERT_NEAR(gap_to_wiener("{network: {type: adaline, rule: nlms}}", &exact), 0, 1e-5);
    ASSERT_NEAR(gap_to_wiener("{network: {type: adaline, rate: 0.1}}", &exact), 0, 1e-4);
}

Test(adaline, has_a_safe_rate_for_unscaled_inputs) {
    const nnl_samples samples = linear_samples(100, 0.5);
    const nnl_history history = test_fit("{network: adaline, scaling: none}", &samples)->history;
    cr_assert_neq(history.stop, NNL_STOP_DIVERGED);
    cr_assert_lt(history.curve[history.n_points - 1].train, history.curve[0].train);
}

Test(adaline, reports_divergence) {
    const char *const settings[] = {
        "{network: {type: adaline, rate: 3}}",
        "{network: {type: adaline, rate: 3}, scaling: none}",
        "{network: {type: adaline, rate: 3}, epochs: 2}",
        "{network: {type: adaline, rule: nlms, rate: 2.0001}}",
    };
    const nnl_samples samples = test_samples(1, 1, 1);
    samples.data.inputs[0][0] = samples.data.targets[0][0] = 1;
    for (size_t i = 0; i < NNL_COUNT(settings); i++) {
        cr_assert_eq(test_fit(settings[i], &samples)->history.stop, NNL_STOP_DIVERGED, "%s",
                     settings[i]);
    }
}

Test(hebb, gives_the_correlations) {
    const nnl_samples samples = linear_samples(200, 0.5);
    const nnl_fit *fit = test_fit("{network: hebb}", &samples);
    for (size_t i = 0; i < 3; i++) {
        ASSERT_NEAR(
            fit->model.network.weights[i],
            gsl_stats_correlation(samples.data.inputs[i], 1, samples.data.targets[0], 1, 200),
            1e-12);
    }
    cr_assert_eq(fit->history.stop, NNL_STOP_DESIGNED);
    ASSERT_NEAR(gap_to_wiener("{network: hebb, decorrelate: true}", &samples), 0, 1e-9);
}

/* The corners of a box with half-sides 3, 2 and 1 along these axes have them as components. */
Test(oja, finds_the_principal_components) {
    const double axes[3][3] = {{0.6, 0.8, 0}, {-0.48, 0.36, 0.8}, {0.64, -0.48, 0.6}};
    const nnl_samples samples = test_samples(400, 3, 0);
    for (size_t row = 0; row < 400; row++) {
        for (size_t i = 0; i < 3; i++) {
            samples.data.inputs[i][row] = 10 + (row & 1U ? 3 : -3) * axes[0][i] +
                                          (row & 2U ? 2 : -2) * axes[1][i] +
                                          (row & 4U ? 1 : -1) * axes[2][i];
        }
    }
    const nnl_fit *fit = test_fit("{network: {type: oja, hidden: 2}, scaling: none}", &samples);
    for (size_t j = 0; j < 2; j++) {
        ASSERT_NEAR(fabs(nnl_dot(3, fit->model.network.weights + 3 * j, axes[j])), 1, 1e-3);
    }
    ASSERT_NEAR(fit->train->rmse, 1, 1e-3);
    ASSERT_MENTIONS(test_fit_refusal("{network: {type: oja, hidden: 4}}", &samples), "3 inputs");
}

Test(single_layer, variants_pass_the_battery) {
    test_network_battery("{type: adaline, rule: nlms, rate: 0.5}");
    test_network_battery("{type: oja, hidden: 2}");
}
