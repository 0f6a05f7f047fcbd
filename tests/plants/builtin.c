#include "core/lanes.h"
#include "tests/support.h"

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

Test(builtin, lanes_agree_with_a_single_run) {
    for (size_t type = 0; type < nnl_plant_registry.count; type++) {
        if (!((const nnl_plant_type *)nnl_plant_registry.types[type])->builtin) {
            continue;
        }
        const nnl_plant *plant =
            &test_scenario(free_run(nnl_plant_registry.types[type]->name, ""))->plant;
        const size_t n = plant->layout.n_states;
        const nnl_plant_lanes block = nnl_plant_lanes_new(plant, NNL_LANES, test_arena());
        const nnl_plant_lanes alone = nnl_plant_lanes_new(plant, 1, test_arena());
        double *x = NNL_NEW(test_arena(), double, 2 * n * (NNL_LANES + 1));
        double *own = x + 2 * n * NNL_LANES;
        const double t[NNL_LANES] = {0};
        nnl_rng rng = {type};
        for (size_t i = 0; i < n * NNL_LANES; i++) {
            x[i] = nnl_rng_uniform(&rng, 0.1, 2);
        }
        plant->ops->rates(&block, t, x, x + n * NNL_LANES);
        for (size_t lane = 0; lane < NNL_LANES; lane++) {
            nnl_lane_get(NNL_LANES, lane, n, x, own);
            plant->ops->rates(&alone, t, own, own + n);
            for (size_t i = 0; i < n; i++) {
                ASSERT_NEAR(x[(n + i) * NNL_LANES + lane], own[n + i],
                            1e-12 * (1 + fabs(own[n + i])));
            }
        }
    }
}
