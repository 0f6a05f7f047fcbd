/* Van der Pol's oscillator (1926), with a force per unit of mass.
 *
 *     x'' = mu (1 - x^2) x' - x + u */
#include "plants/builtin.h"

typedef struct {
    double mu;
} van_der_pol;

enum { POSITION, SPEED };

static const nnl_param params[] = {
    NNL_REAL(van_der_pol, mu, 1, NNL_ANY, "1/s", "Negative damping at x = 0"),
    {0},
};
static const nnl_variable_info states[] = {
    [POSITION] = {.name = "x", .unit = "m"},
    [SPEED] = {.name = "v", .unit = "m/s"},
};
static const nnl_variable_info inputs[] = {{.name = "u", .unit = "m/s^2"}};
static const size_t outputs[] = {POSITION};

NNL_INLINE void equations(const van_der_pol *p, double t, const double *x, const double *u,
                          double *dx) {
    (void)t;
    dx[POSITION] = x[SPEED];
    dx[SPEED] = p->mu * (1 - x[POSITION] * x[POSITION]) * x[SPEED] - x[POSITION] + u[0];
}

NNL_DEFINE_BUILTIN(van_der_pol);

const nnl_plant_type nnl_plant_van_der_pol = {
    .info = {.name = "van_der_pol",
             .summary = "An oscillator that leaves its rest for a limit cycle"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
};
