/* A uniform rod of length 2 L on a cart (Barto, Sutton and Anderson 1983), with viscous friction
 * on the cart. phi = 0 is upright, and a positive phi leans towards +x.
 *
 *     v' = (m sin(phi) (L w^2 - 3/4 g cos(phi)) - f v + u) / (M + m (1 - 3/4 cos(phi)^2))
 *     w' = 3/(4 L) (g sin(phi) - v' cos(phi))                                              */
#include "plants/builtin.h"

typedef struct {
    double M, m, L, f, g;
} cartpole;

enum { POSITION, SPEED, ANGLE, SPIN, SINE, COSINE };

static const nnl_param params[] = {
    NNL_REAL(cartpole, M, 1, NNL_POSITIVE, "kg", "Mass of the cart"),
    NNL_REAL(cartpole, m, 0.1, NNL_NONNEGATIVE, "kg", "Mass of the pole"),
    NNL_REAL(cartpole, L, 0.5, NNL_POSITIVE, "m", "Half the pole's length"),
    NNL_REAL(cartpole, f, 0.1, NNL_NONNEGATIVE, "N s/m", "Viscous friction on the cart"),
    NNL_REAL(cartpole, g, 9.81, NNL_NONNEGATIVE, "m/s^2", "Gravity"),
    {0},
};
static const nnl_variable_info states[] = {
    [POSITION] = {.name = "x", .unit = "m"},
    [SPEED] = {.name = "v", .unit = "m/s"},
    [ANGLE] = {.name = "phi", .unit = "rad"},
    [SPIN] = {.name = "w", .unit = "rad/s"},
};
static const nnl_variable_info inputs[] = {{.name = "u", .unit = "N"}};
static const size_t outputs[] = {POSITION};

NNL_INLINE void equations(const cartpole *p, double t, const double *x, const double *u,
                          double *dx) {
    (void)t;
    const double s = x[SINE];
    const double c = x[COSINE];
    const double force =
        p->m * s * (p->L * x[SPIN] * x[SPIN] - 0.75 * p->g * c) + (u[0] - p->f * x[SPEED]);
    const double acceleration = force / (p->M + p->m * (1 - 0.75 * c * c));
    dx[POSITION] = x[SPEED];
    dx[SPEED] = acceleration;
    dx[ANGLE] = x[SPIN];
    dx[SPIN] = 0.75 / p->L * (p->g * s - acceleration * c);
}

NNL_DEFINE_TURNING_BUILTIN(cartpole, ANGLE);

static nnl_pose pose(const double *values, const double *x) {
    const double length = 2 * values[offsetof(cartpole, L) / sizeof(double)];
    return (nnl_pose){
        2,
        true,
        {{x[POSITION], 0}, {x[POSITION] + length * sin(x[ANGLE]), length * cos(x[ANGLE])}}};
}

const nnl_plant_type nnl_plant_cartpole = {
    .info = {.name = "cartpole", .summary = "A pole balanced on a cart that a force pushes"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .pose = pose,
};
