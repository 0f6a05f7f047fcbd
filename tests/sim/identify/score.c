#include "sim/identify/score.h"
#include "core/step/random.h"
#include "sim/identify/steady.h"
#include "tests/support.h"

/* y(k) = pole y(k-1) + offset + gain u(k-1), whose state is its output. */
typedef struct {
    double pole, offset, gain;
} lag;

static double following(const lag *self, double y, double u) {
    return self->pole * y + self->offset + self->gain * u;
}

static void step(const void *model, const double *x, const double *u, double *y, double *next,
                 double *work) {
    work[0] = y[0] = x[0];
    next[0] = following(model, x[0], u[0]);
}

static void estimate(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                     size_t count, double *x, double *work) {
    const size_t last = first + count - 1;
    work[0] = x[0] =
        count > 0 ? following(model->self, records->targets[0][last], records->inputs[0][last]) : 0;
}

static void predict_ahead(const nnl_dynamic *model, const nnl_dataset *records, nnl_stretch stretch,
                          double *const *y, double *work) {
    for (size_t k = 0; k < stretch.count; k++) {
        estimate(model, records, stretch.first, k, &y[0][stretch.first + k], work);
    }
}

static const nnl_dynamic *lag_model(lag self) {
    static const nnl_dynamic_type type = {
        .step = step, .estimate = estimate, .predict_ahead = predict_ahead};
    static double one = 1;
    const nnl_dynamic model = {
        .n_inputs = 1,
        .n_outputs = 1,
        .outputs.spreads = &one,
        .type = &type,
        .self = NNL_COPY(test_arena(), lag, &self, 1),
        .n_states = 1,
        .work_size = 1,
    };
    return NNL_COPY(test_arena(), nnl_dynamic, &model, 1);
}

/* y = 0, 1, 2... and u = 0. */
static nnl_dataset ramp(size_t rows, nnl_stretch stretch) {
    nnl_dataset data = nnl_dataset_new(rows, 1, 1, test_arena());
    for (size_t k = 0; k < rows; k++) {
        data.targets[0][k] = (double)k;
    }
    data.stretches = NNL_COPY(test_arena(), nnl_stretch, &stretch, 1);
    return data;
}

static nnl_assessment assess(const nnl_scored_rows *trials, size_t count) {
    nnl_assessment scores = {.trials = trials, .n_trials = count};
    nnl_error err;
    cr_assert_eq(nnl_assess(&scores, 1, 1, test_arena(), &err), NNL_OK);
    return scores;
}

/* One step ahead it gives 1, 1.5, 2, 2.5, and in free run 1, 1.5, 1.75, 1.875. */
Test(identify_score, the_one_step_fit_is_kept_apart_from_the_free_run) {
    const nnl_dataset data = ramp(5, (nnl_stretch){0, 5, 1});
    const nnl_scored_rows trial = {&data, lag_model((lag){0.5, 1, 0}), nullptr};
    const nnl_assessment scores = assess(&trial, 1);
    ASSERT_NEAR(scores.accuracy[NNL_ONE_STEP]->fit, 100 * (1 - sqrt(3.5 / 5)), 1e-12);
    ASSERT_NEAR(scores.accuracy[NNL_FREE_RUN]->fit, -12.5, 1e-12);
    cr_assert(isnan(scores.accuracy[NNL_LINEAR_RUN]->fit));
}

/* The second fold warms up on the first's scored rows. Their errors are 0, 0 and then 1, 2. */
Test(identify_score, each_fold_is_scored_by_its_own_model) {
    const nnl_dataset early = ramp(5, (nnl_stretch){0, 3, 1});
    const nnl_dataset late = ramp(5, (nnl_stretch){1, 4, 2});
    const nnl_dynamic *exact = lag_model((lag){1, 1, 0});
    const nnl_scored_rows folds[] = {{&early, exact, exact},
                                     {&late, lag_model((lag){1, 0, 0}), exact}};
    const nnl_assessment scores = assess(folds, 2);
    ASSERT_NEAR(scores.accuracy[NNL_FREE_RUN]->rmse, sqrt(5.0 / 4), 1e-15);
    ASSERT_NEAR(scores.accuracy[NNL_ONE_STEP]->rmse, sqrt(2.0 / 4), 1e-15);
    ASSERT_NEAR(scores.accuracy[NNL_LINEAR_RUN]->fit, 100, 1e-15);
}

Test(identify_score, a_run_that_blows_up_has_an_infinite_error) {
    const nnl_dataset data = ramp(400, (nnl_stretch){0, 400, 2});
    const nnl_scored_rows trial = {&data, lag_model((lag){-1e3, 0, 0}), nullptr};
    cr_assert(isinf(assess(&trial, 1).accuracy[NNL_FREE_RUN]->rmse));
}

static double steady_output(lag self, double u) {
    const nnl_dataset data = ramp(5, (nnl_stretch){0, 5, 1});
    return *nnl_steady_outputs(lag_model(self), &data, &u, 30000, test_arena());
}

Test(identify_score, only_a_model_that_settles_has_a_steady_state) {
    ASSERT_NEAR(steady_output((lag){0.5, 1, 2}, 3), 14, 1e-9);
    ASSERT_NEAR(steady_output((lag){0.999, 0, 0.001}, 1), 1, 2e-3); /* the tolerance of settling */
    cr_assert(isnan(steady_output((lag){1, 0, 1e-7}, 1)), "even a slow integrator has none");
    cr_assert(isnan(steady_output((lag){-1, 1, 0}, 1)));
    cr_assert(isnan(steady_output((lag){1.5, 1, 0}, 1)));
}

/* Independent series, each of the form x(k) = pole x(k-1) + white noise. */
static nnl_dataset noises(size_t rows, double pole, nnl_rng *rng, nnl_arena *arena) {
    const nnl_dataset data = nnl_dataset_new(rows, 1, 1, arena);
    for (size_t k = 1; k < rows; k++) {
        data.inputs[0][k] = pole * data.inputs[0][k - 1] + nnl_rng_uniform(rng, -1, 1);
        data.targets[0][k] = pole * data.targets[0][k - 1] + nnl_rng_uniform(rng, -1, 1);
    }
    return data;
}

/* 1 - 0.99^25 = 22%, with a deviation of 2% over 400 records. */
Test(identify_residuals, white_noise_often_crosses_the_band_but_gets_no_verdict) {
    enum { RECORDS = 400, ROWS = 1600 };
    nnl_rng rng = {1};
    double crossed = 0;
    size_t verdicts = 0;
    for (size_t i = 0; i < RECORDS; i++) {
        const nnl_dataset data = noises(ROWS, 0, &rng, test_arena());
        const nnl_residual_tests *tests = nnl_residual_tests_of(&data, test_arena());
        ASSERT_NEAR(tests->own.band, 2.58 / 40, 1e-15);
        crossed += nnl_residuals_own(tests).crossings > 0;
        verdicts += nnl_residuals_own(tests).is_significant ||
                    nnl_residuals_with_input(tests, 0).is_significant;
    }
    ASSERT_NEAR(crossed / RECORDS, 0.22, 0.06);
    cr_assert_leq(verdicts, RECORDS / 50);
}

/* Both have rho(k) = 0.8^k, so the band widens by sqrt((1 + 0.64) / (1 - 0.64)). */
Test(identify_residuals, colour_widens_the_band_of_the_cross_correlation) {
    nnl_rng rng = {2};
    const nnl_dataset data = noises(40000, 0.8, &rng, test_arena());
    const nnl_residual_tests *tests = nnl_residual_tests_of(&data, test_arena());
    ASSERT_NEAR(tests->inputs->band / tests->own.band, sqrt(1.64 / 0.36), 0.05);
    ASSERT_NEAR(tests->own.values[NNL_MOST_LAG + 2], 0.64, 0.015);
    cr_assert(nnl_residuals_own(tests).is_significant);
    cr_assert_not(nnl_residuals_with_input(tests, 0).is_significant);
}

Test(identify_residuals, a_missed_input_shows_at_its_lag_and_feedback_does_not_count) {
    nnl_rng rng = {3};
    const nnl_dataset missed = noises(5000, 0, &rng, test_arena());
    const nnl_dataset fed_back = noises(5000, 0, &rng, test_arena());
    for (size_t k = 3; k < missed.rows; k++) {
        missed.targets[0][k] += missed.inputs[0][k - 3];
        fed_back.inputs[0][k] += fed_back.targets[0][k - 3];
    }
    const nnl_correlation_summary found =
        nnl_residuals_with_input(nnl_residual_tests_of(&missed, test_arena()), 0);
    cr_assert(found.is_significant && found.lag == 3);
    ASSERT_NEAR(found.peak, sqrt(0.5), 0.03);
    const nnl_residual_tests *tests = nnl_residual_tests_of(&fed_back, test_arena());
    ASSERT_NEAR(tests->inputs->values[NNL_MOST_LAG - 3], sqrt(0.5), 0.03);
    cr_assert_not(nnl_residuals_with_input(tests, 0).is_significant);
}

/* 1, 1 and -1, -1: joined, they would give 1/4. */
Test(identify_residuals, no_pair_spans_two_records) {
    nnl_dataset data = nnl_dataset_new(4, 0, 1, test_arena());
    for (size_t k = 0; k < 4; k++) {
        data.targets[0][k] = k < 2 ? 1 : -1;
    }
    data.stretches = (nnl_stretch[]){{0, 2, 0}, {2, 2, 0}};
    data.n_stretches = 2;
    ASSERT_NEAR(nnl_residual_tests_of(&data, test_arena())->own.values[NNL_MOST_LAG + 1], 0.5,
                1e-15);
}
