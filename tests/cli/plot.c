#include "tests/cli/command_support.h"
#include "tests/support.h"

/* One sample in 20 001 has a spike, and the controller `wild` diverges. */
#define ARM                                                                                        \
    "sample_time: 0.001\nduration: 20\nplant: arm\nreference: {type: pulse, at: 7, width: 0.001, " \
    "height: 3}\n"                                                                                 \
    "controllers: {calm: {type: pid, kp: 1}, wild: {type: equations, equations: u = 1 + 1e4*q}}\n"

Test(plot, a_chosen_figure_keeps_a_spike_and_its_scale) {
    test_file("s.yaml", ARM "plots: {figures: {mine: {signals: [u], time: [1, 15]}, round: {x: q, "
                            "signals: w, ranges: {w: [-1, 2]}}}}");
    cr_assert_eq(nnloop("run s.yaml --no-traces -o o").status, 0);
    ASSERT_MENTIONS(written("o/mine.1.1.dat"), "\n7 3\n");
    ASSERT_MENTIONS(written("o/mine.gp"), "set xrange [1:15]");
    ASSERT_MENTIONS(written("o/mine.gp"), ":3.24");
    ASSERT_MENTIONS(written("o/round.gp"), "set yrange [-1:2]");
    ASSERT_MENTIONS(written("o/report.html"), "<h2>round</h2>");
    ASSERT_MENTIONS(written("o/animation.svg"), "wild (diverged at");
    cr_assert_null(written("o/calm.csv"));
}

Test(plot, redraws_in_every_format_and_keeps_the_results) {
    test_file("s.yaml", ARM "title: '`a` $b_1$ <i>|*'\n");
    cr_assert_eq(nnloop("run s.yaml -o o").status, 0);
    const char *script = written("o/tracking.gp");
    const char *results = written("o/results.json");
    cr_assert_eq(nnloop("plot o").status, 0);
    cr_assert_str_eq(written("o/tracking.gp"), script);

    test_file("more.yaml",
              "extends: s.yaml\nplots: {figures: {late: {signals: q, title: 100% $x_1$}}}");
    const command_result result =
        nnloop("plot o --from more.yaml --format png,PDF,tikz --width column");
    cr_assert_eq(result.status, 0, "%s", result.err);
    ASSERT_MENTIONS(written("o/late.png"), "PNG");
    ASSERT_MENTIONS(written("o/error.pdf"), "%PDF");
    ASSERT_MENTIONS(written("o/late.tikz"), "{100\\% \\$x\\_1\\$}");
    ASSERT_MENTIONS(written("o/late.tikz"), "(8.800,");
    ASSERT_MENTIONS(written("o/tables.md"), "# \\`a\\` \\$b_1\\$ \\<i>\\|\\*");
    ASSERT_MENTIONS(written("o/tables.tex"), "\\textasciigrave{} \\$b\\_1\\$ \\textless{}i");
    ASSERT_MENTIONS(written("o/tables.all.csv"), "\nwild,diverged,,,,,,\n");
    cr_assert_str_eq(written("o/results.json"), results);
    cr_assert_eq(nnloop("run s.yaml -o o").status, 0);
    cr_assert_null(written("o/late.png"));
}

Test(plot, the_resolved_scenario_gives_the_same_results) {
    test_file("r.csv", "t,r\n0,1\n1,2\n2,0\n");
    test_file("base.yaml", "sample_time: 0.1\nduration: 2\nplant: arm\nsensor: {noise: "
                           "0.1}\nreference: {type: file, file: r.csv}");
    test_file("s.yaml", "extends: base.yaml\ncontrollers: {c: lqr}");
    cr_assert_eq(nnloop("run s.yaml --seed 5 --set plant.params.damping=1 -o a").status, 0);
    cr_assert_eq(nnloop("run a/resolved.yaml -o b").status, 0);
    cr_assert_str_eq(written("a/results.json"), written("b/results.json"));
}

Test(plot, mistakes_are_found_before_the_run) {
    test_file("s.yaml", ARM);
    assert_refused("run s.yaml --format jpg", "unknown format 'jpg'");
    assert_refused("run s.yaml --width colum", "column");
    assert_refused("check s.yaml --set plots.figures.a.signals=qq", "qq");
    assert_refused("plot nowhere", "holds no figures");
    test_file("resolved.yaml", ARM);
    test_file("figures.json", "{\"version\": 1, \"items\": [{\"stem\": \"../x\"}]}");
    assert_refused("plot .", "damaged");
}
