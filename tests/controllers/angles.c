#include "tests/support.h"

/* From 3 to -3 is 0.28 the short way; the long way round errs by up to pi. */
Test(angles, every_law_goes_the_short_way_round) {
    static const char *const laws[] = {"{type: pid, kp: 50, ki: 50, kd: 8}",
                                       "{type: nn_pid, kp: 50, ki: 50, kd: 8}",
                                       "{type: lqr, r: 0.001}",
                                       "nn_mrac",
                                       "{type: nn_mrac, feedback: [25, 10]}",
                                       "nn_str"};
    for (size_t i = 0; i < NNL_COUNT(laws); i++) {
        const test_trace *run = test_run(
            TEST_FORMAT("sample_time: 0.02\nduration: 12\nactuator: {min: -30, max: 30}\n"
                        "plant: {type: arm, params: {gravity: 0}, angles: [q], initial: {q: 3}}\n"
                        "reference: {type: steps, levels: [-3, 3], hold: 4}\n"
                        "reference_model: {num: [9], den: [1, 6, 9]}\ncontrollers: {c: %s}",
                        laws[i]),
            "c");
        cr_assert_lt(test_metric(run, "q", "max_error"), 0.15, "%s", laws[i]);
        ASSERT_NEAR(test_at(run, "q", 3.9), 2 * NNL_PI - 3, 0.02);
    }
}
