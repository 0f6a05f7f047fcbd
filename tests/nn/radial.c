#include "nn/kernel/radial.h"
#include "tests/nn/fit_support.h"
#include <string.h>

static const char *const placings[] = {
    "kmeans",      "online_kmeans", "fuzzy_cmeans", "random", "fuzzy_minmax",
    "subtractive", "mountain",      "ols",          "grow",   "all"};
static const char *const bases[] = {"gaussian",   "multiquadric", "inverse_multiquadric", "linear",
                                    "thin_plate", "cubic",        "polyharmonic"};

static void waves(const double *x, double *y) {
    y[0] = cos(3 * x[0]) * sin(2 * x[1]);
}

static nnl_samples waves_on_121_points(void) {
    const nnl_samples samples = test_samples(121, 2, 1);
    for (size_t row = 0; row < 121; row++) {
        const size_t line = row / 11;
        const double x[] = {0.2 * (double)(row % 11) - 1, 0.2 * (double)line - 1};
        samples.data.inputs[0][row] = x[0];
        samples.data.inputs[1][row] = x[1];
        waves(x, samples.data.targets[0] + row);
    }
    return samples;
}

static const nnl_fit *fit_rbf(const char *keys, const nnl_samples *samples) {
    return test_fit(TEST_FORMAT("{network: {type: rbf, %s}, validation: 0}", keys), samples);
}

static double rmse_on(const nnl_fit *fit, nnl_samples samples) {
    return nnl_model_score(&fit->model, &samples, test_arena())->rmse;
}

static nnl_matrix centres_of(const nnl_fit *fit) {
    return fit->model.network.type->centres(&fit->model.network, test_arena()).points;
}

Test(radial, every_variant_passes_the_battery) {
    const char *const others[] = {"covariance: full",
                                  "covariance: full, basis: multiquadric, spread: 0.7",
                                  "basis: polyharmonic, power: 5",
                                  "widths: dmax, tail: none",
                                  "widths: nearest, tail: quadratic",
                                  "weights: rls",
                                  "weights: gradient",
                                  "weights: gradient, refine: true",
                                  "refine: true"};
    for (size_t i = 0; i < NNL_COUNT(bases); i++) {
        test_network_battery(TEST_FORMAT("{type: rbf, hidden: 7, basis: %s}", bases[i]));
    }
    for (size_t i = 0; i < NNL_COUNT(placings); i++) {
        test_network_battery(
            TEST_FORMAT("{type: rbf, hidden: 7, widths: dmax, centres: %s}", placings[i]));
    }
    for (size_t i = 0; i < NNL_COUNT(others); i++) {
        test_network_battery(TEST_FORMAT("{type: rbf, hidden: 7, %s}", others[i]));
    }
}

Test(radial, bases_have_their_closed_forms) {
    const double wanted[] = {exp(-4), sqrt(5), 1 / sqrt(5), 2, 4 * M_LN2, 8, 16 * M_LN2, 32};
    for (size_t i = 0; i < NNL_COUNT(wanted); i++) {
        const nnl_radial net = {.basis = i < 3 ? (nnl_radial_basis)i : NNL_RADIAL_SPLINE,
                                .power = i < 3 ? 0 : i - 2};
        double value = 4; /* r = 2 */
        nnl_radial_activate(&net, 1, &value);
        cr_assert_float_eq(value, wanted[i], 1e-14, "basis %zu", i);
    }
}

Test(radial, the_exact_design_passes_through_every_row) {
    const nnl_samples samples = test_samples_of(90, 2, 1, waves, 3);
    for (size_t i = 0; i < NNL_COUNT(bases); i++) {
        const nnl_fit *fit = test_fit(
            TEST_FORMAT("{network: {type: rbf, centres: all, basis: %s}}", bases[i]), &samples);
        cr_assert_eq(centres_of(fit).rows, 90);
        cr_assert_lt(rmse_on(fit, samples), 1e-8, "%s", bases[i]);
    }
}

Test(radial, repeated_rows_share_a_unit_at_their_mean) {
    const nnl_samples samples = test_samples(4, 1, 1);
    memcpy(samples.data.inputs[0], (double[]){0, 1, 1, 3}, sizeof(double[4]));
    memcpy(samples.data.targets[0], (double[]){5, 1, 2, 0}, sizeof(double[4]));
    const nnl_fit *fit = fit_rbf("centres: all, basis: linear", &samples);
    cr_assert_eq(centres_of(fit).rows, 3);
    cr_assert_float_eq(test_predict(&fit->model, &(double){1}), 1.5, 1e-9);
    cr_assert_float_eq(test_predict(&fit->model, &(double){2}), 0.75, 1e-9); /* a straight line */
}

/* The first unit's activity at an offset from its centre, in the data's units. */
static double activity_at(const nnl_fit *fit, double dx, double dy) {
    const nnl_network *net = &fit->model.network;
    const double *centre = centres_of(fit).values;
    const double *spreads = fit->model.inputs.spreads;
    const double x[] = {centre[0] + dx / spreads[0], centre[1] + dy / spreads[1]};
    double *terms = nnl_network_work(net, test_arena());
    nnl_radial_forward(net->shape, net->weights, x, terms, &(double){0});
    return terms[0];
}

Test(radial, a_unit_has_half_its_height_at_the_spread_in_the_datas_units) {
    const nnl_samples samples = waves_on_121_points();
    for (size_t row = 0; row < 121; row++) {
        samples.data.inputs[1][row] = 300 + 40 * samples.data.inputs[1][row];
    }
    for (size_t i = 0; i < 3; i++) {
        const nnl_fit *fit =
            fit_rbf(TEST_FORMAT("hidden: 5, spread: 5, basis: %s", bases[i]), &samples);
        cr_assert_float_eq(activity_at(fit, 0, 0), 1, 1e-12);
        cr_assert_float_eq(activity_at(fit, 5, 0), i == 1 ? 2 : 0.5, 1e-12);
        cr_assert_float_eq(activity_at(fit, -3, 4), i == 1 ? 2 : 0.5, 1e-12);
    }
}

Test(radial, widths_follow_their_rules) {
    const nnl_samples corners = test_samples(4, 2, 1);
    memcpy(corners.data.inputs[0], (double[]){-1, -1, 1, 1}, sizeof(double[4]));
    memcpy(corners.data.inputs[1], (double[]){-1, 1, -1, 1}, sizeof(double[4]));
    /* sigma is sqrt(8) / sqrt(2 * 4) by dmax, and the square's side by neighbours. */
    cr_assert_float_eq(activity_at(fit_rbf("centres: all, widths: dmax", &corners), 1, 0),
                       exp(-0.5), 1e-12);
    cr_assert_float_eq(activity_at(fit_rbf("centres: all, widths: nearest", &corners), 2, 0),
                       exp(-0.5), 1e-12);
}

Test(radial, full_covariance_lies_along_the_rows) {
    const nnl_samples samples = test_samples_of(500, 2, 1, waves, 1);
    for (size_t row = 0; row < 500; row++) {
        samples.data.inputs[1][row] =
            samples.data.inputs[0][row] + 0.1 * samples.data.inputs[1][row];
    }
    const nnl_fit *fit = fit_rbf("hidden: 1, covariance: full, widths: nearest", &samples);
    cr_assert_gt(log(activity_at(fit, 0.1, -0.1)) / log(activity_at(fit, 0.1, 0.1)), 50);
}

static void plane(const double *x, double *y) {
    y[0] = 2 + 3 * x[0] - x[1];
}

static void bowl(const double *x, double *y) {
    y[0] = 1 + x[0] * x[0] - 2 * x[0] * x[1] + x[1];
}

Test(radial, splines_reproduce_polynomials_beyond_the_rows) {
    const nnl_samples flat = test_samples_of(40, 2, 1, plane, 1);
    const nnl_samples curved = test_samples_of(40, 2, 1, bowl, 1);
    const char *const designs[] = {"centres: all", "hidden: 6"};
    for (size_t i = 0; i < NNL_COUNT(designs) * 3; i++) {
        const bool is_quadratic = i % 3 == 2;
        const nnl_fit *fit = fit_rbf(TEST_FORMAT("%s, basis: %s", designs[i / 3], bases[4 + i % 3]),
                                     is_quadratic ? &curved : &flat);
        cr_assert_float_eq(test_predict(&fit->model, (double[]){2, -3}), is_quadratic ? 14 : 11,
                           1e-7, "case %zu", i);
    }
}

/* The surface's own RMS value is 0.53. */
Test(radial, each_way_to_choose_centres_fits_the_waves) {
    const nnl_samples samples = waves_on_121_points();
    const nnl_samples fresh = test_samples_of(300, 2, 1, waves, 9);
    cr_assert_lt(rmse_on(test_fit("{network: rbf}", &samples), fresh), 0.005);
    for (size_t i = 0; i < NNL_COUNT(placings); i++) {
        const nnl_fit *fit = fit_rbf(TEST_FORMAT("centres: %s, hidden: 40", placings[i]), &samples);
        cr_assert_eq(centres_of(fit).rows, strcmp(placings[i], "all") == 0 ? 121 : 40);
        cr_assert_lt(rmse_on(fit, fresh), 0.02, "%s", placings[i]);
    }
}

Test(radial, selection_stops_at_the_goal) {
    const nnl_samples samples = waves_on_121_points();
    for (size_t i = 0; i < 2; i++) {
        const nnl_fit *fit =
            test_fit(TEST_FORMAT("{network: {type: rbf, centres: %s, spread: 0.6}, goal: 0.02, "
                                 "epochs: 5, validation: 0}",
                                 i == 0 ? "ols" : "grow"),
                     &samples);
        const size_t units = centres_of(fit).rows;
        cr_assert_eq(fit->history.stop, NNL_STOP_GOAL);
        cr_assert_gt(fit->history.curve[units - 2].train, 0.02);
        cr_assert_leq(fit->train->rmse, 0.02);
        cr_assert_float_eq(fit->history.curve[units - 1].train, fit->train->rmse, 1e-8);
    }
}

static void one_bump(const double *x, double *y) {
    y[0] = exp2(-(pow(x[0] - 0.4, 2) + pow(x[1] + 0.2, 2)) / 0.09);
}

Test(radial, selection_and_refinement_find_a_hidden_unit) {
    const nnl_samples grid = waves_on_121_points();
    for (size_t row = 0; row < 121; row++) {
        one_bump((double[]){grid.data.inputs[0][row], grid.data.inputs[1][row]},
                 grid.data.targets[0] + row);
    }
    const nnl_fit *fits[] = {
        fit_rbf("hidden: 1, centres: ols, spread: 0.3", &grid),
        fit_rbf("hidden: 1, centres: grow, spread: 0.3", &grid),
        fit_rbf("hidden: 1, spread: 0.5, refine: true", &grid),
        test_fit("{network: {type: rbf, hidden: 1, spread: 0.5}, trainer: lm, validation: 0}",
                 &grid),
    };
    for (size_t i = 0; i < NNL_COUNT(fits); i++) {
        cr_assert_lt(fits[i]->train->rmse, 1e-7, "case %zu", i);
        cr_assert_float_eq(centres_of(fits[i]).values[0], 0.4, 1e-6);
        cr_assert_float_eq(centres_of(fits[i]).values[1], -0.2, 1e-6);
    }
}

Test(radial, the_three_solvers_agree) {
    const nnl_samples samples = waves_on_121_points();
    const char *const design = "hidden: 9, spread: 0.4, ridge: 0";
    const double direct = fit_rbf(design, &samples)->train->rmse;
    cr_assert_float_eq(fit_rbf(TEST_FORMAT("%s, weights: rls", design), &samples)->train->rmse,
                       direct, 1e-9);
    cr_assert_float_eq(fit_rbf(TEST_FORMAT("%s, weights: gradient", design), &samples)->train->rmse,
                       direct, 1e-9);
}

Test(radial, units_stretch_along_inputs_that_do_not_matter) {
    const nnl_samples samples = test_samples_of(500, 5, 1, waves, 1);
    cr_assert_lt(rmse_on(fit_rbf("hidden: 60", &samples), test_samples_of(300, 5, 1, waves, 2)),
                 0.03);
}

static void rings(const double *x, double *y) {
    y[0] = fmin(2, floor(hypot(x[0], x[1]) / 0.45));
}

Test(radial, tells_classes_apart) {
    const nnl_samples samples = test_as_classes(test_samples_of(500, 2, 1, rings, 1), 3);
    const nnl_samples fresh = test_as_classes(test_samples_of(500, 2, 1, rings, 2), 3);
    const nnl_fit *fit = test_fit("{network: rbf}", &samples);
    cr_assert_gt(nnl_model_score(&fit->model, &fresh, test_arena())->accuracy, 0.92);
}

Test(radial, copes_with_one_row_and_with_constant_inputs) {
    for (size_t i = 0; i < NNL_COUNT(placings) * 4; i++) {
        const nnl_samples samples = test_samples(i % 2 ? 1 : 6, 2, 1);
        samples.data.targets[0][0] = 6;
        const nnl_fit *fit = fit_rbf(TEST_FORMAT("centres: %s, %s", placings[i / 4],
                                                 i % 4 < 2 ? "covariance: full" : "basis: cubic"),
                                     &samples);
        cr_assert_float_eq(test_predict(&fit->model, (double[]){0, 0}), i % 2 ? 6 : 1, 1e-6,
                           "case %zu", i);
    }
}

Test(radial, refuses_what_it_cannot_do) {
    const nnl_samples samples = test_samples_of(2001, 8, 1, waves, 1);
    const char *const cases[][2] = {
        {"centres: all", "at most 2000 distinct rows"},
        {"centres: mountain", "use subtractive"},
        {"basis: cubic, spread: 1", "has no width"},
        {"widths: spread", "needs the distance"},
        {"widths: dmax, spread: 1", "takes no spread"},
        {"basis: cubic, tail: none", "tail: linear"},
        {"power: 3", "basis: polyharmonic"},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        const char *message =
            test_fit_refusal(TEST_FORMAT("{network: {type: rbf, %s}}", cases[i][0]), &samples);
        cr_assert(strstr(message, cases[i][1]), "%s", message);
    }
}
