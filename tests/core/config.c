#include "core/config/emit.h"
#include "core/config/load.h"
#include "tests/support.h"
#include <string.h>

static const char *loaded(const char *path, const char *assignment) {
    const nnl_node *root = nullptr;
    nnl_error err;
    if (nnl_config_load(path, &root, test_arena(), &err) != NNL_OK ||
        (assignment && nnl_config_override(&root, assignment, test_arena(), &err) != NNL_OK)) {
        return TEST_FORMAT("%s", err.message);
    }
    return nnl_yaml_text(root, true, test_arena());
}

static const char *of_text(const char *yaml, const char *assignment) {
    return loaded(test_file("a.yaml", yaml), assignment);
}

Test(config, extends_merges_maps_and_replaces_lists_and_other_types) {
    test_file("base.yaml",
              "m: {a: 1, b: 2}\nl: [1, 2]\nc: {type: pid, kp: 1}\nd: {type: pid, kp: 1}");
    cr_assert_str_eq(
        of_text("extends: base.yaml\nm: {b: 3}\nl: [4]\nc: {type: lqr}\nd: {type: pid, ki: 2}",
                nullptr),
        "{m: {a: 1, b: 3}, l: [4], c: {type: lqr}, d: {type: pid, kp: 1, ki: 2}}");
}

Test(config, files_that_extend_each_other_are_refused) {
    test_file("b.yaml", "extends: a.yaml");
    ASSERT_MENTIONS(of_text("extends: b.yaml", nullptr), "circle");
}

Test(config, set_reaches_into_lists_and_makes_missing_maps) {
    cr_assert_str_eq(of_text("l: [{at: 1}, {at: 2}]", "l[1].at=5"), "{l: [{at: 1}, {at: 5}]}");
    cr_assert_str_eq(of_text("a: 1", "b.c.d=[1, 2]"), "{a: 1, b: {c: {d: [1, 2]}}}");
    ASSERT_MENTIONS(of_text("l: [1]", "l.1=5"), "--set l.1=5: '1' is no item of a list of 1");
}

Test(config, an_alias_is_not_changed_through_its_twin) {
    cr_assert_str_eq(of_text("a: &x {k: 1}\nb: *x\nc: {<<: *x, j: 2}", "b.k=9"),
                     "{a: {k: 1}, b: {k: 9}, c: {j: 2, k: 1}}");
}

Test(config, windows_files_read_the_same) {
    cr_assert_str_eq(of_text("\xEF\xBB\xBF"
                             "a: 1\r\n\r\nb: [2]\r\n",
                             nullptr),
                     "{a: 1, b: [2]}");
}

Test(config, slips_are_named_with_their_place) {
    ASSERT_MENTIONS(of_text("a: 1\nb: 2\na: 3", nullptr),
                    "a.yaml:3:1: 'a' is given twice, first on line 1");
    ASSERT_MENTIONS(of_text("c: {kp: 1,5}", nullptr), "a.yaml:1:11: the comma before '5'");
    ASSERT_MENTIONS(of_text("c: {u: min(1, 2)}", nullptr), "put the whole expression in quotes");
    ASSERT_MENTIONS(of_text("c: {kp:1}", nullptr), "a space after the colon");
    ASSERT_MENTIONS(of_text("a:\n\tb: 1", nullptr), "a.yaml:2:1: not valid YAML");
    ASSERT_MENTIONS(of_text("a:\n\tb: 1", nullptr), "indent with spaces");
    ASSERT_MENTIONS(of_text("a: 1\ntitle: caf\xE9\n", nullptr), "save the file as UTF-8");
    ASSERT_MENTIONS(of_text("a: 1\n---\nb: 2", nullptr), "second document");
}

Test(config, nesting_and_aliases_are_bounded) {
    ASSERT_MENTIONS(of_text(memset(NNL_NEW(test_arena(), char, 5001), '[', 5000), nullptr),
                    "at most 64 deep");
    const char *bomb = "a0: &a0 [1, 1]\n";
    for (int i = 1; i < 40; i++) {
        bomb = TEST_FORMAT("%sa%d: &a%d [*a%d, *a%d]\n", bomb, i, i, i - 1, i - 1);
    }
    ASSERT_MENTIONS(of_text(bomb, nullptr), "aliases expanded");
}

Test(config, no_break_spaces_from_a_web_page_separate) {
    const nnl_node *inner = nnl_node_get(test_yaml("a:\n\u00A0\u00A0b:\u00A0one\u00A0two\n"), "a");
    cr_assert_str_eq(nnl_node_get(inner, "b")->text, "one\u00A0two");
}
