/* A one-link arm (Hagan, Demuth and De Jesus 2002), per unit of inertia. q = 0 hangs down.
 *
 *     q'' = u - gravity sin(q) - damping q'                                              */
#include "plants/builtin.h"

typedef struct {
    double gravity, damping;
} arm;

enum { ANGLE, SPIN };

static const nnl_param params[] = {
    NNL_REAL(arm, gravity, 10, NNL_ANY, "1/s^2", "Gravity's torque when level, over the inertia"),
    NNL_REAL(arm, damping, 2, NNL_NONNEGATIVE, "1/s", "Viscous friction over the inertia"),
    {0},
};
static const nnl_variable_info states[] = {
    [ANGLE] = {.name = "q", .unit = "rad"},
    [SPIN] = {.name = "w", .unit = "rad/s"},
};
static const nnl_variable_info inputs[] = {{.name = "u", .unit = "rad/s^2"}};
static const size_t outputs[] = {ANGLE};

NNL_INLINE void equations(const arm *p, double t, const double *x, const double *u, double *dx) {
    (void)t;
    dx[ANGLE] = x[SPIN];
    dx[SPIN] = u[0] - p->damping * x[SPIN] - p->gravity * sin(x[ANGLE]);
}

NNL_DEFINE_BUILTIN(arm);

static nnl_pose pose(const double *, const double *x) {
    return (nnl_pose){2, false, {{0, 0}, {sin(x[ANGLE]), -cos(x[ANGLE])}}};
}

const nnl_plant_type nnl_plant_arm = {
    .info = {.name = "arm", .summary = "A one-link arm under gravity, driven by a torque"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .pose = pose,
};
