#include "core/math/statistics.h"
#include "tests/support.h"

/* Newcombe (1998), table I: 81 of 263, and 0 of 20. */
Test(statistics, wilson_intervals_match_the_published_ones) {
    ASSERT_NEAR(nnl_estimate_share(81, 263).interval.low, 0.2553, 5e-5);
    ASSERT_NEAR(nnl_estimate_share(81, 263).interval.high, 0.3662, 5e-5);
    ASSERT_NEAR(nnl_estimate_share(0, 20).interval.low, 0, 0);
    ASSERT_NEAR(nnl_estimate_share(0, 20).interval.high, 0.1611, 5e-5);
}

/* Of 20 values, the 6th and the 15th hold the median with a chance of 95.9%. t(19) is 2.093. */
Test(statistics, the_median_and_mean_of_1_to_20) {
    double values[20];
    for (size_t i = 0; i < NNL_COUNT(values); i++) {
        values[i] = (double)(7 * i % 20 + 1);
    }
    ASSERT_NEAR(nnl_estimate_mean(values, 20).interval.high, 10.5 + 2.093 * sqrt(35.0 / 20), 1e-3);
    const nnl_estimate median = nnl_estimate_median(values, 20);
    ASSERT_NEAR(median.value, 10.5, 0);
    ASSERT_NEAR(median.interval.low, 6, 0);
    ASSERT_NEAR(median.interval.high, 15, 0);
    cr_assert(isnan(nnl_estimate_median(values, 5).interval.low));
}

Test(statistics, the_sign_test_counts_coin_tosses) {
    ASSERT_NEAR(nnl_sign_test(9, 1), 2 * 11.0 / 1024, 1e-12);
    ASSERT_NEAR(nnl_sign_test(0, 0), 1, 0);
    ASSERT_NEAR(nnl_sign_test(500980, 499020), 0.05, 2e-4);
}
