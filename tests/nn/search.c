#include "nn/search/genetic.h"
#include "nn/search/swarm.h"
#include "tests/support.h"

enum { SIZE = 4 };

typedef struct {
    double (*cost)(const double *x);
    size_t generations_left, strays;
    double last_cost;
} problem;

static double rosenbrock(const double *x) {
    double sum = 0;
    for (size_t j = 0; j + 1 < SIZE; j++) {
        sum += 100 * pow(x[j + 1] - x[j] * x[j], 2) + pow(1 - x[j], 2);
    }
    return sum;
}

/* Moved off the box's centre, to (1, 1, ...). The next best minima cost 0.995. */
static double rastrigin(const double *x) {
    double sum = 0;
    for (size_t j = 0; j < SIZE; j++) {
        sum += pow(x[j] - 1, 2) + 10 - 10 * cos(2 * NNL_PI * x[j]);
    }
    return sum;
}

/* Lowest in a corner of the box, and NaN in most of it. */
static double slope(const double *x) {
    return x[0] > 0 && x[1] > 0 ? 20 - x[0] - x[1] - x[2] - x[3] : NAN;
}

static void score(void *context, nnl_matrix points, double *costs) {
    problem *self = context;
    for (size_t i = 0; i < points.rows; i++) {
        costs[i] = self->cost(nnl_row(points, i));
    }
    self->strays += nnl_matrix_size(points) > 5;
}

static bool goes_on(void *context, const double *best, double cost) {
    problem *self = context;
    self->strays += cost > self->last_cost || cost != self->cost(best);
    self->last_cost = cost;
    return --self->generations_left > 0;
}

static nnl_search_result run(bool is_genetic, double (*cost)(const double *), size_t generations,
                             const double *start) {
    static const nnl_param genetic_params[] = {NNL_GENETIC_PARAMS, {0}};
    static const nnl_param swarm_params[] = {NNL_SWARM_PARAMS, {0}};
    nnl_genetic_settings genetic;
    nnl_swarm_settings swarm;
    nnl_error err;
    (void)nnl_params_read(nullptr, "genetic", genetic_params, &genetic, test_arena(), &err);
    (void)nnl_params_read(nullptr, "swarm", swarm_params, &swarm, test_arena(), &err);
    problem self = {cost, generations, 0, INFINITY};
    const nnl_search search = {.size = SIZE,
                               .low = (double[]){-5, -5, -5, -5},
                               .high = (double[]){5, 5, 5, 5},
                               .start = start,
                               .scatter = 1,
                               .context = &self,
                               .score = score,
                               .goes_on = goes_on};
    nnl_rng rng = {1};
    const nnl_search_result result = is_genetic
                                         ? nnl_genetic_search(&genetic, &search, &rng, test_arena())
                                         : nnl_swarm_search(&swarm, &search, &rng, test_arena());
    cr_assert_eq(self.strays, 0, "a point left the box, or the best was not the best");
    return result;
}

Test(search, follows_rosenbrocks_valley) {
    ASSERT_NEAR(run(true, rosenbrock, 1000, nullptr).cost, 0, 1e-10);
    ASSERT_NEAR(run(false, rosenbrock, 3000, nullptr).cost, 0, 1e-2); /* a swarm creeps along it */
}

Test(search, finds_rastrigins_lowest_minimum) {
    for (int is_genetic = 0; is_genetic < 2; is_genetic++) {
        const nnl_search_result result = run(is_genetic, rastrigin, 1000, nullptr);
        for (size_t j = 0; j < SIZE; j++) {
            ASSERT_NEAR(result.point[j], 1, 1e-6);
        }
    }
}

Test(search, reaches_a_corner_past_nans_and_then_ends) {
    for (int is_genetic = 0; is_genetic < 2; is_genetic++) {
        const nnl_search_result result = run(is_genetic, slope, 5000, nullptr);
        ASSERT_NEAR(result.cost, 0, 1e-12);
        cr_assert_eq(result.idle_generations, NNL_MOST_IDLE_GENERATIONS);
    }
}

Test(search, never_loses_its_start) {
    for (int is_genetic = 0; is_genetic < 2; is_genetic++) {
        cr_assert_eq(run(is_genetic, rosenbrock, 3, (double[]){1, 1, 1, 1}).cost, 0);
    }
}
