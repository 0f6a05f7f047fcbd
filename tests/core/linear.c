#include "core/system/linear.h"
#include "core/math/riccati.h"
#include "tests/support.h"

static nnl_linear sampled(double gain, double pole) {
    const nnl_transfer transfer = {{1, &gain}, {2, (double[]){1, -pole}}, false};
    const nnl_linear system = nnl_linear_from_transfer(&transfer, test_arena());
    return nnl_linear_sampled(&system, 0.5, test_arena());
}

Test(linear, sampling_keeps_the_gain_and_suits_an_integrator) {
    const nnl_linear lag = sampled(3, -2);
    ASSERT_NEAR(lag.a.values[0], exp(-1), 1e-14);
    ASSERT_NEAR(lag.c.values[0] * lag.b.values[0], 0.948181, 1e-6);
    const nnl_linear integrator = sampled(3, 0);
    ASSERT_NEAR(integrator.a.values[0], 1, 1e-14);
    ASSERT_NEAR(integrator.c.values[0] * integrator.b.values[0], 1.5, 1e-12);
}

/* n integrators in a chain: B_i = T^(n-i) / (n-i)!. */
Test(linear, sampling_reaches_the_far_end_of_a_chain) {
    const nnl_transfer chain = {{1, (double[]){1}}, {7, (double[7]){1}}, false};
    const nnl_linear system = nnl_linear_from_transfer(&chain, test_arena());
    ASSERT_NEAR(nnl_linear_sampled(&system, 1e-3, test_arena()).b.values[0] / (1e-18 / 720), 1,
                1e-9);
}

Test(linear, riccati_gain_of_ones) {
    const nnl_matrix one = nnl_matrix_identity(1, test_arena());
    ASSERT_NEAR(nnl_lqr_gain(one, one, one, one, test_arena()).values[0], (sqrt(5) - 1) / 2, 1e-14);
}

/* For x'' + kd x' + kp x = 0 and Q = I: P12 = 1 / (2 kp), P22 = (1 + kp) / (2 kp kd). */
Test(linear, lyapunov_solution_of_a_second_order_system) {
    const nnl_matrix a = {2, 2, (double[]){0, 1, -25, -10}};
    const nnl_matrix p =
        nnl_lyapunov_continuous(a, nnl_matrix_identity(2, test_arena()), test_arena());
    ASSERT_NEAR(nnl_row(p, 0)[1], 0.02, 1e-13);
    ASSERT_NEAR(nnl_row(p, 1)[1], 0.052, 1e-13);
}
