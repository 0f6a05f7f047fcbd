/* The DC motor under position control: theta' = w. */
#include "plants/dc_motor.h"

static const nnl_variable_info states[] = {
    [CURRENT] = {.name = "i", .unit = "A"},
    [SPIN] = {.name = "w", .unit = "rad/s"},
    [ANGLE] = {.name = "theta", .unit = "rad"},
};
static const size_t outputs[] = {ANGLE};
static const nnl_rest_value rest[] = {NNL_NEAR(0), NNL_HELD(0), NNL_HELD(0), NNL_NEAR(0)};

NNL_INLINE void equations(const dc_motor *p, double t, const double *x, const double *u,
                          double *dx) {
    (void)t;
    motor_rates(p, x, u, dx);
    dx[ANGLE] = x[SPIN];
}

NNL_DEFINE_BUILTIN(dc_motor);

const nnl_plant_type nnl_plant_dc_servo = {
    .info = {.name = "dc_servo", .summary = "The angle of a DC motor with Stribeck friction"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .rest = rest,
};
