/* A ball that rolls on a beam (Hauser, Sastry and Kokotovic 1992). A positive th lifts the end at
 * positive r.
 *
 *     r'' = B (r th'^2 - g sin(th)),    th'' = u */
#include "plants/builtin.h"

typedef struct {
    double B, g;
} ball_and_beam;

enum { POSITION, SPEED, ANGLE, SPIN };

static const nnl_param params[] = {
    NNL_REAL(ball_and_beam, B, 5.0 / 7, NNL_POSITIVE, nullptr,
             "Mass over mass plus rolling inertia: 5/7 for a solid ball"),
    NNL_REAL(ball_and_beam, g, 9.81, NNL_NONNEGATIVE, "m/s^2", "Gravity"),
    {0},
};
static const nnl_variable_info states[] = {
    [POSITION] = {.name = "r", .unit = "m"},
    [SPEED] = {.name = "v", .unit = "m/s"},
    [ANGLE] = {.name = "th", .unit = "rad"},
    [SPIN] = {.name = "w", .unit = "rad/s"},
};
static const nnl_variable_info inputs[] = {{.name = "u", .unit = "rad/s^2"}};
static const size_t outputs[] = {POSITION};

NNL_INLINE void equations(const ball_and_beam *p, double t, const double *x, const double *u,
                          double *dx) {
    (void)t;
    dx[POSITION] = x[SPEED];
    dx[SPEED] = p->B * (x[POSITION] * x[SPIN] * x[SPIN] - p->g * sin(x[ANGLE]));
    dx[ANGLE] = x[SPIN];
    dx[SPIN] = u[0];
}

NNL_DEFINE_BUILTIN(ball_and_beam);

const nnl_plant_type nnl_plant_ball_and_beam = {
    .info = {.name = "ball_and_beam",
             .summary = "A ball on a beam whose angular acceleration is the input"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
};
