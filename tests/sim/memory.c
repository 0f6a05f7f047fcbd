/* Counts calls of the allocator by every library in the process. */
#include "core/lanes.h"
#include "sim/run/run.h"
#include "tests/support.h"
#include <stdlib.h>

static _Thread_local size_t allocations, allocated_bytes;

static void count(size_t size) {
    allocations++;
    allocated_bytes += size;
}

/* These names are the sanitizer's and glibc's.
 * NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
 * readability-inconsistent-declaration-parameter-name) */
#ifdef NNLOOP_SANITIZED
void __sanitizer_malloc_hook(const volatile void *memory, size_t size) {
    (void)memory;
    count(size);
}
#else
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t number, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

void *malloc(size_t size) {
    count(size);
    return __libc_malloc(size);
}

void *calloc(size_t number, size_t size) {
    count(number * size);
    return __libc_calloc(number, size);
}

void *realloc(void *memory, size_t size) {
    count(size);
    return __libc_realloc(memory, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    count(size);
    *memory = __libc_memalign(alignment, size);
    return *memory == nullptr;
}
#endif
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
 * readability-inconsistent-declaration-parameter-name) */

static const char *busy_scenario(const char *solver, double duration) {
    return TEST_FORMAT(
        "sample_time: 0.02\nduration: %g\nsolver: %s\nplant: arm\n"
        "reference: {type: aprbs, hold: 2}\nreference_model: {num: [9], den: [1, 6, 9]}\n"
        "actuator: {min: -30, max: 30, delay: 0.005}\nsensor: {noise: 0.001, delay: 0.003}\n"
        "disturbance: {u: sin(t), gravity: noise}\nevents: [{at: 1.01, set: {damping: 3}}]\n"
        "controllers:\n  pid: {type: pid, kp: 30, ki: 30, kd: 5}\n  lqr: lqr\n"
        "  mrac: nn_mrac\n  str: nn_str\n  tuned: {type: nn_pid, kp: 30, ki: 30, kd: 5}\n"
        "  typed: {type: equations, equations: \"u = z - q; z' = q_ref - q\"}\n",
        duration, solver);
}

typedef struct {
    size_t at_first_row, at_last_row;
} tally;

static void note_row(void *context, const nnl_row_values *row) {
    tally *self = context;
    self->at_first_row = row->t == 0 ? allocations : self->at_first_row;
    self->at_last_row = allocations;
}

Test(memory, stepping_allocates_nothing, LONG_TEST) {
    static const char *const solvers[] = {"auto", "rk4", "rkck"};
    for (size_t i = 0; i < 2 * NNL_COUNT(solvers); i++) {
        const nnl_scenario *scenario = test_scenario(busy_scenario(solvers[i / 2], 3));
        for (size_t contender = 0; contender < scenario->n_contenders; contender++) {
            nnl_run runs[NNL_LANES];
            nnl_outcome outcomes[NNL_LANES];
            for (size_t lane = 0; lane < NNL_LANES; lane++) {
                runs[lane] = nnl_run_of(scenario, contender);
                runs[lane].number = lane;
            }
            tally seen = {0};
            const size_t before = allocations;
            nnl_loop_run(runs, i % 2 ? NNL_LANES : 1, &(nnl_observer){0, note_row, &seen}, outcomes,
                         test_arena());
            cr_assert_eq(outcomes[0].status, NNL_RUN_OK);
            cr_assert_gt(seen.at_first_row, before, "the counter sees the set-up");
            cr_assert_eq(seen.at_last_row, seen.at_first_row, "%s",
                         scenario->contenders[contender].name);
        }
    }
}

static size_t bytes_for(double duration) {
    const nnl_scenario *scenario = test_scenario(busy_scenario("auto", duration));
    nnl_arena arena = {0};
    nnl_findings findings;
    nnl_error err;
    const nnl_study_options options = {.name = "a",
                                       .folder = test_file(duration < 10 ? "a" : "b", nullptr),
                                       .no_traces = true,
                                       .no_plots = true,
                                       .threads = 1};
    nnl_study study = {scenario, &options, &findings, .arena = &arena};
    const size_t before = allocated_bytes;
    cr_assert_eq(nnl_run_study(&study, nnl_trials_of(scenario, &arena), &err), NNL_OK);
    nnl_arena_free(&arena);
    return allocated_bytes - before;
}

Test(memory, does_not_grow_with_the_length_of_a_run) {
    const size_t for_short = bytes_for(3);
    cr_assert_lt(bytes_for(300), for_short + 4096); /* a byte a row would add 45000 */
}
