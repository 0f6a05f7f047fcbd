/* A magnet that a coil below it repels (Hagan, Demuth and De Jesus 2002).
 *
 *     y'' = -g + alpha i |i| / (M y) - beta y' / M,    y >= floor */
#include "plants/builtin.h"

typedef struct {
    double M, alpha, beta, g, floor;
} maglev;

enum { HEIGHT, SPEED };

static const nnl_param params[] = {
    NNL_REAL(maglev, M, 3, NNL_POSITIVE, "kg", "Mass of the magnet"),
    NNL_REAL(maglev, alpha, 15, NNL_ANY, "N m/A^2", "Strength of the field"),
    NNL_REAL(maglev, beta, 12, NNL_NONNEGATIVE, "N s/m", "Viscous friction"),
    NNL_REAL(maglev, g, 9.8, NNL_NONNEGATIVE, "m/s^2", "Gravity"),
    NNL_REAL(maglev, floor, 0.1, NNL_POSITIVE, "m", "Height at which the magnet lands"),
    {0},
};
static const nnl_variable_info states[] = {
    [HEIGHT] = {.name = "y", .unit = "m"},
    [SPEED] = {.name = "v", .unit = "m/s"},
};
static const nnl_variable_info inputs[] = {{.name = "i", .unit = "A"}};
static const size_t outputs[] = {HEIGHT};
static const nnl_rest_value rest[] = {NNL_HELD(0.5), NNL_HELD(0), NNL_NEAR(1)};

/* The floor stops the magnet at once, and its speed fades with this time constant, in seconds. */
static const double landing_time = 0.005;

NNL_INLINE void equations(const maglev *p, double t, const double *x, const double *u, double *dx) {
    (void)t;
    const double lift = p->alpha * u[0] * fabs(u[0]) / nnl_max(x[HEIGHT], p->floor);
    const double in_flight = (lift - p->beta * x[SPEED]) / p->M - p->g;
    const bool has_landed = x[HEIGHT] <= p->floor;
    dx[HEIGHT] = has_landed ? nnl_max(x[SPEED], 0) : x[SPEED];
    dx[SPEED] = has_landed ? nnl_max(in_flight, -x[SPEED] / landing_time) : in_flight;
}

NNL_DEFINE_BUILTIN(maglev);

const nnl_plant_type nnl_plant_maglev = {
    .info = {.name = "maglev", .summary = "A magnet held above a coil by its current"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .rest = rest,
};
