#include "core/math/gaussian.h"
#include "nn/dynamic/state_space/balanced.h"
#include "nn/dynamic/state_space/learner.h"
#include "nn/dynamic/state_space/shooting.h"
#include "tests/nn/dynamic/records.h"
#include "tests/support.h"
#include <string.h>

static void resonant(double *const *u, double *const *y, size_t k) {
    y[0][k] = 1.2 * y[0][k - 1] - 0.6 * y[0][k - 2] + 0.5 * u[0][k - 1];
}

static void coupled(double *const *u, double *const *y, size_t k) {
    y[0][k] = 0.6 * y[0][k - 1] + 0.5 * tanh(2 * u[0][k - 1]);
    y[1][k] = 0.5 * y[1][k - 1] - 0.3 * y[0][k - 1] * y[0][k - 1] + 0.4 * u[1][k - 2];
}

static void late(double *const *u, double *const *y, size_t k) {
    y[0][k] = 0.8 * y[0][k - 1] + (k >= 14 ? 0.4 * u[0][k - 14] : 0);
}

static void rectified(double *const *u, double *const *y, size_t k) {
    y[0][k] = 0.7 * y[0][k - 1] + 0.3 * u[0][k - 1] + 0.4 * fabs(u[0][k - 1]);
}

static void summing(double *const *u, double *const *y, size_t k) {
    y[0][k] = 1.5 * y[0][k - 1] - 0.5 * y[0][k - 2] + 0.02 * u[0][k - 1];
}

static const size_t delays[] = {0, 1};

/* A small network with weights all over, so that no slope is 0 by chance. */
static nnl_learner tangled_learner(const nnl_dataset *records) {
    nnl_arena *arena = test_arena();
    nnl_rng rng = {7};
    const nnl_linear balanced =
        nnl_balanced_model(records, (nnl_long_arx){4, delays, true, 100}, arena);
    const nnl_linear system = nnl_balanced_truncate(&balanced, 3, arena);
    const nnl_learner linear = nnl_learner_new(&system, delays, true, arena);
    const nnl_learner learner = nnl_learner_widen(&linear, (nnl_new_units){3, 2, 1}, &rng, arena);
    for (size_t j = 0; j < nnl_state_space_size(&learner.member.net); j++) {
        learner.weights[j] += nnl_rng_gaussian(&rng, 0.02);
    }
    return learner;
}

/* With pull(w, t) = J'e(t), a central difference in t gives J'J a column at a time. */
Test(state_space, slopes_of_the_free_run_match_central_differences) {
    nnl_arena *arena = test_arena();
    const nnl_samples samples = test_record(150, 2, 2, coupled, 0.01, 1);
    const nnl_learner learner = tangled_learner(&samples.data);
    const size_t n = nnl_state_space_size(&learner.member.net);
    const nnl_segments cut = nnl_segments_cut(&samples.data, 5, 37, arena);
    double *scales = NNL_NEW(arena, double, n);
    for (size_t j = 0; j < n; j++) {
        scales[j] = 0.5 + (double)(j % 3);
    }
    nnl_shooting *shooting =
        nnl_shooting_new(&learner.member, learner.weights, scales, &cut, 1, arena);
    nnl_shooting_restart(shooting, 0.4);
    const nnl_objective *objective = nnl_shooting_objective(shooting);
    double *origin = NNL_NEW(arena, double, n);
    double *trial = NNL_NEW(arena, double, n);
    double *above = NNL_NEW(arena, double, n);
    double *below = NNL_NEW(arena, double, n);
    nnl_normal_equations normal = {.hessian = NNL_NEW(arena, double, n *n),
                                   .gradient = NNL_NEW(arena, double, n)};
    objective->normal_equations(objective->self, origin, false, &normal);
    const double h = 1e-6;
    for (size_t j = 0; j < n; j++) {
        memset(trial, 0, n * sizeof *trial);
        trial[j] = h;
        double rise = objective->loss(objective->self, trial);
        objective->pull(objective->self, origin, trial, above);
        trial[j] = -h;
        rise -= objective->loss(objective->self, trial);
        objective->pull(objective->self, origin, trial, below);
        ASSERT_NEAR(2 * normal.gradient[j], rise / (2 * h), 1e-6 * (1 + fabs(rise / h)));
        for (size_t i = 0; i <= j; i++) {
            const double curvature = normal.hessian[j * n + i];
            ASSERT_NEAR(curvature, (above[i] - below[i]) / (2 * h), 1e-6 * (1 + fabs(curvature)));
        }
    }
}

Test(state_space, segments_score_each_row_once_in_all) {
    const nnl_stretch stretches[] = {{0, 700, 0}, {700, 3, 0}, {710, 90, 0}};
    const nnl_dataset records = {.rows = 800, .stretches = stretches, .n_stretches = 3};
    const nnl_segments cut = nnl_segments_cut(&records, 10, 200, test_arena());
    double *totals = NNL_NEW(test_arena(), double, records.rows);
    for (size_t i = 0; i < cut.n_bundles * NNL_BUNDLE; i++) {
        for (size_t k = cut.warmup; k < cut.segments[i].count; k++) {
            totals[cut.segments[i].first + k] += pow(cut.weights[cut.segments[i].first + k], 2);
        }
    }
    for (size_t row = 0; row < records.rows; row++) {
        ASSERT_NEAR(totals[row], (row >= 10 && row < 700) || row >= 720, 1e-12);
    }
}

Test(state_space, a_change_of_states_leaves_the_outputs) {
    nnl_arena *arena = test_arena();
    const nnl_samples samples = test_record(150, 2, 2, coupled, 0.01, 1);
    nnl_learner learner = tangled_learner(&samples.data);
    const nnl_window window = {&samples.data, 0, 0, 40};
    double *work = NNL_NEW(arena, double, nnl_member_work_size(&learner.member));
    const double centre[] = {0.3, -0.2, 0.1};
    const double before = nnl_member_run(&learner.member, window, (double[]){0.3, -0.2, 0.1}, work);
    nnl_learner_transform(&learner, (nnl_matrix){3, 3, (double[]){2, 1, 0, 0, -1, 3, 1, 0, 1}},
                          centre, arena);
    ASSERT_NEAR(nnl_member_run(&learner.member, window, (double[]){0, 0, 0}, work), before,
                1e-10 * before);
}

/* The poles of 1 - 1.2/z + 0.6/z^2 are 0.6 +- 0.4899i, and the steady gain is 0.5/0.4. */
Test(state_space, truncating_a_long_arx_model_finds_the_poles) {
    nnl_arena *arena = test_arena();
    const nnl_samples samples = test_record(600, 1, 1, resonant, 1e-6, 1);
    const nnl_linear balanced =
        nnl_balanced_model(&samples.data, (nnl_long_arx){10, delays, false, 100}, arena);
    const nnl_linear system = nnl_balanced_truncate(&balanced, 2, arena);
    const nnl_matrix poles = nnl_matrix_eigenvalues(system.a, arena);
    ASSERT_NEAR(poles.values[0], 0.6, 1e-4);
    ASSERT_NEAR(fabs(poles.values[1]), sqrt(0.24), 1e-4);
    ASSERT_NEAR(nnl_linear_gain_at(&system, 0, arena).values[0], 1.25, 1e-4);
}

/* x+ = x + w, y = x + v with variances 1 and 1: P settles at the golden ratio, and K at 0.618. */
Test(state_space, the_filter_reaches_the_riccati_gain) {
    const nnl_state_space model = {{1, 0, 1}, {1, 0, 1}, (double[]){1, 0, 1, 0}};
    const nnl_kalman filter = {&model, (double[]){1, 1}};
    double *work = NNL_NEW(test_arena(), double, nnl_kalman_work_size(&model));
    double estimate[2];
    double expected = 0;
    double gain = 0;
    nnl_kalman_reset(&model, (double[]){0}, (double[]){10}, estimate);
    for (int k = 0; k < 40; k++) {
        nnl_kalman_correct(filter, estimate, nullptr, (double[]){3}, &expected, &gain, work);
        nnl_kalman_advance(filter, estimate, nullptr, work);
    }
    ASSERT_NEAR(gain, (sqrt(5) - 1) / 2, 1e-12);
    ASSERT_NEAR(estimate[1], (sqrt(5) + 1) / 2, 1e-12);
    ASSERT_NEAR(expected, 3, 1e-12);
}

/* Against the output's deviation, on a new record without noise. */
static double fresh_error(const nnl_dynamic *model, test_equation plant) {
    const nnl_samples fresh = test_record(600, 1, 1, plant, 0, 2);
    return test_free_run_error(model, &fresh);
}

Test(state_space, a_linear_plant_with_dead_time_gets_a_linear_model, LONG_TEST) {
    const nnl_samples samples = test_record(600, 1, 1, late, 0.02, 1);
    const nnl_dynamic *model = &test_identify("neural", &samples)->model;
    cr_expect(model->is_linear);
    ASSERT_MENTIONS(model->type->describe(model, test_arena()), "13 samples");
    cr_expect_lt(fresh_error(model, late), 0.02);
}

Test(state_space, a_network_learns_what_no_linear_model_can, LONG_TEST) {
    const nnl_samples samples = test_record(600, 1, 1, rectified, 0.005, 1);
    const nnl_identified *result = test_identify("neural", &samples);
    cr_expect_gt(fresh_error(&result->linear->model, rectified), 0.25);
    cr_expect_lt(fresh_error(&result->model, rectified), 0.04);
}

Test(state_space, an_integrator_does_not_drift, LONG_TEST) {
    const nnl_samples samples = test_record(600, 1, 1, summing, 1e-4, 1);
    cr_expect_lt(fresh_error(&test_identify("state_space", &samples)->model, summing), 0.01);
}
