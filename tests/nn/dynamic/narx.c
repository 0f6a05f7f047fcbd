#include "nn/dynamic/narx/series_parallel.h"
#include "nn/kernel/mlp.h"
#include "tests/nn/dynamic/records.h"

/* Narendra and Parthasarathy's first example, with a gain that depends on the output. */
static void affine(double *const *u, double *const *y, size_t k) {
    const double last = y[0][k - 1];
    y[0][k] = 0.8 * last / (1 + last * last) + (1 + 0.4 * sin(last)) * u[0][k - 2];
}

static void coupled(double *const *u, double *const *y, size_t k) {
    y[0][k] = 0.6 * y[0][k - 1] + 0.2 * sin(y[1][k - 2]) + 0.5 * u[0][k - 1] * u[1][k - 2];
    y[1][k] = 0.5 * y[1][k - 1] - 0.3 * tanh(y[0][k - 1]) + 0.4 * u[1][k - 2];
}

static void check_slopes(const char *network, bool is_affine) {
    const nnl_samples samples = test_record(150, 2, 2, coupled, 0.05, 1);
    const nnl_identified *linear =
        test_identify("{type: arx, na: 2, nb: [1, 2], nk: [1, 2]}", &samples);
    const nnl_identification task = {
        .records = nnl_dynamic_records(&linear->model, &samples.data, 10, test_arena()),
        .blank = linear->model,
        .validation = NAN,
        .arena = test_arena(),
    };
    const nnl_contest contest = nnl_contest_new(&task, linear, false, 100);
    const nnl_fit_settings fit =
        test_fit_settings(TEST_FORMAT("{network: %s, epochs: 3}", network));
    nnl_narx_learner learner = {
        .blank = &task.blank,
        .type = is_affine ? &nnl_dynamic_narma_l2 : &nnl_dynamic_narx,
        .start.narx = {.lags = *(const nnl_lags *)linear->model.self, .is_affine = is_affine},
    };
    nnl_error err;
    cr_assert_eq(nnl_series_parallel_fit(&contest, &fit, &learner, &err), NNL_OK);
    const nnl_trainee made = nnl_narx_trainee(&learner, test_arena());
    nnl_rng rng = {3};
    for (size_t j = 0; j < made.size; j++) {
        made.weights[j] += nnl_rng_uniform(&rng, -0.02, 0.02);
    }
    const nnl_dataset pieces =
        nnl_records_cut(&task.records, (nnl_cutting){70, made.lead, 1000}, test_arena());
    const nnl_objective objective = made.objective_on(made.self, &pieces, 1, test_arena());
    nnl_normal_equations normal = {.hessian = NNL_NEW(test_arena(), double, made.size *made.size),
                                   .gradient = NNL_NEW(test_arena(), double, made.size)};
    objective.normal_equations(objective.self, made.weights, false, &normal);
    ASSERT_NEAR(normal.loss, objective.loss(objective.self, made.weights), 1e-12);
    for (size_t j = 0; j < made.size; j++) {
        const double step = 1e-6;
        made.weights[j] += step;
        const double above = objective.loss(objective.self, made.weights);
        made.weights[j] -= 2 * step;
        const double slope = (above - objective.loss(objective.self, made.weights)) / (2 * step);
        made.weights[j] += step;
        ASSERT_NEAR(2 * normal.gradient[j], slope, 1e-6 * (1 + fabs(slope)));
    }
}

Test(narx, free_run_slopes_match_central_differences) {
    check_slopes("{type: mlp, hidden: [3, 2]}", false);
    check_slopes("{type: cascade, hidden: 3}", true);
    check_slopes("{type: rbf, hidden: 4}", false);
    check_slopes("{type: anfis, hidden: 2}", true);
}

static double error_of(const char *model, double noise) {
    const nnl_samples samples = test_record(400, 1, 1, affine, noise, 1);
    const nnl_samples unseen = test_record(300, 1, 1, affine, 0, 2);
    return test_free_run_error(&test_identify(model, &samples)->model, &unseen);
}

Test(narx, networks_beat_the_linear_model_on_a_bent_plant, LONG_TEST) {
    const double linear = error_of("arx", 0.01);
    const char *const models[] = {"narx",
                                  "narma_l2",
                                  "{type: narma_l2, parallel: false}",
                                  "{type: narx, network: rbf, na: 1, nb: 1}",
                                  "{type: narx, network: anfis, na: 1, nb: 1}",
                                  "recurrent",
                                  "online"};
    for (size_t i = 0; i < NNL_COUNT(models); i++) {
        const double error = error_of(models[i], 0.01);
        cr_expect_lt(error, linear / 3, "%s errs by %g, and arx by %g", models[i], error, linear);
    }
}

static void slow(double *const *u, double *const *y, size_t k) {
    y[0][k] = 0.95 * y[0][k - 1] + 0.1 * u[0][k - 1];
}

/* Noise in y(k-1) biases a one-step fit's pole towards 0, and a free run does not read it. */
Test(narx, parallel_training_removes_the_bias_of_noisy_lags) {
    const nnl_samples samples = test_record(1000, 1, 1, slow, 0.2, 1);
    const nnl_samples unseen = test_record(500, 1, 1, slow, 0, 2);
    const char *form = "type: narx, network: adaline, na: 1, nb: 1, nk: 1";
    const nnl_identified *series =
        test_identify(TEST_FORMAT("{%s, parallel: false}", form), &samples);
    const nnl_identified *parallel = test_identify(TEST_FORMAT("{%s}", form), &samples);
    cr_assert_gt(test_free_run_error(&series->model, &unseen), 0.2);
    cr_assert_lt(test_free_run_error(&parallel->model, &unseen), 0.05);
}

Test(narx, the_kernel_alone_gives_narma_l2s_f_and_g) {
    const nnl_samples samples = test_record(400, 1, 1, affine, 0, 1);
    const nnl_dynamic *model = &test_identify("{type: narma_l2, na: 1, nb: 1}", &samples)->model;
    const nnl_narx_model *self = model->self;
    const double centre = model->outputs.centres[0];
    const double spread = model->outputs.spreads[0];
    const double last = 0.5;
    const double x[] = {(last - centre) / spread, 0.3, -0.7};
    double phi[3];
    double values[16];
    double f = 0;
    double g = 0;
    cr_assert_eq(model->n_states, NNL_COUNT(x));
    nnl_lags_gather(&self->narx.lags, x, nullptr, phi);
    nnl_narx_look(&self->narx, phi, values);
    nnl_narx_split(&self->narx, phi,
                   nnl_mlp_forward(self->network.shape, self->network.weights, values), &f, &g);
    const double gain = g * spread / model->inputs.spreads[0];
    ASSERT_NEAR(gain, 1 + 0.4 * sin(last), 0.005);
    ASSERT_NEAR(centre + spread * f - gain * model->inputs.centres[0],
                0.8 * last / (1 + last * last), 0.005);
}

Test(narx, refuses_what_does_not_suit_it) {
    const nnl_samples samples = test_record(200, 1, 1, affine, 0, 1);
    ASSERT_MENTIONS(test_identify_refusal("{type: narx, network: elman}", &samples),
                    "type recurrent");
    ASSERT_MENTIONS(test_identify_refusal("{type: narx, network: som}", &samples), "targets");
    ASSERT_MENTIONS(test_identify_refusal("{type: narx, trainer: lmm}", &samples), "lmm");
    ASSERT_MENTIONS(test_identify_refusal("{type: narma_l2, nk: 0}", &samples), "nk");
    ASSERT_MENTIONS(test_identify_refusal("{type: recurrent, network: mlp}", &samples),
                    "type narx");
}

/* The record is cut where the slow output is far from rest, and the warm-up is short. */
Test(recurrent_model, measured_outputs_set_the_state) {
    const nnl_samples samples = test_record(800, 1, 1, slow, 0.005, 1);
    const nnl_dynamic *model = &test_identify("recurrent", &samples)->model;
    const nnl_dataset records = nnl_dynamic_records(model, &samples.data, 5, test_arena());
    const nnl_dataset runs = nnl_records_cut(&records, (nnl_cutting){5, 0, 1000}, test_arena());
    /* Inputs alone would leave 0.95^8 = 0.66 of the output's deviation. */
    cr_assert_lt(sqrt(nnl_trial_error(model, &runs, false, test_arena())), 0.1);
}

static void doubling(double *const *u, double *const *y, size_t k) {
    y[0][k] = 0.8 * y[0][k - 1] + (k < 500 ? 0.2 : 0.4) * u[0][k - 1];
}

static void doubled(double *const *u, double *const *y, size_t k) {
    y[0][k] = 0.8 * y[0][k - 1] + 0.4 * u[0][k - 1];
}

Test(online, tracks_a_plant_whose_gain_doubles) {
    const nnl_samples samples = test_record(1200, 1, 1, doubling, 0.005, 1);
    const nnl_samples later = test_record(300, 1, 1, doubled, 0, 2);
    const nnl_identified *tracked = test_identify("{type: online, track: true}", &samples);
    cr_assert_lt(test_free_run_error(&tracked->model, &later), 0.05);
    cr_assert_gt(test_free_run_error(&test_identify("arx", &samples)->model, &later), 0.1);
    nnl_curve_point worst = tracked->curve[0];
    for (size_t i = 0; i < tracked->n_points; i++) {
        worst = tracked->curve[i].train > worst.train ? tracked->curve[i] : worst;
    }
    ASSERT_NEAR((double)worst.epoch, 500 - TEST_LONGEST_LAG, 32);
}
