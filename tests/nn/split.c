#include "nn/data/split.h"
#include "tests/nn/fit_support.h"

enum { TRAIN = 1, VALIDATION = 10, HELD_OUT = 100 };

static void mark(const nnl_dataset *view, int role, int *roles) {
    for (size_t i = 0; i < view->n_stretches; i++) {
        const nnl_stretch stretch = view->stretches[i];
        cr_assert_lt(stretch.unscored, stretch.count);
        for (size_t row = stretch.unscored; row < stretch.count; row++) {
            roles[(size_t)view->inputs[0][stretch.first + row]] += role;
        }
    }
}

/* For each row, the sum of the roles in which it is scored. */
static const int *roles_of(nnl_split split, size_t rows) {
    int *roles = NNL_NEW(test_arena(), int, rows);
    mark(&split.train, TRAIN, roles);
    mark(&split.validation, VALIDATION, roles);
    mark(&split.held_out, HELD_OUT, roles);
    return roles;
}

/* Each row holds its number in `order`, or its own. */
static nnl_dataset numbered(size_t rows, const uint32_t *order) {
    const nnl_dataset data = nnl_dataset_new(rows, 1, 0, test_arena());
    for (size_t row = 0; row < rows; row++) {
        data.inputs[0][row] = order ? order[row] : (double)row;
    }
    return data;
}

Test(split, shuffled_folds_hold_each_row_out_once) {
    int totals[23] = {0};
    for (size_t fold = 0; fold < 4; fold++) {
        const nnl_split_sizes sizes = {fold * 23 / 4, (fold + 1) * 23 / 4 - fold * 23 / 4, 3};
        const nnl_dataset data =
            numbered(23, nnl_split_order(23, sizes, (nnl_rng){7}, test_arena()));
        const nnl_split split = nnl_split_shuffled(&data, sizes, test_arena());
        const int *roles = roles_of(split, 23);
        cr_assert_eq(split.validation.rows, 3);
        for (size_t row = 0; row < 23; row++) {
            cr_assert(roles[row] == TRAIN || roles[row] == VALIDATION || roles[row] == HELD_OUT);
            totals[row] += roles[row] == HELD_OUT;
        }
    }
    for (size_t row = 0; row < 23; row++) {
        cr_assert_eq(totals[row], 1);
    }
}

Test(split, in_time_the_last_free_rows_validate) {
    const nnl_dataset data = numbered(20, nullptr);
    for (size_t first = 0; first <= 15; first++) {
        const int *roles =
            roles_of(nnl_split_in_time(&data, (nnl_split_sizes){first, 5, 4}, test_arena()), 20);
        for (size_t row = 20, free_rows = 0; row-- > 0;) {
            const bool is_held = row >= first && row < first + 5;
            free_rows += !is_held;
            cr_assert_eq(roles[row], is_held ? HELD_OUT : free_rows <= 4 ? VALIDATION : TRAIN);
        }
    }
}

Test(split, in_time_a_part_settles_within_its_own_stretch) {
    const nnl_stretch stretches[] = {{0, 100, 10}, {100, 100, 10}};
    nnl_dataset data = numbered(200, nullptr);
    data.stretches = stretches;
    data.n_stretches = 2;
    const nnl_split split = nnl_split_in_time(&data, (nnl_split_sizes){90, 30, 20}, test_arena());
    const nnl_stretch held[] = {{0, 100, 90}, {100, 20, 10}};
    const nnl_stretch train[] = {{0, 90, 10}, {100, 80, 20}};
    const nnl_stretch validation = {100, 100, 80};
    cr_assert_eq(
        split.train.n_stretches + split.validation.n_stretches + split.held_out.n_stretches, 5);
    cr_assert_arr_eq(split.held_out.stretches, held, sizeof held);
    cr_assert_arr_eq(split.train.stretches, train, sizeof train);
    cr_assert_arr_eq(split.validation.stretches, &validation, sizeof validation);
}

/* A plant may remember for longer than any fixed number of rows. */
Test(split, in_time_a_part_settles_from_the_start_of_a_long_record) {
    const nnl_dataset data = numbered(5000, nullptr);
    const nnl_split split = nnl_split_in_time(&data, (nnl_split_sizes){5000, 0, 750}, test_arena());
    const nnl_stretch validation = {0, 5000, 4250};
    cr_assert_arr_eq(split.validation.stretches, &validation, sizeof validation);
    cr_assert_eq(split.held_out.n_stretches, 0);
}
