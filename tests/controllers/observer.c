#include "tests/support.h"

static const char *loop(const char *plant, const char *more) {
    return TEST_FORMAT("{sample_time: 0.02, duration: 10, plant: {%s}, reference: 1, controllers: "
                       "{c: {type: lqr, r: 0.01}}, %s}",
                       plant, more);
}

#define SPRING "type: equations, outputs: [x], equations: [x' = v, v' = u - x - 0.2*v]"

/* With the right model and start, the filter has no error to correct. */
Test(observer, changes_nothing_on_a_linear_plant_at_rest) {
    const test_trace *seen = test_run(loop(SPRING, "seed: 1"), "c");
    const test_trace *estimated = test_run(loop(SPRING, "sensor: {measured: [x]}"), "c");
    ASSERT_NEAR(test_at(estimated, "v_estimate", 0.5), test_at(seen, "v", 0.5), 1e-6);
    ASSERT_NEAR(test_metric(estimated, "x", "iae"), test_metric(seen, "x", "iae"), 1e-6);
}

Test(observer, follows_dead_time_and_is_not_fooled_by_a_load) {
    const test_trace *run = test_run(loop(SPRING, "sensor: {measured: [x]}, actuator: {delay: "
                                                  "0.04}, disturbance: {type: step, at: 2, to: 3}"),
                                     "c");
    ASSERT_NEAR(test_at(run, "v_estimate", 0.5), test_at(run, "v", 0.5), 1e-6);
    ASSERT_NEAR(test_at(run, "v_estimate", 10), 0, 1e-3);
}

Test(observer, lets_lqr_control_a_transfer_function) {
    ASSERT_NEAR(
        test_at(test_run(loop("type: transfer_function, num: [-1, 4], den: [1, 1, -2]", "seed: 1"),
                         "c"),
                "y", 10),
        1, 1e-4);
}
