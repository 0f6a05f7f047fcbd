#include "core/lanes.h"
#include "tests/support.h"
#include <gsl/gsl_deriv.h>

static const char *free_run(const char *plant, const char *more) {
    return TEST_FORMAT(
        "sample_time: 0.01\nduration: 10\nplant: %s\ncontrollers: {c: open_loop}\n%s", plant, more);
}

Test(cartpole, accelerations_at_three_points_worked_on_paper) {
    const nnl_nominal *plant =
        &test_scenario(free_run("{type: cartpole, params: {M: 2, m: 1, g: 10, f: 0}}", ""))
             ->nominal;
    const double points[][5] = {
        {0, 0, 9, 4, -6}, {NNL_PI / 2, 2, 1, 1, 15}, {NNL_PI / 6, 0, 0, -1.332347, 9.230769}};
    for (size_t i = 0; i < NNL_COUNT(points); i++) {
        double rates[4];
        plant->evaluate(plant->self, (double[]){0, 0, points[i][0], points[i][1]}, &points[i][2],
                        rates);
        ASSERT_NEAR(rates[1], points[i][3], 1e-6);
        ASSERT_NEAR(rates[3], points[i][4], 1e-6);
    }
}

Test(cartpole, keeps_its_energy_without_friction) {
    const test_trace *run =
        test_run(free_run("{type: cartpole, params: {f: 0}, initial: {phi: 0.5}}", ""), "c");
    const double *x = test_outcome(run)->final;
    const double energy = 1.1 * x[1] * x[1] / 2 + 0.05 * x[1] * x[3] * cos(x[2]) +
                          2.0 / 3 * 0.025 * x[3] * x[3] + 0.05 * 9.81 * cos(x[2]);
    ASSERT_NEAR(energy, 0.05 * 9.81 * cos(0.5), 1e-7);
}

Test(arm, holds_an_angle_against_gravity) {
    const nnl_scenario *scenario =
        test_scenario(free_run("{type: arm, operating_point: {q: 1}}", ""));
    ASSERT_NEAR(scenario->nominal.operating_point.inputs[0], 10 * sin(1), 1e-12);
}

/* Without gravity, q = (u / b) (t - (1 - exp(-b t)) / b). */
Test(arm, spins_up_as_the_closed_form) {
    const test_trace *run =
        test_run(free_run("{type: arm, params: {gravity: 0}}", "reference: 3"), "c");
    ASSERT_NEAR(test_at(run, "q", 1), 1.5 * (1 - (1 - exp(-2)) / 2), 1e-9);
}

static void for_each_builtin(void (*check)(const nnl_scenario *scenario, nnl_rng *rng)) {
    for (size_t type = 0; type < nnl_plant_registry.count; type++) {
        if (((const nnl_plant_type *)nnl_plant_registry.types[type])->builtin) {
            check(test_scenario(free_run(nnl_plant_registry.types[type]->name, "")),
                  &(nnl_rng){type});
        }
    }
}

/* The states and then the inputs, off the operating point and clear of every floor. */
static double *random_point(const nnl_scenario *scenario, nnl_rng *rng) {
    const nnl_layout *layout = &scenario->plant.layout;
    const nnl_point centre = scenario->nominal.operating_point;
    const size_t n = layout->n_states;
    double *point = NNL_NEW(test_arena(), double, n + layout->n_inputs);
    for (size_t i = 0; i < n + layout->n_inputs; i++) {
        point[i] =
            (i < n ? centre.signals[i] : centre.inputs[i - n]) + nnl_rng_uniform(rng, 0.1, 2);
    }
    return point;
}

static void check_lanes(const nnl_scenario *scenario, nnl_rng *rng) {
    const nnl_plant *plant = &scenario->plant;
    const size_t n = plant->layout.n_states;
    const size_t m = plant->layout.n_inputs;
    const nnl_plant_lanes block = nnl_plant_lanes_new(plant, NNL_LANES, test_arena());
    const nnl_plant_lanes alone = nnl_plant_lanes_new(plant, 1, test_arena());
    double *x = NNL_NEW(test_arena(), double, n *NNL_LANES);
    double *rates = NNL_NEW(test_arena(), double, n *NNL_LANES);
    double *own = NNL_NEW(test_arena(), double, n *NNL_LANES);
    double t[NNL_LANES];
    for (size_t lane = 0; lane < NNL_LANES; lane++) {
        const double *point = random_point(scenario, rng);
        t[lane] = (double)lane;
        nnl_lane_set(NNL_LANES, lane, n, point, x);
        nnl_lane_set(NNL_LANES, lane, m, point + n, block.inputs);
        nnl_lane_set(1, 0, m, point + n, alone.inputs);
        plant->ops->rates(&alone, &t[lane], point, own + lane * n);
    }
    plant->ops->rates(&block, t, x, rates);
    for (size_t i = 0; i < n * NNL_LANES; i++) {
        ASSERT_NEAR(rates[i % n * NNL_LANES + i / n], own[i], 1e-12 * (1 + fabs(own[i])));
    }
}

Test(builtin, lanes_agree_with_a_single_run) {
    for_each_builtin(check_lanes);
}

static void check_rest(const nnl_scenario *scenario, nnl_rng *rng) {
    (void)rng;
    const nnl_nominal *plant = &scenario->nominal;
    const nnl_layout *layout = plant->layout;
    double *rates = NNL_NEW(test_arena(), double, layout->n_states);
    plant->evaluate(plant->self, plant->operating_point.signals, plant->operating_point.inputs,
                    rates);
    cr_assert(plant->at_rest);
    for (size_t i = 0; i < layout->n_states; i++) {
        ASSERT_NEAR(rates[i], 0, 1e-11);
        cr_assert_not_null(layout->signals[i].unit);
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        cr_assert_not_null(layout->inputs[i].unit);
    }
}

Test(builtin, each_has_units_and_rests_at_its_own_point) {
    for_each_builtin(check_rest);
}

/* Against GSL's five-point rule, which chooses its own step. */
typedef struct {
    const nnl_nominal *plant;
    double *point, *rates;
    size_t row, column;
} slice;

static double rate_along(double value, void *object) {
    const slice *self = object;
    const double centre = self->point[self->column];
    self->point[self->column] = value;
    self->plant->evaluate(self->plant->self, self->point,
                          self->point + self->plant->layout->n_states, self->rates);
    self->point[self->column] = centre;
    return self->rates[self->row];
}

static void check_jacobian(const nnl_scenario *scenario, nnl_rng *rng) {
    const nnl_nominal *plant = &scenario->nominal;
    const size_t n = plant->layout->n_states;
    const size_t columns = n + plant->layout->n_inputs;
    slice at = {plant, random_point(scenario, rng), NNL_NEW(test_arena(), double, n), 0, 0};
    double *matrix = NNL_NEW(test_arena(), double, n *columns);
    plant->jacobian(plant->self, at.point, at.point + n, matrix);
    for (size_t i = 0; i < n * columns; i++) {
        at.row = i / columns;
        at.column = i % columns;
        double slope = 0;
        double error = 0;
        gsl_deriv_central(&(gsl_function){rate_along, &at}, at.point[at.column], 1e-3, &slope,
                          &error);
        ASSERT_NEAR(matrix[i], slope, 1e-6 * (1 + fabs(slope)));
    }
}

Test(builtin, jacobians_match_the_slopes_of_the_equations) {
    for_each_builtin(check_jacobian);
}

Test(builtin, the_own_point_follows_the_parameters) {
    const nnl_scenario *heavy = test_scenario(free_run("{type: maglev, params: {M: 12}}", ""));
    ASSERT_NEAR(heavy->nominal.operating_point.inputs[0], 2.8 * sqrt(0.5), 1e-12);
    cr_assert_not(
        test_scenario(free_run("{type: maglev, params: {alpha: 0}}", ""))->nominal.at_rest);
}

/* The tank can hold this concentration at a low level, and past the peak at a high one. */
Test(builtin, a_given_point_is_sought_near_the_own_one) {
    const nnl_scenario *scenario =
        test_scenario(free_run("{type: stirred_tank, operating_point: {Cb: 21.476}}", ""));
    ASSERT_NEAR(scenario->nominal.operating_point.inputs[0], 1, 1e-3);
}
