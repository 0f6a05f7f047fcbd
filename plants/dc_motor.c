/* The DC motor under speed control. It has no angle, which could not rest while the shaft turns. */
#include "plants/dc_motor.h"

static const nnl_variable_info states[] = {
    [CURRENT] = {.name = "i", .unit = "A"},
    [SPIN] = {.name = "w", .unit = "rad/s"},
};
static const size_t outputs[] = {SPIN};
static const nnl_rest_value rest[] = {NNL_NEAR(0.3), NNL_HELD(70), NNL_NEAR(4)};

NNL_INLINE void equations(const dc_motor *p, double t, const double *x, const double *u,
                          double *dx) {
    (void)t;
    motor_rates(p, x, u, dx);
}

NNL_DEFINE_BUILTIN(dc_motor);

const nnl_plant_type nnl_plant_dc_motor = {
    .info = {.name = "dc_motor", .summary = "The speed of a DC motor with Stribeck friction"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .rest = rest,
};
