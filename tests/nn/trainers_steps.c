/* Single steps, worked on paper. One row with input 0 and target 0 leaves only the bias b to learn:
 * the loss is b^2 and its gradient 2 b. */
#include "tests/nn/fit_support.h"

typedef struct {
    double b[5]; /* from epoch 0 */
} biases;

static biases path_on(size_t rows, const char *trainer) {
    const nnl_samples samples = test_samples(rows, 1, 1);
    const nnl_fit *fit = test_fit(
        TEST_FORMAT(
            "{network: {type: mlp, hidden: 0}, scaling: none, epochs: 4, trainer: {type: %s}}",
            trainer),
        &samples);
    biases path = {0};
    for (size_t i = 0; i < fit->history.n_points; i++) {
        path.b[i] = fit->history.path[2 * i + 1];
    }
    cr_assert_gt(fabs(path.b[0]), 0.01);
    return path;
}

/* The bias after each of three epochs, as a share of its first value. */
static void check(size_t rows, const char *trainer, double first, double second, double third) {
    const biases path = path_on(rows, trainer);
    const double wanted[] = {1, first, second, third};
    for (size_t i = 1; i < NNL_COUNT(wanted); i++) {
        cr_expect_float_eq(path.b[i] / path.b[0], wanted[i], 1e-12, "%s, epoch %zu: %g", trainer, i,
                           path.b[i] / path.b[0]);
    }
}

Test(trainer_steps, gradient_descent) {
    check(2, "gd, rate: 0.1", 0.8, 0.64, 0.512);
    check(2, "gd, rate: 1.5", -2, 4, -8);
    check(2, "sgd, rate: 0.25", 0.25, 0.0625, 0.015625);
    check(2, "falling, rate: 0.3, halving: 1", 0.4, 0.4 * 0.7, 0.4 * 0.7 * 0.8);
    /* The changes are -0.2, -0.1 - 0.16 and -0.13 - 0.108. */
    check(2, "momentum, rate: 0.1, momentum: 0.5", 0.8, 0.54, 0.302);
}

Test(trainer_steps, adaptive_rates) {
    check(1, "adaptive, rate: 0.1, increase: 2", 0.8, 0.8 * 0.6, 0.8 * 0.6 * 0.2);
    /* Undone at 1.2, and then at rates of 0.84 and 0.882. */
    check(1, "adaptive, rate: 1.2", 1, -0.68, 0.68 * 0.764);
    /* The changes are -0.2, -0.1 - 0.32 and -0.21 - 0.304. */
    check(1, "adaptive_momentum, rate: 0.1, increase: 2, momentum: 0.5", 0.8, 0.38, -0.134);
}

Test(trainer_steps, the_curvature_or_a_line_search_solves_a_parabola_at_once) {
    const char *const names[] = {"gd", "cg"};
    for (size_t i = 0; i < NNL_COUNT(names); i++) {
        ASSERT_NEAR(path_on(1, names[i]).b[1], 0, 1e-12);
    }
}

Test(trainer_steps, rprop) {
    const double size = fabs(path_on(1, "gd").b[0]);
    check(1, TEST_FORMAT("rprop, step: %.17g", 0.1 * size), 0.9, 0.78, 0.636);
    /* Past the minimum with a lower loss it waits, and with a higher one it goes back. */
    check(1, TEST_FORMAT("rprop, step: %.17g", 1.5 * size), -0.5, -0.5, 0.25);
    check(1, TEST_FORMAT("rprop, step: %.17g", 3 * size), -2, 1, -0.5);
}

Test(trainer_steps, adam) {
    const double size = fabs(path_on(1, "gd").b[0]);
    const char *adam = TEST_FORMAT("adam, epsilon: 1e-30, rate: %.17g", 0.5 * size);
    /* The gradients are as 1 and 0.5, and the first step is the rate itself. */
    const double second = 0.5 - 0.5 * (0.09 + 0.05) / 0.19 / sqrt((0.000999 + 0.00025) / 0.001999);
    const biases whole = path_on(1, adam);
    const biases batched = path_on(4, TEST_FORMAT("%s, batch: 2", adam));
    ASSERT_NEAR(whole.b[1] / whole.b[0], 0.5, 1e-12);
    ASSERT_NEAR(whole.b[2] / whole.b[0], second, 1e-12);
    ASSERT_NEAR(batched.b[1] / batched.b[0], second, 1e-12);
}
