#include "nn/kernel/rbf.h"
#include "tests/support.h"

/* From zero, one step at x leaves the weights at phi(x), so reading at z gives phi(x) . phi(z). */
Test(rbf, factored_learning_matches_the_full_activities) {
    enum { UNITS = 3 * 2 * 11, ROOM = 128 };
    const nnl_rbf_axis axes[] = {{3, -1, 1, 0.8}, {2, 0, 2, 1.5}, {11, -2, 0.4, 0.5}};
    const nnl_rbf_table table = nnl_rbf_table_of((nnl_rbf_grid){3, axes});
    const double x[] = {0.3, 1.2, 1.4};
    const double z[] = {-0.2, 0.7, 1.9};
    double work[ROOM];
    double at_x[UNITS];
    double at_z[UNITS];
    double weights[ROOM] = {0};
    nnl_rbf_activate(&table.grid, x, work, at_x);
    nnl_rbf_activate(&table.grid, z, work, at_z);
    nnl_rbf_factorise(&table, x, work);
    ASSERT_NEAR(nnl_rbf_energy(&table, work), nnl_dot(UNITS, at_x, at_x), 1e-12);
    cr_assert_eq(nnl_rbf_read_and_learn(&table, work, weights, 1, 1), 0);
    nnl_rbf_factorise(&table, z, work);
    ASSERT_NEAR(nnl_rbf_read_and_learn(&table, work, weights, 1, 0), nnl_dot(UNITS, at_x, at_z),
                1e-12);
}
