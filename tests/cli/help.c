#include "tests/cli/command_support.h"

Test(help, the_starter_scenario_runs_and_never_replaces_a_file) {
    cr_assert_eq(nnloop("new mine.yaml").status, 0);
    const command_result result = nnloop("run mine.yaml --no-plots --no-traces");
    cr_assert_eq(result.status, 0, "%s%s", result.out, result.err);
    test_file("mine.yaml", "edited");
    cr_assert_eq(nnloop("new mine.yaml").status, 2);
    cr_assert_str_eq(written("mine.yaml"), "edited");
}

Test(help, list_and_describe_come_from_the_tables) {
    ASSERT_MENTIONS(nnloop("list").out, "transfer_function");
    ASSERT_MENTIONS(nnloop("describe cartpole").out, "Half the pole's length (m; above 0)");
    ASSERT_MENTIONS(nnloop("describe lqe").err, "did you mean 'lqr'");
    ASSERT_MENTIONS(nnloop("sweep --help").out, "--threads N");
    ASSERT_MENTIONS(nnloop("--version").out, "nnloop 0.");
}

Test(help, the_manuals_reference_page_is_current) {
    cr_assert_str_eq(nnloop("describe --markdown").out,
                     test_read(NNLOOP_SOURCE "/docs/reference.md"),
                     "run: build/nnloop describe --markdown > docs/reference.md");
}
