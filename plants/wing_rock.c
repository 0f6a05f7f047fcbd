/* The roll of a slender wing (Singh, Yim and Wells 1995). The coefficients hold in the model's own
 * unit of angle, which is usually labelled degrees.
 *
 *     phi' = p,    p' = Ld u + W0 + W1 phi + W2 p + W3 |phi| p + W4 |p| p + W5 phi^3 */
#include "plants/builtin.h"

typedef struct {
    double Ld, W0, W1, W2, W3, W4, W5;
} wing_rock;

enum { ROLL, RATE };

static const nnl_param params[] = {
    NNL_REAL(wing_rock, Ld, 3, NNL_ANY, "1/s^2", "The aileron's effect"),
    NNL_REAL(wing_rock, W0, 0.8, NNL_ANY, "deg/s^2", "Constant moment"),
    NNL_REAL(wing_rock, W1, 0.2314, NNL_ANY, "1/s^2", "Coefficient of phi"),
    NNL_REAL(wing_rock, W2, 0.6918, NNL_ANY, "1/s", "Coefficient of p"),
    NNL_REAL(wing_rock, W3, -0.6245, NNL_ANY, "1/(deg s)", "Coefficient of abs(phi) p"),
    NNL_REAL(wing_rock, W4, 0.0095, NNL_ANY, "1/deg", "Coefficient of abs(p) p"),
    NNL_REAL(wing_rock, W5, 0.0214, NNL_ANY, "1/(deg s)^2", "Coefficient of phi^3"),
    {0},
};
static const nnl_variable_info states[] = {
    [ROLL] = {.name = "phi", .unit = "deg"},
    [RATE] = {.name = "p", .unit = "deg/s"},
};
static const nnl_variable_info inputs[] = {{.name = "u", .unit = "deg"}};
static const size_t outputs[] = {ROLL};
static const nnl_rest_value rest[] = {NNL_HELD(0), NNL_HELD(0), NNL_NEAR(0)};

NNL_INLINE void equations(const wing_rock *p, double t, const double *x, const double *u,
                          double *dx) {
    (void)t;
    const double stiffness = p->W1 + p->W5 * x[ROLL] * x[ROLL];
    const double damping = p->W2 + p->W3 * fabs(x[ROLL]) + p->W4 * fabs(x[RATE]);
    dx[ROLL] = x[RATE];
    dx[RATE] = p->Ld * u[0] + p->W0 + stiffness * x[ROLL] + damping * x[RATE];
}

NNL_DEFINE_BUILTIN(wing_rock);

const nnl_plant_type nnl_plant_wing_rock = {
    .info = {.name = "wing_rock",
             .summary = "The unstable roll of a slender wing, steered by an aileron"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .rest = rest,
};
