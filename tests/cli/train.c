#include "sim/train/train.h"
#include "tests/cli/command_support.h"
#include <string.h>

/* y = 2 u1 - 3 u2 + offset + bend u1^2, on 60 rows. */
static void write_plane(const char *name, const char *header, double offset, double bend) {
    const char *text = header;
    for (int i = 0; i < 60; i++) {
        const double a = sin(i);
        const double b = cos(2.3 * i);
        text =
            TEST_FORMAT("%s%.17g,%.17g,%.17g\n", text, a, b, 2 * a - 3 * b + offset + bend * a * a);
    }
    test_file(name, text);
}

Test(train, a_test_file_is_scored_in_the_units_of_the_data) {
    write_plane("d.csv", "u1,u2,y\n", 1, 0);
    write_plane("t.csv", "u1,u2,y\n", 1.5, 0);
    const command_result result =
        nnloop("train d.csv --hidden 0 --test t.csv --test d.csv --warmup 10 --json --no-plots");
    ASSERT_NEAR(printed_number(&result, "train/rmse"), 0, 1e-6);
    ASSERT_NEAR(printed_number(&result, "tests/0/rmse"), 0.5, 1e-6);
    ASSERT_NEAR(printed_number(&result, "tests/0/mse"), 0.25, 1e-6);
    ASSERT_NEAR(printed_number(&result, "tests/1/rows"), 50, 0);
    ASSERT_NEAR(printed_number(&result, "train/rows") + printed_number(&result, "validation/rows"),
                50, 0);
    cr_assert_str_eq(printed_text(&result, "tests/0/file"), "t.csv");
    cr_assert_str_eq(result.out, written("out/d/results.json"));
    cr_assert(written("out/d/model.json") && !written("out/d/report.html"));
}

Test(train, options_and_a_study_give_the_same_model_on_any_number_of_threads) {
    write_plane("d.csv", "a,b,c\n", 0, 1);
    test_file("base.yaml",
              "data: d.csv\ninputs: [b, first=1]\nnetwork: {type: mlp, hidden: 7}\nepochs: 9");
    test_file("s.yaml", "extends: base.yaml\nhidden: [3, 2]\nseed: 4");
    nnloop("train s.yaml --set network.activation=logistic --threads 1 --no-plots");
    const command_result result =
        nnloop("train d.csv --inputs b,first=1 --hidden 3,2 --epochs 9 --seed 4 --set "
               "network.activation=logistic --threads 2 --json --no-plots");
    ASSERT_NEAR(printed_number(&result, "weights"), 3 * 3 + 4 * 2 + 3, 0);
    cr_assert_str_eq(printed_text(&result, "inputs/1"), "first");
    ASSERT_MENTIONS(printed_text(&result, "remarks/0"), "the output is the last one, c");
    cr_assert_str_eq(written("out/s/model.json"), written("out/d/model.json"));
    const command_result changed = nnloop("train s.yaml --set network.hidden=1 --json --no-plots");
    ASSERT_NEAR(printed_number(&changed, "weights"), 5, 0);
}

/* The test file is flat, and so flatters the network without hidden units. */
Test(train, the_best_is_never_chosen_by_a_test_file) {
    write_plane("d.csv", "u1,u2,y\n", 0, 2);
    write_plane("t.csv", "u1,u2,y\n", 1, 0);
    for (int folds = 0; folds <= 3; folds += 3) {
        const command_result result = nnloop(TEST_FORMAT(
            "train d.csv --search 0,4 --folds %d --epochs 40 --test t.csv --json --no-plots",
            folds));
        cr_assert_lt(printed_number(&result, "fits/hidden_0/tests/0/rmse"),
                     printed_number(&result, "fits/hidden_4/tests/0/rmse"));
        cr_assert_str_eq(printed_text(&result, "best/fit"), "hidden_4");
        cr_assert_str_eq(printed_text(&result, "best/by"),
                         folds ? "cross_validation" : "validation");
    }
}

Test(train, few_rows_are_compared_by_folds) {
    test_file("s.yaml", "data: {grid: {x: {from: 0, to: 3, count: 20}}, equations: z = sin(x)}");
    const command_result result =
        nnloop("train s.yaml --network mlp,rbf --epochs 5 --json --no-plots");
    cr_assert_str_eq(printed_text(&result, "best/by"), "cross_validation");
}

Test(train, seeds_give_medians_and_require_sets_the_exit_status) {
    test_file("s.yaml",
              "data: {grid: {x: {from: 0, to: 3, count: 9}}, equations: z = sin(x)}\n"
              "seeds: 3\nepochs: 5\ngoal: 1e-30\nvariants: {a: {hidden: 2}, b: {goal: 10}}\n"
              "require: [a.stop.goal == 0, b.stop.goal == 1]");
    const command_result result = nnloop("train s.yaml --json --no-plots");
    double errors[3];
    for (int i = 0; i < 3; i++) {
        errors[i] = printed_number(&result, TEST_FORMAT("fits/a/runs/%d/train/rmse", i));
    }
    ASSERT_NEAR(printed_number(&result, "fits/a/train/rmse"),
                fmax(fmin(errors[0], errors[1]), fmin(fmax(errors[0], errors[1]), errors[2])), 0);
    ASSERT_NEAR(printed_number(&result, "fits/b/reached_goal"), 1, 0);
    ASSERT_MENTIONS(nnloop("check s.yaml").out, "is valid: 9 rows, z from x");
    cr_assert_eq(nnloop("train s.yaml --no-plots --set require=a.epochs<5").status, 1);
    assert_refused("check s.yaml --set require=a.epoch<5", "a.epochs");
    assert_refused("check s.yaml --set variants.a.inputs=x", "all variants share 'inputs'");
}

Test(train, a_fit_that_diverged_did_not_finish) {
    write_plane("d.csv", "u1,u2,y\n", 0, 0);
    const command_result result =
        nnloop("train d.csv --trainer gd --set trainer.rate=1000 --json --no-plots");
    cr_assert_eq(result.status, 1);
    cr_assert_str_eq(printed_text(&result, "status"), "diverged");
}

Test(train, words_are_classes_with_a_confusion_table) {
    test_file("d.csv", "id,size,kind\n1,8,large\n2,1,small\n3,2,small\n4,9,large\n");
    test_file("t.csv", "kind,size\nsmall,0\nsmall,10\nlarge,11\n");
    const command_result result = nnloop("train d.csv --hidden 0 --test t.csv --json --no-plots");
    cr_assert_eq(json_array_size(printed(&result, "inputs")), 1);
    cr_assert_str_eq(printed_text(&result, "classes/0"), "large");
    ASSERT_NEAR(printed_number(&result, "tests/0/accuracy"), 2.0 / 3, 1e-15);
    ASSERT_NEAR(printed_number(&result, "tests/0/confusion/1/0"), 1, 0);
    ASSERT_NEAR(printed_number(&result, "tests/0/confusion/0/1"), 0, 0);
    test_file("t.csv", "kind,size\nsmall,0\nsmal,1\n");
    assert_refused("train d.csv --test t.csv", "t.csv:3:1: unknown class 'smal'");
}

Test(train, a_class_that_looks_misspelt_is_pointed_out) {
    test_file("d.csv", "u,y\n1,on\n2,off\n3,On\n4,On\n");
    ASSERT_MENTIONS(nnloop("train d.csv --epochs 1 --no-plots").out,
                    "'On' of line 4 is kept apart from 'on'");
}

Test(train, the_nearest_setting_of_the_size_holds) {
    test_file("s.yaml", "data: {columns: [u2, y, u1], rows: [[0, 0, 1], [1, 1, 0]]}\nsearch: [2, "
                        "3]\nepochs: 0\nfolds: 0");
    const command_result option = nnloop("train s.yaml --hidden 1 --json --no-plots");
    ASSERT_NEAR(printed_number(&option, "weights"), 5, 0);
    cr_assert_str_eq(printed_text(&option, "inputs/0"), "u1");
    const command_result variant =
        nnloop("train s.yaml --hidden 1 --set variants.a.network.hidden=0 --json --no-plots");
    ASSERT_NEAR(printed_number(&variant, "weights"), 3, 0);
}

Test(train, bad_cells_and_columns_are_named) {
    test_file("d.csv", "u,y\n1,2\n2,\n3,4\n");
    assert_refused("train d.csv", "d.csv:3:2:");
    test_file("d.csv", "u,y\n1,2\n2,3\n3,4o\n");
    assert_refused("train d.csv", "d.csv:4:2: '4o'");
    assert_refused("train d.csv --inputs u --outputs 1", "used twice");
    assert_refused("train d.csv --inputs v", "--inputs: unknown column 'v'");
    test_file("s.yaml", "data: {grid: {x: [1, 0]}, equations: z = 1/x}");
    assert_refused("train s.yaml", "z is not a finite number at point 2");
    cr_assert_null(written("out/d/model.json"));
}

Test(train, each_kind_of_model_has_its_figures) {
    write_plane("d.csv", "u1,u2,y\n", 0, 1);
    const command_result result = nnloop("train d.csv --hidden 0 --trainer lm,gd --epochs 20");
    cr_assert_str_empty(result.err);
    cr_assert(written("out/d/fits.svg") && written("out/d/learning.svg") &&
              written("out/d/fit-1.svg") && written("out/d/error-surface.svg"));
    nnloop("train d.csv --network som --hidden 4 --epochs 5");
    cr_assert(written("out/d/centres.svg") && written("out/d/mesh.dat") &&
              !written("out/d/fits.svg"));
}

static void interrupt_at_third_epoch(void *flag, nnl_curve_point latest) {
    *(sig_atomic_t *)flag |= latest.epoch == 3;
}

Test(train, an_interrupted_study_keeps_its_best_model) {
    const nnl_node *root =
        test_yaml("data: {grid: {x: {from: 0, to: 3}}, equations: z = sin(x)}\ntrainer: [gd, lm]");
    const nnl_study_options options = {
        .name = "s", .folder = test_file("m", nullptr), .no_plots = true};
    sig_atomic_t flag = 0;
    const nnl_train_observer observer = {.progress = {interrupt_at_third_epoch, &flag, &flag}};
    nnl_train_study study;
    nnl_error err;
    cr_assert_eq(nnl_train_prepare(root, &study, test_arena(), &err), NNL_OK, "%s", err.message);
    cr_assert_eq(nnl_train_study_run(&study, &options, observer, &err), NNL_OK, "%s", err.message);
    cr_assert(study.best.history.epochs == 3 && study.runs[1].count == 0 && study.findings.passes);
    ASSERT_MENTIONS(written("m/results.json"), "\"stop\": \"interrupted\"");
    test_file("p.csv", "x\n1\n");
    cr_assert_eq(nnloop("predict m/model.json p.csv").status, 0);
}
