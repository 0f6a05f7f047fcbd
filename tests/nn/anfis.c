#include "nn/kernel/fuzzy.h"
#include "tests/nn/fit_support.h"
#include <string.h>

static void waves(const double *x, double *y) {
    y[0] = cos(3 * x[0]) * sin(2 * x[1]);
}

static void plane(const double *x, double *y) {
    y[0] = 2 + 3 * x[0] - x[1];
}

Test(anfis, every_variant_passes_the_battery) {
    test_network_battery("{type: anfis, shape: gaussian}");
    test_network_battery("{type: anfis, memberships: [4, 1]}");
    test_network_battery("{type: anfis, hidden: 5}");
    test_network_battery("{type: anfis, hidden: 3, shape: gaussian}");
}

/* Gaussians at 0 and 1 with sigma 0.5, and outputs 0 and 1. At 40 both strengths round to 0. */
Test(anfis, the_nearest_rule_decides_where_none_fires) {
    const nnl_fuzzy net = {1, 1, 2, NNL_FUZZY_GAUSSIAN, (size_t[]){0, 2}, (size_t[]){0, 1}};
    const double weights[] = {0, 0, 0, 1, 0, 0.5, 1, 0.5};
    const double cases[][2] = {{1, 0.880797078}, {40, 1}, {-40, 0}};
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        double work[4];
        double y = NAN;
        nnl_fuzzy_forward(&net, weights, cases[i], work, &y);
        cr_assert_float_eq(y, cases[i][1], 1e-9);
    }
}

Test(anfis, a_bell_has_its_closed_form) {
    double grades[] = {1, 1.5, 0};
    nnl_fuzzy_grade(NNL_FUZZY_BELL, (double[]){1, 0.5, 2}, 0, 3, grades);
    cr_assert_float_eq(exp(grades[0]), 1, 1e-14);
    cr_assert_float_eq(exp(grades[1]), 0.5, 1e-14);
    cr_assert_float_eq(exp(grades[2]), 1.0 / 17, 1e-14);
}

Test(anfis, reproduces_a_plane_far_from_the_rows) {
    const nnl_samples samples = test_samples_of(200, 2, 1, plane, 1);
    const nnl_fit *fit = test_fit("{network: {type: anfis, shape: gaussian}, epochs: 0}", &samples);
    cr_assert_float_eq(test_predict(&fit->model, (double[]){40, -30}), 152, 1e-4);
}

Test(anfis, hybrid_learning_improves_on_least_squares_alone) {
    const nnl_samples samples = test_samples_of(121, 2, 1, waves, 1);
    const nnl_samples fresh = test_samples_of(300, 2, 1, waves, 2);
    const nnl_fit *fit = test_fit("{network: anfis, validation: 0}", &samples);
    cr_assert_lt(fit->train->rmse, fit->history.curve[0].train / 5);
    cr_assert_lt(nnl_model_score(&fit->model, &fresh, test_arena())->rmse, 0.03);
}

Test(anfis, many_rows_end_with_a_solution_on_all) {
    const nnl_samples samples = test_samples_of(5000, 2, 1, waves, 1);
    const nnl_fit *fit = test_fit("{network: anfis, epochs: 4, validation: 0}", &samples);
    cr_assert_eq(fit->history.stop, NNL_STOP_EPOCHS);
    cr_assert_float_eq(fit->history.curve[4].train, fit->train->rmse, 1e-12);
    cr_assert_lt(fit->train->rmse, fit->history.curve[0].train);
}

Test(anfis, many_inputs_get_scattered_rules_and_no_grid) {
    const nnl_samples samples = test_samples_of(300, 70, 1, plane, 1);
    const char *message = test_fit_refusal("{network: {type: anfis, memberships: 2}}", &samples);
    cr_assert(strstr(message, "1.18059e+21 rules"), "%s", message);
    cr_assert_lt(test_fit("{network: anfis, epochs: 1}", &samples)->validation->rmse, 1e-4);
}
