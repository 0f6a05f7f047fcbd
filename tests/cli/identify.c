#include "core/step/random.h"
#include "nn/dynamic/file.h"
#include "nn/model/model.h"
#include "sim/identify/study.h"
#include "tests/cli/command_support.h"
#include <string.h>

enum { ROWS = 300, WARMUP = 5 };

#define QUICK "--effort quick --threads 1 --warmup 5 --json "
#define ARX "--model arx " QUICK

typedef struct {
    uint64_t seed;
    double amplitude, bend, noise, period;
    size_t blank_from, blank_to; /* rows without an output */
    size_t skip;                 /* a row that is left out, unless it is 0 */
} log_form;

/* y(k+1) = 0.7 y(k) + u(k) + bend u(k)^2 + noise. Returns the outputs. */
static const double *write_log(const char *name, log_form form) {
    nnl_rng rng = {form.seed};
    double *y = NNL_NEW(test_arena(), double, ROWS + 1);
    FILE *file = fopen(test_file(name, nullptr), "w");
    cr_assert(file);
    nnl_write(file, "t,u,y [V]\n");
    for (size_t k = 0; k < ROWS; k++) {
        const double u = (form.amplitude > 0 ? form.amplitude : 1) * nnl_rng_uniform(&rng, -1, 1);
        y[k + 1] =
            0.7 * y[k] + u + form.bend * u * u + form.noise * nnl_rng_uniform(&rng, -0.5, 0.5);
        if (k == 0 || k != form.skip) {
            nnl_write(file, "%g,%.17g,%s\n", (double)k * (form.period > 0 ? form.period : 0.5), u,
                      k >= form.blank_from && k < form.blank_to ? "" : TEST_FORMAT("%.17g", y[k]));
        }
    }
    cr_assert_eq(fclose(file), 0);
    return y;
}

static const double *predicted(const char *words, size_t rows) {
    const command_result result = nnloop(words);
    cr_assert_eq(result.status, 0, "%s", result.err);
    cr_assert(strncmp(result.out, "y\n", 2) == 0);
    double *y = NNL_NEW(test_arena(), double, rows);
    const char *next = result.out + 2;
    for (size_t k = 0; k < rows; k++) {
        cr_assert(*next, "only %zu rows", k);
        y[k] = nnl_scan_number(next, &next);
        next++;
    }
    cr_assert_not(*next);
    return y;
}

static double squares_between(const double *a, const double *b, size_t first, size_t end) {
    double sum = 0;
    for (size_t k = first; k < end; k++) {
        sum += (a[k] - b[k]) * (a[k] - b[k]);
    }
    return sum;
}

Test(identify, a_test_file_changes_nothing_but_the_score, LONG_TEST) {
    write_log("d.csv", (log_form){.seed = 1, .bend = 0.5, .noise = 0.02});
    write_log("t.csv", (log_form){.seed = 2, .bend = 0.5, .noise = 0.02});
    write_log("wide.csv", (log_form){.seed = 3, .amplitude = 2, .bend = 0.5});
    const command_result alone = nnloop("identify d.csv --no-plots -o a --hidden 3 " QUICK);
    const command_result tested = nnloop("identify d.csv --test t.csv -o b --hidden 3 " QUICK);
    cr_assert_str_eq(written("a/model.json"), written("b/model.json"));
    cr_assert_eq(printed_number(&alone, "held_back/outputs/y/fit"),
                 printed_number(&tested, "held_back/outputs/y/fit"));
    cr_assert_gt(printed_number(&tested, "tests/0/outputs/y/fit"), 95);
    cr_assert_lt(printed_number(&tested, "tests/0/outputs/y/linear_fit"), 80);
    cr_assert(printed(&tested, "verdicts/better_than_linear") &&
              !printed(&tested, "verdicts/extrapolates"));
    const char *const figures[] = {"test-fit",      "test-errors", "held_back-fit",
                                   "correlations1", "static1",     "learning"};
    for (size_t i = 0; i < NNL_COUNT(figures); i++) {
        cr_assert(written(TEST_FORMAT("b/%s.svg", figures[i])), "%s", figures[i]);
    }
    const command_result wide =
        nnloop("identify d.csv --test t.csv --test wide.csv --no-plots " ARX);
    cr_assert_str_eq(printed_text(&wide, "tests/1/file"), "wide.csv");
    ASSERT_MENTIONS(printed_text(&wide, "verdicts/extrapolates"),
                    "input leaves the training range");
}

Test(identify, the_verdict_is_plain_about_a_linear_plant_and_about_noise, LONG_TEST) {
    write_log("d.csv", (log_form){.seed = 1, .noise = 0.1});
    write_log("noise.csv", (log_form){.seed = 1, .noise = 20});
    const command_result linear = nnloop("identify d.csv --no-plots --hidden 2 " QUICK);
    ASSERT_MENTIONS(printed_text(&linear, "verdicts/no_better_than_linear"),
                    "no better than linear");
    const command_result noise = nnloop("identify noise.csv --no-plots " ARX);
    cr_assert(printed(&noise, "verdicts/poor_fit") && printed(&noise, "verdicts/residuals_pass"));
    const command_result all = nnloop("identify d.csv --validation 0 --no-plots " ARX);
    cr_assert(printed(&all, "verdicts/not_validated") && printed(&all, "train") &&
              !printed(&all, "held_back"));
}

Test(identify, predict_repeats_the_score_and_reads_no_later_output) {
    write_log("d.csv", (log_form){.seed = 1, .noise = 0.1});
    const double *y = write_log("t.csv", (log_form){.seed = 2, .noise = 0.1});
    write_log("blank.csv",
              (log_form){.seed = 2, .noise = 0.1, .blank_from = WARMUP, .blank_to = ROWS});
    const command_result result = nnloop("identify d.csv --test t.csv --no-plots -o m " ARX);
    const double *run = predicted("predict m/model.json t.csv", ROWS);
    ASSERT_NEAR(sqrt(squares_between(run, y, WARMUP, ROWS) / (ROWS - WARMUP)),
                printed_number(&result, "tests/0/outputs/y/rmse"), 1e-14);
    cr_assert_eq(squares_between(run, predicted("predict m/model.json blank.csv", ROWS), 0, ROWS),
                 0);
    /* The start is forgotten as 0.7^k. */
    const double *cold = predicted("predict m/model.json t.csv --warmup 0", ROWS);
    cr_assert(cold[WARMUP] != run[WARMUP] && fabs(cold[ROWS - 1] - run[ROWS - 1]) < 1e-12);
}

Test(identify, predict_and_the_score_split_a_record_alike) {
    enum { GAP = 100 };
    write_log("d.csv", (log_form){.seed = 1, .noise = 0.1});
    const double *y = write_log(
        "hole.csv", (log_form){.seed = 2, .noise = 0.1, .blank_from = GAP, .blank_to = GAP + 1});
    write_log("jump.csv", (log_form){.seed = 2, .noise = 0.1, .skip = GAP});
    const command_result result =
        nnloop("identify d.csv --test hole.csv --test jump.csv --no-plots -o m " ARX);
    const double *hole = predicted("predict m/model.json hole.csv", ROWS);
    const double *jump = predicted("predict m/model.json jump.csv", ROWS - 1);
    const double squares =
        squares_between(hole, y, WARMUP, GAP) + squares_between(hole, y, GAP + 1 + WARMUP, ROWS);
    for (int i = 0; i < 2; i++) {
        ASSERT_NEAR(printed_number(&result, TEST_FORMAT("tests/%d/outputs/y/rmse", i)),
                    sqrt(squares / (ROWS - 1 - 2 * WARMUP)), 1e-14);
    }
    cr_assert_eq(squares_between(hole + 1, jump, GAP, ROWS - 1), 0);
}

Test(identify, predict_says_what_the_data_lacks) {
    write_log("d.csv", (log_form){.seed = 1});
    write_log("slow.csv", (log_form){.seed = 1, .period = 1});
    test_file("u.csv", "x,u\n1,0\n1,\n1,5\n");
    cr_assert_eq(nnloop("identify d.csv --no-plots -o m " ARX).status, 0);
    const double *y = predicted("predict m/model.json u.csv", 3);
    cr_assert(isfinite(y[0]) && isnan(y[1]) && isfinite(y[2]));
    ASSERT_MENTIONS(written("stderr"), "without a warm-up");
    ASSERT_MENTIONS(written("stderr"), "u.csv:4: warning: u = 5 is outside the training range");
    assert_refused("predict m/model.json u.csv --warmup 1", "--outputs");
    assert_refused("predict m/model.json slow.csv", "0.5 s in the model");
    assert_refused("predict m/model.json u.csv --sample-time 2", "sample time of 0.5");
}

Test(identify, each_kind_of_model_file_is_told_from_the_other) {
    write_log("d.csv", (log_form){.seed = 1});
    cr_assert_eq(nnloop("identify d.csv --no-plots -o m " ARX).status, 0);
    cr_assert_eq(nnloop("train d.csv --epochs 1 --no-plots -o n").status, 0);
    nnl_dynamic model;
    nnl_model network;
    nnl_error err;
    const char *path = test_file("m/model.json", nullptr);
    cr_assert_eq(nnl_dynamic_load(path, &nnl_dynamic_registry, &model, test_arena(), &err), NNL_OK);
    cr_assert(model.sample_time == 0.5 && model.warmup == WARMUP && !model.input_units[0]);
    cr_assert_str_eq(model.output_units[0], "V");
    cr_assert_str_eq(TEST_FORMAT("%s\n", nnl_dynamic_text(&model, test_arena())), test_read(path));
    cr_assert_neq(nnl_model_load(path, &network, test_arena(), &err), NNL_OK);
    ASSERT_MENTIONS(err.message, "this is a dynamic model");
    cr_assert_neq(nnl_dynamic_load(test_file("n/model.json", nullptr), &nnl_dynamic_registry,
                                   &model, test_arena(), &err),
                  NNL_OK);
    ASSERT_MENTIONS(err.message, "this is a static network");
    assert_refused("predict n/model.json d.csv --warmup 3", "nnloop identify");
    char *edited = TEST_FORMAT("%s", test_read(path));
    strstr(edited, "\"warmup\": 5")[strlen("\"warmup\": ")] = '6';
    test_file("edited.json", edited);
    assert_refused("predict edited.json d.csv", "checksum");
}

Test(identify, a_study_has_several_files_and_requirements) {
    write_log("a.csv", (log_form){.seed = 1});
    write_log("b.csv", (log_form){.seed = 2});
    test_file(
        "s.yaml",
        "data: [a.csv, b.csv]\ntest: a.csv\nmodel: arx\nrequire: [test.y.rmse < 1e-6, linear]");
    ASSERT_MENTIONS(nnloop("check s.yaml").out,
                    "600 rows, y from u, in 2 records; sample time 0.5");
    cr_assert_eq(nnloop("identify s.yaml --no-plots -o s " QUICK).status, 0);
    cr_assert_eq(nnloop("identify a.csv b.csv --no-plots -o f " ARX).status, 0);
    cr_assert_str_eq(written("s/model.json"), written("f/model.json"));
    cr_assert_eq(nnloop("identify s.yaml --no-plots --set require=held_back.y.fit<50").status, 1);
    assert_refused("identify s.yaml --set require=test.y.fitt>0", "did you mean 'test.y.fit'");
    assert_refused("identify s.yaml a.csv", "give it alone");
    assert_refused("identify a.csv --model arks", "unknown model type 'arks'");
    assert_refused("identify a.csv --model arx --hidden 3", "arx takes no hidden");
    assert_refused("identify a.csv --warmup 300", "the longest record has 300 rows");
}

static void interrupt(void *flag, nnl_curve_point latest) {
    (void)latest;
    *(sig_atomic_t *)flag = SIGINT;
}

Test(identify, an_interrupted_search_ends_with_a_model_and_says_so) {
    write_log("d.csv", (log_form){.seed = 1, .bend = 0.5, .noise = 0.02});
    const nnl_node *root =
        test_yaml(TEST_FORMAT("data: %s\neffort: quick", test_file("d.csv", nullptr)));
    const nnl_study_options options = {
        .name = "s", .folder = test_file("m", nullptr), .no_plots = true, .threads = 1};
    sig_atomic_t flag = 0;
    nnl_identify_study study;
    nnl_error err;
    cr_assert_eq(nnl_identify_prepare(root, &study, test_arena(), &err), NNL_OK, "%s", err.message);
    cr_assert_eq(
        nnl_identify_search(&study, &options, (nnl_progress){interrupt, &flag, &flag}, &err),
        NNL_OK, "%s", err.message);
    cr_assert_eq(nnl_identify_publish(&study, &options, &err), NNL_OK, "%s", err.message);
    ASSERT_MENTIONS(written("m/results.json"), "\"stop\": \"interrupted\"");
    cr_assert(isfinite(predicted("predict m/model.json d.csv", ROWS)[ROWS - 1]));

    const command_result limited =
        nnloop("identify d.csv --effort long --time-limit 1e-4 --no-plots --json --threads 1");
    cr_assert_str_eq(printed_text(&limited, "stop"), "time_limit");
    ASSERT_MENTIONS(printed_text(&limited, "verdicts/stopped_early"), "best model so far");
    cr_assert_gt(printed_number(&limited, "held_back/outputs/y/fit"), 50);
}
