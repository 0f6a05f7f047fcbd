#include "nn/kernel/recurrent.h"
#include "nn/train/network_objective.h"
#include "tests/nn/fit_support.h"

static const char *const types[] = {"elman", "diagonal", "jordan", "fully_recurrent"};

/* The next output, from the last three outputs and two inputs, the latest first. */
typedef double (*plant)(const double *y, const double *u);

static double first_order(const double *y, const double *u) {
    return 0.8 * y[0] + 0.5 * u[0];
}

static double second_order(const double *y, const double *u) {
    return 1.7 * y[0] - 0.72 * y[1] + 0.01 * (u[0] + u[1]); /* poles at 0.8 and 0.9 */
}

static double slow_second_order(const double *y, const double *u) {
    return 1.93 * y[0] - 0.931 * y[1] + 0.001 * u[0]; /* poles at 0.95 and 0.98 */
}

/* Narendra and Parthasarathy 1990, example 4. */
static double narendra(const double *y, const double *u) {
    return (y[0] * y[1] * y[2] * u[1] * (y[2] - 1) + u[0]) / (1 + y[1] * y[1] + y[2] * y[2]);
}

/* From rest, with random levels that each last `hold` rows. */
static nnl_samples record(plant next, size_t rows, size_t hold, uint64_t seed) {
    const nnl_samples samples = test_samples(rows, 1, 1);
    nnl_rng rng = {seed};
    double y[3] = {0};
    double u[2] = {0};
    for (size_t row = 0; row < rows; row++) {
        u[1] = u[0];
        u[0] = row % hold == 0 ? nnl_rng_uniform(&rng, -1, 1) : u[0];
        samples.data.inputs[0][row] = u[0];
        samples.data.targets[0][row] = y[0];
        const double later = next(y, u);
        y[2] = y[1];
        y[1] = y[0];
        y[0] = later;
    }
    return samples;
}

/* The RMSE on fresh input, over the output's RMS value. */
static double fresh_error(const char *yaml, plant next, size_t hold) {
    const nnl_samples seen = record(next, 1200, hold, 1);
    const nnl_samples fresh = record(next, 600, hold, 2);
    const double *y = fresh.data.targets[0];
    return nnl_model_score(&test_fit(yaml, &seen)->model, &fresh, test_arena())->rmse /
           sqrt(nnl_dot(600, y, y) / 600);
}

Test(recurrent, every_type_learns_a_second_order_lag, LONG_TEST) {
    for (size_t i = 0; i < NNL_COUNT(types); i++) {
        ASSERT_NEAR(
            fresh_error(TEST_FORMAT("{network: %s, epochs: 40}", types[i]), second_order, 10), 0,
            0.05);
    }
}

Test(recurrent, starts_as_slow_as_its_targets) {
    ASSERT_NEAR(fresh_error("{network: elman, epochs: 20}", slow_second_order, 60), 0, 0.03);
}

Test(recurrent, learns_a_nonlinear_plant) {
    ASSERT_NEAR(fresh_error("{network: elman, epochs: 50}", narendra, 1), 0, 0.1);
    ASSERT_NEAR(fresh_error("{network: jordan, epochs: 50}", narendra, 1), 0, 0.1);
}

Test(recurrent, a_linear_unit_recovers_the_pole) {
    const nnl_samples samples = record(first_order, 300, 1, 1);
    const nnl_fit *fit =
        test_fit("{network: {type: diagonal, hidden: 1, activation: linear}}", &samples);
    const nnl_network *net = &fit->model.network;
    ASSERT_NEAR(net->weights[((const nnl_recurrent *)net->shape)->first_diagonal], 0.8, 1e-7);
    ASSERT_NEAR(fit->validation->rmse, 0, 1e-7);
}

Test(recurrent, starts_stable) {
    const nnl_samples samples = record(second_order, 200, 10, 1);
    for (size_t i = 0; i < NNL_COUNT(types); i++) {
        const char *yaml =
            TEST_FORMAT("{network: {type: %s, activation: linear}, epochs: 0}", types[i]);
        const nnl_model *model = &test_fit(yaml, &samples)->model;
        double *calm = nnl_model_work(model, test_arena());
        double *kicked = nnl_model_work(model, test_arena());
        double y[2];
        for (size_t step = 0; step < 1000; step++) {
            nnl_model_evaluate(model, &(double){0}, &y[0], calm);
            nnl_model_evaluate(model, &(double){step == 0 ? 100 : 0}, &y[1], kicked);
        }
        ASSERT_NEAR(y[1], y[0], 1e-9);
    }
}

/* The stretches need one, two and three levels of checkpoints, and end on and off their edges. */
Test(recurrent, both_gradients_agree_over_long_stretches) {
    const nnl_stretch stretches[] = {
        {0, 1, 0}, {1, 256, 40}, {300, 257, 256}, {600, 1024, 300}, {5, 66000, 7}};
    nnl_dataset data = record(second_order, 66005, 10, 1).data;
    data.stretches = stretches;
    data.n_stretches = NNL_COUNT(stretches);
    const nnl_samples samples = record(second_order, 200, 10, 2);
    for (size_t i = 0; i < NNL_COUNT(types); i++) {
        const char *yaml = TEST_FORMAT("{network: {type: %s, hidden: 2}, epochs: 3}", types[i]);
        nnl_network net = test_fit(yaml, &samples)->model.network;
        const nnl_objective objective = nnl_network_objective(&net, &data, 1, test_arena());
        const nnl_matrix gradients = nnl_matrix_new(2, net.n_weights, test_arena());
        const double loss = objective.loss(objective.self, net.weights);
        for (size_t way = 0; way < 2; way++) {
            net.takes_gradient_forwards = way;
            ASSERT_NEAR(objective.gradient(objective.self, net.weights, nnl_row(gradients, way)),
                        loss, 1e-10 * loss);
        }
        for (size_t j = 0; j < net.n_weights; j++) {
            ASSERT_NEAR(nnl_row(gradients, 0)[j], nnl_row(gradients, 1)[j],
                        1e-10 * nnl_matrix_size(gradients));
        }
    }
}

/* Two records end to end, whose unscored targets are nonsense. */
Test(recurrent, restarts_at_each_stretch_and_ignores_unscored_rows) {
    const nnl_stretch stretches[] = {{0, 150, 5}, {150, 150, 5}};
    nnl_samples samples = record(first_order, 300, 1, 1);
    const nnl_dataset second = record(first_order, 150, 1, 2).data;
    for (size_t row = 0; row < 150; row++) {
        samples.data.inputs[0][150 + row] = second.inputs[0][row];
        samples.data.targets[0][150 + row] = second.targets[0][row];
    }
    samples.data.targets[0][4] = samples.data.targets[0][154] = 1e6;
    samples.data.stretches = stretches;
    samples.data.n_stretches = 2;
    const nnl_fit *fit =
        test_fit("{network: {type: elman, hidden: 2, activation: linear}}", &samples);
    ASSERT_NEAR(fit->train->rmse, 0, 1e-6);
    ASSERT_NEAR(fit->validation->rmse, 0, 1e-6);
    cr_assert_eq(fit->train->rows + fit->validation->rows, 290);
}

Test(recurrent, cross_validates_in_time) {
    const nnl_samples samples = record(first_order, 1500, 1, 1);
    const nnl_fit_settings settings =
        test_fit_settings("{network: {type: diagonal, hidden: 1, activation: linear}}");
    nnl_cross_validation result;
    nnl_error err;
    cr_assert_eq(nnl_cross_validate(&settings, &samples, 4, &result, test_arena(), &err), NNL_OK);
    for (size_t fold = 1; fold < 4; fold++) {
        ASSERT_NEAR(result.fold_rmses[fold], 0, 1e-6);
    }
    ASSERT_NEAR(result.fold_rmses[0], 0, 0.05); /* it never saw how the record starts */
}

Test(recurrent, refuses_too_many_sensitivities) {
    const nnl_samples samples = record(first_order, 20, 1, 1);
    ASSERT_MENTIONS(test_fit_refusal("{network: {type: elman, hidden: 200}}", &samples),
                    "limit is 5000000");
}

Test(recurrent, variants_pass_the_battery) {
    const char *const variants[] = {"gradient: rtrl", "activation: logistic, input_delays: 0",
                                    "activation: linear, input_delays: 2",
                                    "activation: relu, input_delays: 1", "activation: saturating"};
    for (size_t i = 0; i < NNL_COUNT(types); i++) {
        for (size_t j = 0; j < NNL_COUNT(variants); j++) {
            test_network_battery(TEST_FORMAT("{type: %s, hidden: 3, %s}", types[i], variants[j]));
        }
    }
    test_network_battery("{type: jordan, hidden: 2, output_delays: 1}");
    test_network_battery("{type: fully_recurrent, hidden: 2, output_delays: 3, input_delays: 2}");
}
