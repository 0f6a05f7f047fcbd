#include "tests/cli/command_support.h"

static const char *const study =
    "data: &lag\n"
    "  plant: {type: transfer_function, num: [2], den: [5, 1], units: {y: m}}\n"
    "  sample_time: 1\n"
    "  duration: 200\n"
    "  sensor: {noise: 0.001}\n"
    "test: *lag\n"
    "effort: quick\n"
    "model:\n"
    "  type: grey_box\n"
    "  plant: {type: transfer_function, params: {K: 1, T: 1}, num: [K], den: [T, 1]}\n"
    "  fit: [K, T]\n"
    "require: [params.K.low < params.K.value < params.K.high]\n";

Test(experiment, a_grey_box_goes_from_a_study_into_a_scenario, LONG_TEST) {
    test_file("study.yaml", study);
    const command_result found = nnloop("identify study.yaml -o out --no-plots --json");
    ASSERT_NEAR(printed_number(&found, "params/T/value"), 5, 0.01);
    ASSERT_NEAR(printed_number(&found, "tests/0/outputs/y/rmse"), 0.001, 0.0003);
    ASSERT_MENTIONS(written("out/experiment1.csv"), "t,u,y [m]\n0,");
    cr_assert_str_neq(written("out/experiment1.csv"), written("out/experiment2.csv"));

    test_file("loop.yaml", "plant: {type: model, file: out/model.json}\n"
                           "sample_time: 1\nduration: 99\nreference: 3\n"
                           "controllers: {open: open_loop}\n");
    const command_result run = nnloop("run loop.yaml -o loop --no-plots --no-traces --json");
    ASSERT_NEAR(printed_number(&run, "controllers/open/final/y"), 6, 0.01);
    cr_assert_eq(printed_number(&run, "controllers/open/outside_training_range/u"), 100);
    ASSERT_MENTIONS(nnloop("run loop.yaml -o loop --no-plots").out, "training range");
}

Test(experiment, its_log_and_any_threads_give_the_same_estimates, LONG_TEST) {
    test_file("study.yaml", study);
    const command_result first = nnloop("identify study.yaml -o a --no-plots --json --threads 1");
    const command_result again = nnloop(
        "identify study.yaml -o b --no-plots --json --threads 2 --set data=a/experiment1.csv");
    cr_assert_eq(printed_number(&first, "params/K/low"), printed_number(&again, "params/K/low"));
}

Test(experiment, check_finds_a_grey_boxs_mistakes) {
    test_file("study.yaml", study);
    ASSERT_MENTIONS(nnloop("check study.yaml --set model.fit=[K,Tau]").err, "'Tau'");
}
