#include "nn/dynamic/narx/regression.h"
#include "tests/nn/dynamic/records.h"
#include <string.h>

static nnl_samples typed(size_t rows, const double *u, const double *y) {
    const nnl_samples samples = test_samples(rows, u != nullptr, 1);
    if (u) {
        memcpy(samples.data.inputs[0], u, rows * sizeof *u);
    }
    memcpy(samples.data.targets[0], y, rows * sizeof *y);
    return samples;
}

static size_t usable_rows(const nnl_dynamic *model, const nnl_samples *samples) {
    return nnl_lag_moments_of(model, model->self, &samples->data, true, test_arena()).moments.rows;
}

static const char *orders_of(const nnl_identified *result) {
    return result->model.type->describe(&result->model, test_arena());
}

Test(arx, lags_follow_matlab) {
    const nnl_samples samples = typed(8, (double[]){1, 0, 0, 2, 0, -1, 0, 0},
                                      (double[]){0, 0, 2, 1, 0.5, 4.25, 2.125, -0.9375});
    const nnl_identified *result =
        test_identify("{type: arx, na: 1, nb: 1, nk: 2, offset: false}", &samples);
    ASSERT_MENTIONS(test_identified_remarks(result), "y1(k) = 0.5 y1(k-1) + 2 x1(k-2)\n");
    cr_assert_eq(usable_rows(&result->model, &samples), 6);
}

Test(arx, experiments_are_not_joined) {
    nnl_samples samples = typed(6, nullptr, (double[]){4, 2, 1, 10, 5, 2.5});
    const char *model = "{type: arx, na: 1, offset: false}";
    ASSERT_MENTIONS(test_identified_remarks(test_identify(model, &samples)),
                    "= 0.565068 y1(k-1)\n");
    samples.data.stretches = (nnl_stretch[]){{0, 3, 0}, {3, 3, 0}};
    samples.data.n_stretches = 2;
    ASSERT_MENTIONS(test_identified_remarks(test_identify(model, &samples)), "= 0.5 y1(k-1)\n");
}

Test(arx, a_gap_is_no_value) {
    nnl_samples samples = typed(5, nullptr, (double[]){8, 4, NAN, 1, 0.5});
    samples.data.stretches = (nnl_stretch[]){{0, 2, 0}, {3, 2, 0}};
    samples.data.n_stretches = 2;
    const nnl_identified *result = test_identify("{type: arx, na: 1, offset: false}", &samples);
    ASSERT_MENTIONS(test_identified_remarks(result), "= 0.5 y1(k-1)\n");
    cr_assert_eq(usable_rows(&result->model, &samples), 2);
}

static void two_dead_times(double *const *u, double *const *y, size_t k) {
    y[0][k] = 1.5 * y[0][k - 1] - 0.7 * y[0][k - 2] + 2 * u[0][k] - u[1][k - 17] + 3;
}

Test(arx, finds_orders_dead_times_and_the_offset) {
    const nnl_samples samples = test_record(600, 2, 1, two_dead_times, 0, 1);
    const nnl_identified *result = test_identify("arx", &samples);
    cr_assert_str_eq(orders_of(result), "na 2, nb 1, nk [0, 17]");
    cr_assert(result->model.has_feedthrough);
    ASSERT_MENTIONS(test_identified_remarks(result),
                    "y1(k) = 1.5 y1(k-1) - 0.7 y1(k-2) + 2 x1(k) - 1 x2(k-17) + 3\n");
    cr_assert_str_eq(orders_of(test_identify("{type: arx, nb: [2, 1], nk: {x1: 0}}", &samples)),
                     "na 2, nb [2, 1], nk [0, 17]");
}

Test(arx, finds_dead_times_in_noise) {
    const nnl_samples samples = test_record(2000, 2, 1, two_dead_times, 0.5, 1);
    ASSERT_MENTIONS(orders_of(test_identify("arx", &samples)), "nk [0, 17]");
}

static void disturbed_loop(double *const *u, double *const *y, size_t k) {
    nnl_rng disturbance = nnl_rng_branch((nnl_rng){7}, k);
    y[0][k] = 0.9 * y[0][k - 1] + 0.2 * u[0][k - 1] + nnl_rng_uniform(&disturbance, -0.2, 0.2);
    u[0][k] = 2 * (u[0][k] - y[0][k]);
}

Test(arx, does_not_learn_the_inverse_of_a_controller) {
    const nnl_samples samples = test_record(2000, 1, 1, disturbed_loop, 0, 1);
    cr_assert_not(test_identify("arx", &samples)->model.has_feedthrough);
}

Test(arx, says_what_is_wrong_with_its_orders) {
    const nnl_samples samples = test_record(20, 2, 1, two_dead_times, 0, 1);
    ASSERT_MENTIONS(test_identify_refusal("{type: arx, na: 12}", &samples), "only 8 rows");
    ASSERT_MENTIONS(test_identify_refusal("{type: arx, nb: [1, 2, 3]}", &samples), "3 values");
    ASSERT_MENTIONS(test_identify_refusal("{type: arx, nk: 1.5}", &samples), "whole");
}
