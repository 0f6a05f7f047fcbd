#include "tests/nn/fit_support.h"

static nnl_samples column_of(const double *x, const double *y, size_t rows) {
    const nnl_samples samples = test_samples(rows, 1, 1);
    for (size_t row = 0; row < rows; row++) {
        samples.data.inputs[0][row] = x[row];
        samples.data.targets[0][row] = y[row];
    }
    return samples;
}

Test(scaling, is_fitted_on_the_training_rows_alone) {
    const double x[] = {0, 2, 4, 10};
    const nnl_dataset all = column_of(x, x, 4).data;
    const nnl_dataset train = nnl_dataset_rows(&all, 0, 3, test_arena());
    const nnl_scaling scaling =
        nnl_scaling_fit(train.inputs, 1, &train, (nnl_range){0, 1}, test_arena());
    nnl_scaling_apply_columns(&scaling, all.inputs, 4, test_arena());
    cr_assert_arr_eq(all.inputs[0], ((double[]){0, 0.5, 1, 2.5}), sizeof x);
}

/* The extreme row is held back under some seeds, and must then leave no trace in the model. */
Test(scaling, never_sees_the_validation_rows) {
    const double x[] = {0, 2, 4, 10};
    const nnl_samples samples = column_of(x, x, 4);
    size_t held_back = 0;
    for (int seed = 0; seed < 20; seed++) {
        const nnl_fit *fit =
            test_fit(TEST_FORMAT("{validation: 0.25, epochs: 0, seed: %d}", seed), &samples);
        held_back += fit->model.inputs.highs[0] == 4;
        for (size_t row = 0; row < 3; row++) {
            cr_assert_leq(fabs(fit->rows.inputs[0][row]), 1);
        }
    }
    cr_assert(held_back > 0 && held_back < 20);
}

Test(scaling, constant_columns_are_reported_and_harmless) {
    const nnl_samples samples = column_of((double[]){7, 7, 7}, (double[]){0.1, 0.1, 0.1}, 3);
    static const char *const ways[] = {"{}", "{scaling: standard}", "{decorrelate: true}"};
    for (size_t i = 0; i < NNL_COUNT(ways); i++) {
        const nnl_fit *fit = test_fit(ways[i], &samples);
        ASSERT_MENTIONS(test_remarks(fit), "x1 is 7 on every training row");
        ASSERT_MENTIONS(test_remarks(fit), "y1 is 0.1 on every training row");
        ASSERT_NEAR(test_predict(&fit->model, (double[]){7}), 0.1, 1e-9);
    }
}

Test(scaling, logistic_outputs_aim_at_a_tenth_and_nine_tenths) {
    const nnl_samples samples = column_of((double[]){0, 1}, (double[]){50, 150}, 2);
    const nnl_fit *fit = test_fit("{network: {type: mlp, output: logistic}}", &samples);
    ASSERT_NEAR(fmin(fit->rows.targets[0][0], fit->rows.targets[0][1]), 0.1, 1e-15);
    ASSERT_NEAR(fmax(fit->rows.targets[0][0], fit->rows.targets[0][1]), 0.9, 1e-15);
    ASSERT_NEAR(test_predict(&fit->model, (double[]){1}), 150, 1e-6);
}

static void plane(const double *x, double *y) {
    y[0] = 1e-3 * (2 * x[0] - x[1]) + 5;
    y[1] = 1e3 * x[1];
}

Test(scaling, nearly_collinear_inputs_are_decorrelated) {
    const nnl_samples samples = test_samples_of(400, 2, 2, plane, 1);
    for (size_t row = 0; row < 400; row++) {
        samples.data.inputs[1][row] =
            samples.data.inputs[0][row] + 0.01 * samples.data.inputs[1][row];
    }
    const nnl_fit *fit = test_fit("{epochs: 1, validation: 0}", &samples);
    double *const *x = fit->rows.inputs;
    ASSERT_NEAR(nnl_dot(400, x[0], x[1]) / 400, 0, 1e-10);
    ASSERT_NEAR(nnl_dot(400, x[1], x[1]) / 400, 0.25, 1e-10);
    cr_assert_null(test_fit("{epochs: 1, scaling: range}", &samples)->model.inputs.mixing);
}

Test(lm, solves_a_linear_problem_exactly_with_any_number_of_rows) {
    const size_t sizes[] = {5, 20000};
    for (size_t i = 0; i < NNL_COUNT(sizes); i++) {
        const nnl_samples samples = test_samples_of(sizes[i], 2, 2, plane, 2);
        const nnl_fit *fit = test_fit("{network: {type: mlp, hidden: 0}, validation: 0}", &samples);
        cr_assert_eq(fit->history.stop, NNL_STOP_CONVERGED);
        ASSERT_NEAR(test_predict(&fit->model, (double[]){3, 1}), 5.005, 1e-12);
    }
}

Test(lm, a_goal_is_in_the_datas_units_over_all_outputs) {
    const nnl_samples samples = test_samples_of(200, 2, 2, plane, 3);
    const nnl_fit *fit = test_fit("{goal: 0.5}", &samples);
    cr_assert_eq(fit->history.stop, NNL_STOP_GOAL);
    cr_assert_leq(fit->train->rmse, 0.5);
    ASSERT_NEAR(fit->train->mse, (pow(fit->train->rmses[0], 2) + pow(fit->train->rmses[1], 2)) / 2,
                1e-12);
}

static void ripple(const double *x, double *y) {
    y[0] = sin(3 * x[0]);
}

static nnl_samples noisy_ripple(size_t rows, double width) {
    const nnl_samples samples = test_samples_of(rows, 1, 1, ripple, 4);
    nnl_rng rng = {5};
    for (size_t row = 0; row < rows; row++) {
        samples.data.targets[0][row] += nnl_rng_uniform(&rng, -width, width);
    }
    return samples;
}

static double error_from_truth(const nnl_fit *fit) {
    const nnl_samples truth = test_samples_of(500, 1, 1, ripple, 6);
    return nnl_model_score(&fit->model, &truth, test_arena())->rmse;
}

Test(lm, early_stopping_and_the_evidence_both_prevent_overfitting) {
    const nnl_samples samples = noisy_ripple(80, 0.3);
    const nnl_fit *free =
        test_fit("{network: {type: mlp, hidden: 20}, validation: 0, epochs: 200}", &samples);
    const nnl_fit *stopped = test_fit("{network: {type: mlp, hidden: 20}}", &samples);
    const nnl_fit *bayesian = test_fit(
        "{network: {type: mlp, hidden: 20}, trainer: {type: lm, bayesian: true}, epochs: 200}",
        &samples);
    cr_assert_eq(stopped->history.stop, NNL_STOP_VALIDATION);
    ASSERT_NEAR(stopped->validation->rmse,
                stopped->history.curve[stopped->history.best_epoch].validation, 1e-12);
    cr_assert_lt(error_from_truth(stopped), 0.7 * error_from_truth(free));
    /* Noise of 0.17 leaves 0.17 sqrt(12 / 80) = 0.067 in 12 effective weights, give or take a
     * fifth. */
    cr_assert_lt(error_from_truth(bayesian), 0.095);
    ASSERT_MENTIONS(test_remarks(bayesian), "of the 61 weights");
}

Test(lm, reaches_the_noise_on_many_rows_with_the_same_bits_on_any_threads) {
    const nnl_samples samples = noisy_ripple(20000, 0.03);
    nnl_fit_settings settings = test_fit_settings("{epochs: 60}");
    nnl_fit fits[2];
    nnl_error err;
    for (size_t i = 0; i < 2; i++) {
        settings.threads = 1 + 2 * i;
        cr_assert_eq(nnl_fit_run(&settings, &samples, &fits[i], test_arena(), &err), NNL_OK);
    }
    ASSERT_NEAR(fits[0].validation->rmse, 0.03 / sqrt(3), 5e-4);
    cr_assert_str_eq(nnl_model_text(&fits[0].model, test_arena()),
                     nnl_model_text(&fits[1].model, test_arena()));
}

static void interrupt_at_three(void *flag, nnl_curve_point latest) {
    *(sig_atomic_t *)flag = latest.epoch == 3;
}

Test(fit, an_interruption_keeps_the_best_model_so_far) {
    const nnl_samples samples = noisy_ripple(100, 0);
    nnl_fit_settings settings = test_fit_settings("{validation: 0}");
    sig_atomic_t flag = 0;
    settings.progress = (nnl_progress){interrupt_at_three, &flag, &flag};
    nnl_fit fit;
    nnl_error err;
    cr_assert_eq(nnl_fit_run(&settings, &samples, &fit, test_arena(), &err), NNL_OK);
    cr_assert(fit.history.stop == NNL_STOP_INTERRUPTED && fit.history.epochs == 3);
    ASSERT_NEAR(fit.train->rmse, fit.history.curve[3].train, 1e-12);
}

/* Leaving one row out of a straight-line fit errs by its residual over 1 - leverage. */
Test(fit, cross_validation_matches_the_closed_form) {
    const double x[] = {-2, -1, 0, 1, 2};
    const double y[] = {1, -2, 0, 2, -1}; /* the fitted line is 0 */
    const nnl_samples samples = column_of(x, y, 5);
    const nnl_fit_settings settings = test_fit_settings("{network: {type: mlp, hidden: 0}}");
    nnl_cross_validation result;
    nnl_error err;
    cr_assert_eq(nnl_cross_validate(&settings, &samples, 5, &result, test_arena(), &err), NNL_OK);
    ASSERT_NEAR(result.rmse, sqrt((2 * pow(1 / 0.4, 2) + 2 * pow(2 / 0.7, 2)) / 5), 1e-5);
}

static void three_bands(const double *x, double *y) {
    const double radius = hypot(x[0], x[1]);
    y[0] = (radius > 0.6) + (radius > 0.9);
}

Test(fit, classes_get_an_accuracy_and_a_confusion_table) {
    const nnl_samples samples = test_as_classes(test_samples_of(600, 2, 1, three_bands, 7), 3);
    const nnl_samples fresh = test_as_classes(test_samples_of(500, 2, 1, three_bands, 8), 3);
    const nnl_score *score =
        nnl_model_score(&test_fit("{epochs: 100}", &samples)->model, &fresh, test_arena());
    cr_assert_gt(score->accuracy, 0.94);
    cr_assert_eq((double)(score->confusion[0] + score->confusion[4] + score->confusion[8]) / 500,
                 score->accuracy);
    cr_assert_eq(score->confusion[2] + score->confusion[6], 0);
}

Test(fit, reports_saturated_units) {
    const nnl_samples samples = column_of((double[]){1e6, 2e6, 3e6}, (double[]){0, 1, 0}, 3);
    ASSERT_MENTIONS(test_remarks(test_fit(
                        "{scaling: none, network: {type: mlp, init: small}, epochs: 0}", &samples)),
                    "10 of 10 hidden units are saturated");
}

Test(fit, refuses_what_cannot_work) {
    const nnl_samples samples = noisy_ripple(10, 0);
    ASSERT_MENTIONS(
        test_fit_refusal("{network: {type: mlp, activation: threshold}, trainer: lm}", &samples),
        "needs slopes");
    ASSERT_MENTIONS(
        test_fit_refusal("{network: {type: mlp, hidden: [100, 100]}, trainer: lm}", &samples),
        "at most 6000 weights");
    ASSERT_MENTIONS(test_fit_refusal("{network: {type: mlp, hidden: [9000, 9000]}}", &samples),
                    "the limit is");
}
