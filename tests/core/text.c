#include "core/step/random.h"
#include "tests/support.h"
#include <stdlib.h>
#include <string.h>

Test(text, every_double_reads_back_to_the_same_bits) {
    nnl_rng rng = {1};
    for (int i = 0; i < 200000; i++) {
        const uint64_t bits = nnl_rng_next(&rng);
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        value = i % 4 == 0 ? rint(nnl_rng_uniform(&rng, -1e9, 1e9)) / 1e4 : value;
        value = i % 4 == 1 ? nnl_rng_uniform(&rng, -1, 1) : value;
        char text[NNL_NUMBER_SIZE];
        nnl_print_exact(text, value);
        if (isfinite(value) && strtod(text, nullptr) != value) {
            cr_assert_fail("%a printed as %s", value, text);
        }
    }
    cr_assert_str_eq(nnl_format_exact(test_arena(), 0.6), "0.6");
}

static nnl_status ask_too_much(void *reached_end, nnl_arena *arena, nnl_error *err) {
    (void)err;
    nnl_alloc(arena, 10, 10);
    nnl_alloc(arena, SIZE_MAX / 2, 4);
    *(bool *)reached_end = true;
    return NNL_OK;
}

Test(arena, running_out_of_memory_is_an_error_and_leaks_nothing) {
    nnl_arena arena = {0};
    nnl_error err;
    bool reached_end = false;
    cr_assert_eq(nnl_arena_run(&arena, ask_too_much, &reached_end, &err), NNL_NO_MEMORY);
    cr_assert_not(reached_end);
    nnl_arena_free(&arena);
}
