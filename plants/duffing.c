/* Duffing's oscillator (1918), per unit of mass. By default it has wells at x = -1 and 1, and a
 * drive that throws it irregularly from one to the other.
 *
 *     x'' = -delta x' - alpha x - beta x^3 + gamma cos(omega t) + u */
#include "plants/builtin.h"

typedef struct {
    double delta, alpha, beta, gamma, omega;
} duffing;

enum { POSITION, SPEED };

static const nnl_param params[] = {
    NNL_REAL(duffing, delta, 0.3, NNL_ANY, "1/s", "Damping"),
    NNL_REAL(duffing, alpha, -1, NNL_ANY, "1/s^2", "Linear stiffness"),
    NNL_REAL(duffing, beta, 1, NNL_ANY, "1/(m s)^2", "Cubic stiffness"),
    NNL_REAL(duffing, gamma, 0.5, NNL_ANY, "m/s^2",
             "Amplitude of the drive, which designs do not know of"),
    NNL_REAL(duffing, omega, 1.2, NNL_NONNEGATIVE, "rad/s", "Frequency of the drive"),
    {0},
};
static const nnl_variable_info states[] = {
    [POSITION] = {.name = "x", .unit = "m"},
    [SPEED] = {.name = "v", .unit = "m/s"},
};
static const nnl_variable_info inputs[] = {{.name = "u", .unit = "m/s^2"}};
static const size_t outputs[] = {POSITION};
static const nnl_rest_value rest[] = {NNL_NEAR(1), NNL_HELD(0), NNL_HELD(0)};

NNL_INLINE void equations(const duffing *p, double t, const double *x, const double *u,
                          double *dx) {
    const double stiffness = p->alpha + p->beta * x[POSITION] * x[POSITION];
    dx[POSITION] = x[SPEED];
    dx[SPEED] = u[0] + p->gamma * cos(p->omega * t) - p->delta * x[SPEED] - stiffness * x[POSITION];
}

NNL_DEFINE_BUILTIN(duffing);

const nnl_plant_type nnl_plant_duffing = {
    .info = {.name = "duffing",
             .summary = "A driven mass on a cubic spring, chaotic if left alone"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .rest = rest,
    .drive = "gamma",
};
