#include "tests/support.h"
#include <gsl/gsl_statistics_double.h>

static const char *with_reference(const char *signal, double duration) {
    return TEST_FORMAT(
        "sample_time: 0.1\nduration: %g\ncontrollers: {c: open_loop}\nreference: %s\n"
        "plant: {type: state_space, a: 0, b: 1, discrete: true, operating_point: {x: 10}}",
        duration, signal);
}

static const double *samples_of(const char *signal, double duration) {
    return test_column(test_run(with_reference(signal, duration), "c"), "x_ref");
}

Test(signals, have_their_values_and_centre_on_the_operating_point) {
    static const struct {
        const char *signal;
        double t, value;
    } cases[] = {
        {"{type: step, at: 0.3, to: 2}", 0.2, 10},
        {"{type: step, at: 0.3, to: 2}", 0.3, 2},
        {"{type: steps, levels: [1, 2, 3], hold: 0.3}", 1.2, 2},
        {"{type: steps, levels: [1, 2], hold: [0.1, 0.5]}", 0.6, 1},
        {"{type: pulse, at: 0.1, width: 0.2, height: 3}", 0.2, 13},
        {"{type: pulse, at: 0.1, width: 0.2, height: 3}", 0.3, 10},
        {"{type: square, amplitude: 2, frequency: 1, duty: 0.2}", 1.2, 8},
        {"{type: ramp, at: 1, slope: 2}", 1.5, 11},
        {"{type: ramp, from: 0, to: 1, slope: 2}", 0.8, 1},
        {"{type: ramp, from: 0, to: 1}", 0.5, 0.25},
        {"{type: sine, amplitude: 2, period: 2}", 0.5, 12},
        {"{type: chirp, from: 0, to: 1, offset: 0}", 1, 1},
        {"{type: sum, terms: [1, t, {type: step, at: 0.5}]}", 0.7, 2.7},
        {"if(t > 0.3, 1, 0) + (t >= 0.3)", 0.3, 1},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        const double value = samples_of(cases[i].signal, 2)[lround(cases[i].t * 10)];
        cr_assert_float_eq(value, cases[i].value, 1e-12, "%s gives %g", cases[i].signal, value);
    }
}

/* A sequence of maximal length correlates with every shift of itself by exactly -1. */
Test(signals, prbs_has_maximal_length_at_every_order) {
    for (size_t order = 2; order <= 16; order++) {
        const size_t length = ((size_t)1 << order) - 1;
        const double *bits = samples_of(TEST_FORMAT("{type: prbs, order: %zu, offset: 0}", order),
                                        0.2 * (double)length);
        cr_assert_eq(nnl_dot(length, bits, bits + 1), -1, "order %zu", order);
        cr_assert_eq(nnl_dot(length, bits, bits + length / 2), -1, "order %zu", order);
        cr_assert_eq(nnl_dot(length, bits, bits + length), (double)length, "order %zu", order);
    }
}

Test(signals, coloured_noise_keeps_its_deviation) {
    const double *noise = samples_of("{type: noise, deviation: 2, time_constant: 0.5}", 5000);
    ASSERT_NEAR(gsl_stats_sd(noise, 1, 50000), 2, 0.06);
    ASSERT_NEAR(gsl_stats_lag1_autocorrelation(noise, 1, 50000), exp(-0.2), 0.01);
}

Test(signals, aprbs_fills_its_range) {
    const double *levels = samples_of("{type: aprbs, min: 2, max: 4, hold: [0.2, 0.6]}", 1000);
    ASSERT_NEAR(gsl_stats_min(levels, 1, 10000), 2.01, 0.01);
    ASSERT_NEAR(gsl_stats_max(levels, 1, 10000), 3.99, 0.01);
}

Test(signals, multisine_has_the_rms_of_one_sine_and_low_peaks) {
    const double *wave = samples_of("{type: multisine, amplitude: 3, offset: 0}", 10);
    ASSERT_NEAR(sqrt(nnl_dot(100, wave, wave) / 100), 3 / sqrt(2), 1e-12);
    cr_assert_lt(gsl_stats_max(wave, 1, 100), 2 * 3 / sqrt(2));
}

static const char *from_file(const char *text, const char *keys) {
    return TEST_FORMAT("{type: file, file: %s%s}", test_file("r.csv", text), keys);
}

Test(signals, from_a_file) {
    cr_assert_eq(samples_of(from_file("Time (s);r\n0;1\n0,25;2\n1;4\n", ""), 2)[3], 2);
    cr_assert_eq(samples_of(from_file("0,0\n1,4\n", ", interpolation: linear"), 2)[5], 2);
    cr_assert_eq(samples_of(from_file("5\n6\n7\n", ""), 2)[20], 7);
    cr_assert_eq(samples_of(from_file("t,u,x\n0,1,2\n1,3,4\n", ""), 2)[10], 4);
    cr_assert_eq(samples_of(from_file("t_ms,r\n0,1\n500,2\n", ", time_scale: 0.001"), 2)[5], 2);
    cr_assert_eq(samples_of(from_file("23:59:59.75,1\n00:00:00.25,2\n", ""), 2)[4], 1);
    cr_assert_eq(samples_of(from_file("23:59:59.75,1\n00:00:00.25,2\n", ""), 2)[5], 2);
    cr_assert_eq(samples_of(from_file("r,Ts\n1,0.25\n2,\n3,\n", ""), 2)[3], 2);
}

Test(signals, a_file_that_could_be_misread_is_refused) {
    static const char *const cases[][2] = {
        {"t,a,b\n0,1,2\n", "choose one with 'column'"},
        {"time [ms],r\n0,1\n500,2\n", "give time_scale"},
        {"clock,r\n0,1\n5,2\n", "Add 'time: 1'"},
        {"t,r\n0,1\n2,2\n1,3\n", "r.csv:4:1: time runs backwards"},
        {"t,r\n1700000000,1\n1700000001,2\n", "add 'start: 1700000000'"},
    };
    for (size_t i = 0; i < NNL_COUNT(cases); i++) {
        ASSERT_MENTIONS(test_refusal(with_reference(from_file(cases[i][0], ""), 2)), cases[i][1]);
    }
}
