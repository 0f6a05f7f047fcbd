/* The standard plants against values worked out apart from nnloop, to the digits given. */
#include "tests/support.h"

static const char *open_loop(const char *plant, double sample_time, double duration,
                             const char *more) {
    return TEST_FORMAT("sample_time: %g\nduration: %g\nplant: %s\ncontrollers: {c: open_loop}\n%s",
                       sample_time, duration, plant, more);
}

static const nnl_nominal *nominal_of(const char *plant) {
    return &test_scenario(open_loop(plant, 1, 1, ""))->nominal;
}

static const double *final_states(const char *yaml) {
    const nnl_outcome *outcome = test_outcome(test_run(yaml, "c"));
    cr_assert_eq(outcome->status, NNL_RUN_OK);
    return outcome->final;
}

/* Over the second half of the run. */
static nnl_range late_range(const test_trace *run, const char *name) {
    const double *values = test_column(run, name);
    const size_t rows = test_outcome(run)->samples;
    nnl_range range = {INFINITY, -INFINITY};
    for (size_t k = rows / 2; k < rows; k++) {
        range = (nnl_range){fmin(range.low, values[k]), fmax(range.high, values[k])};
    }
    return range;
}

Test(maglev, rests_where_the_current_is_1_4_root_y) {
    ASSERT_NEAR(nominal_of("maglev")->operating_point.inputs[0], 1.4 * sqrt(0.5), 1e-12);
    ASSERT_NEAR(final_states(open_loop("maglev", 0.05, 40, "reference: 2.8"))[0], 4, 1e-6);
}

Test(maglev, lands_on_the_floor_and_lifts_off_again) {
    const test_trace *run = test_run(
        open_loop("maglev", 0.05, 20, "reference: {type: step, at: 10, from: -1, to: 1.4}"), "c");
    ASSERT_NEAR(test_at(run, "y", 10), 0.1, 1e-6);
    ASSERT_NEAR(test_at(run, "v", 10), 0, 1e-9);
    ASSERT_NEAR(test_at(run, "y", 20), 1, 1e-6);
}

Test(stirred_tank, steady_concentration_peaks_and_then_falls) {
    const double points[][3] = {
        {0.5, 9, 20.089}, {1, 30.25, 21.476}, {2, 110.25, 21.488}, {4, 420.25, 19.550}};
    for (size_t i = 0; i < NNL_COUNT(points); i++) {
        const double *x = final_states(
            open_loop("stirred_tank", 10, 4000, TEST_FORMAT("reference: %g", points[i][0])));
        ASSERT_NEAR(x[0], points[i][1], 1e-4);
        ASSERT_NEAR(x[1], points[i][2], 5e-4);
    }
}

Test(stirred_tank, never_runs_dry) {
    ASSERT_NEAR(final_states(open_loop("{type: stirred_tank, params: {w2: 0}, initial: {h: 1}}",
                                       0.2, 60, "reference: 0"))[0],
                0.1, 1e-6);
}

Test(cstr, has_a_stable_point_a_saddle_and_an_unstable_focus) {
    const struct {
        double Ca, T;
        bool is_saddle, grows;
    } points[] = {{0.877253, 324.4754, false, false},
                  {0.49992, 350.0055, true, true},
                  {0.20876, 369.705, false, true}};
    for (size_t i = 0; i < NNL_COUNT(points); i++) {
        const nnl_nominal *plant = nominal_of(
            i == 0 ? "cstr"
                   : TEST_FORMAT(
                         "{type: cstr, operating_point: {Tc: 300}, initial: {Ca: %.1f, T: %.0f}}",
                         points[i].Ca, points[i].T));
        const nnl_point at = plant->operating_point;
        ASSERT_NEAR(at.signals[0], points[i].Ca, 5e-6);
        ASSERT_NEAR(at.signals[1], points[i].T, 5e-4);
        double a[2][3];
        plant->jacobian(plant->self, at.signals, at.inputs, a[0]);
        cr_assert_eq(a[0][0] * a[1][1] < a[0][1] * a[1][0], points[i].is_saddle);
        cr_assert_eq(a[0][0] + a[1][1] > 0, points[i].grows);
    }
}

Test(cstr, ignites_into_a_cycle) {
    const nnl_range range =
        late_range(test_run(open_loop("cstr", 0.002, 30, "reference: 305"), "c"), "T");
    ASSERT_NEAR(range.low, 362, 1);
    ASSERT_NEAR(range.high, 405, 1);
}

Test(cstr, the_default_solver_survives_the_fiercest_ignition) {
    const double *x = final_states(open_loop("cstr", 0.05, 20, "reference: 350"));
    /* At rest, the heat of the converted feed leaves by the outflow and the jacket. */
    ASSERT_NEAR(5e4 * 100 * (1 - x[0]), (100 * 239 + 5e4) * (x[1] - 350), 1);
}

Test(wing_rock, escapes_without_control) {
    const nnl_outcome *outcome = test_outcome(test_run(
        open_loop("{type: wing_rock, initial: {phi: 0.1}}", 0.01, 20, "reference: 0"), "c"));
    cr_assert_eq(outcome->status, NNL_RUN_DIVERGED);
    ASSERT_NEAR(0.01 * (double)outcome->samples, 8.2, 0.15);
}

Test(wing_rock, has_a_limit_cycle_with_the_coefficients_in_radians) {
    const char *plant =
        "{type: wing_rock, initial: {phi: 0.1}, params: {W0: 0, W1: -0.018, W2: 0.015,"
        " W3: -0.062, W4: 0.009, W5: 0.021, Ld: 0.75}}";
    const nnl_range range = late_range(test_run(open_loop(plant, 0.5, 4000, ""), "c"), "phi");
    ASSERT_NEAR(range.high * 180 / NNL_PI, 34.6, 0.01);
}

Test(dc_motor, runs_at_12_volts_and_creeps_below_breakaway) {
    ASSERT_NEAR(final_states(open_loop("dc_motor", 0.01, 4, "reference: 12"))[1], 226.923, 5e-4);
    ASSERT_NEAR(final_states(open_loop("dc_servo", 0.01, 1, "reference: 0.25"))[1], 0.0584, 5e-5);
}

Test(dc_motor, the_servo_turns_by_the_integral_of_its_speed) {
    const test_trace *run = test_run(open_loop("dc_servo", 0.01, 5, "reference: 12"), "c");
    ASSERT_NEAR(test_at(run, "theta", 5) - test_at(run, "theta", 4), 226.923, 5e-4);
}

static double kinetic_energy(const double *x) {
    const double along = 0.242 * cos(x[1]);
    return (3.473 + 2 * along) * x[2] * x[2] / 2 + (0.196 + along) * x[2] * x[3] +
           0.196 * x[3] * x[3] / 2;
}

Test(manipulator, keeps_its_energy_without_friction) {
    const char *plant = "{type: manipulator, params: {Fd1: 0, Fd2: 0, Fs1: 0, Fs2: 0},"
                        " initial: {q2: 0.5, w1: 1, w2: -2}}";
    ASSERT_NEAR(kinetic_energy(final_states(open_loop(plant, 0.005, 10, ""))),
                kinetic_energy((double[]){0, 0.5, 1, -2}), 1e-10);
}

Test(manipulator, torques_that_match_the_friction_keep_a_straight_arm_turning) {
    const double torques[] = {5.3 + 8.45 * tanh(1), -2.2 - 2.35 * tanh(2)};
    const nnl_nominal *plant = nominal_of("manipulator");
    double rates[4];
    plant->evaluate(plant->self, (double[]){0, 0, 1, -2}, torques, rates);
    ASSERT_NEAR(rates[2], 0, 1e-12);
    ASSERT_NEAR(rates[3], 0, 1e-12);
}

/* With Tj the upper tanks' time constants, the zeros solve
 * (1 + s T3) (1 + s T4) = (1 - g1) (1 - g2) / (g1 g2), which the Jacobian gives as follows. */
static void check_tank(const char *phase, const double *published, const double *exact,
                       const double *zeros) {
    const nnl_nominal *plant = nominal_of(TEST_FORMAT("{type: quadruple_tank, phase: %s}", phase));
    for (size_t i = 0; i < 4; i++) {
        ASSERT_NEAR(plant->operating_point.signals[i], exact[i], 5e-4);
    }
    double a[4][6];
    plant->jacobian(plant->self, published, plant->operating_point.inputs, a[0]);
    const double crossed = a[0][2] * a[2][5] * a[1][3] * a[3][4] / (a[0][4] * a[1][5]);
    const double middle = (a[2][2] + a[3][3]) / 2;
    const double half_gap = sqrt(middle * middle - a[2][2] * a[3][3] + crossed);
    ASSERT_NEAR(middle - half_gap, zeros[0], 5e-4);
    ASSERT_NEAR(middle + half_gap, zeros[1], 5e-4);
}

Test(quadruple_tank, levels_and_zeros_in_both_phases) {
    check_tank("minimum", (double[]){12.4, 12.7, 1.8, 1.4},
               (double[]){12.263, 12.783, 1.634, 1.409}, (double[]){-0.058, -0.017});
    check_tank("non_minimum", (double[]){12.6, 13, 4.8, 4.9},
               (double[]){12.442, 13.167, 4.730, 4.986}, (double[]){-0.056, 0.013});
}

Test(quadruple_tank, a_parameter_overrides_the_phase) {
    const nnl_nominal *plant =
        nominal_of("{type: quadruple_tank, phase: non_minimum, params: {g2: 0.5}}");
    ASSERT_NEAR(plant->operating_point.signals[2], pow(0.5 * 3.29 * 3.15 / 0.071, 2) / 1962, 1e-9);
}

Test(quadruple_tank, drains_to_empty) {
    const double *levels = final_states(open_loop("quadruple_tank", 1, 200, "reference: 0"));
    for (size_t i = 0; i < 4; i++) {
        ASSERT_NEAR(levels[i], 0, 1e-5);
    }
}

Test(ball_and_beam, pole_placement_brings_the_ball_home) {
    const double *x = final_states(
        "sample_time: 0.01\nduration: 10\nplant: {type: ball_and_beam, initial: {r: 0.5}}\n"
        "controllers: {c: {type: state_feedback, gain: [-2.283, -4.567, 24, 8]}}");
    ASSERT_NEAR(x[0], 0, 1e-5);
}

Test(van_der_pol, amplitude_and_period_of_the_cycle) {
    const test_trace *run =
        test_run(open_loop("{type: van_der_pol, initial: {x: 2}}", 0.00666329, 40, ""), "c");
    ASSERT_NEAR(late_range(run, "x").high, 2.00862, 1e-5);
    /* A period is 1000 samples; its last digit is worth 5e-6 times the speed. */
    const double *x = test_column(run, "x");
    ASSERT_NEAR(x[5250], x[4250], 1e-5);
}

Test(duffing, wanders_between_its_wells) {
    const nnl_range range = late_range(test_run(open_loop("duffing", 0.05, 150, ""), "c"), "x");
    cr_assert(range.low < -1 && range.low > -1.54 && range.high > 1 && range.high < 1.54);
}

Test(duffing, rests_in_a_well_when_a_design_simulates_it) {
    const nnl_nominal *plant = nominal_of("{type: duffing, params: {beta: 4}}");
    double x[2];
    plant->reset(plant->self, plant->operating_point.signals);
    cr_assert(plant->step(plant->self, plant->operating_point.inputs, x));
    ASSERT_NEAR(x[0], 0.5, 1e-12);
}
