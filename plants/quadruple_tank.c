/* Four tanks and two pumps (Johansson 2000). Pump j sends the share gj to the lower tank j, and the
 * rest to the upper tank that drains into the other. With oj = aj sqrt(2 g hj):
 *
 *     A1 h1' = o3 - o1 + g1 k1 v1        A3 h3' = (1 - g2) k2 v2 - o3
 *     A2 h2' = o4 - o2 + g2 k2 v2        A4 h4' = (1 - g1) k1 v1 - o4 */
#include "plants/builtin.h"

typedef struct {
    double A1, A2, A3, A4, a1, a2, a3, a4, g1, g2, k1, k2, g;
} quadruple_tank;

enum { LOWER_1, LOWER_2, UPPER_3, UPPER_4 };

static const nnl_param params[] = {
    NNL_REAL(quadruple_tank, A1, 28, NNL_POSITIVE, "cm^2", "Cross-section of tank 1"),
    NNL_REAL(quadruple_tank, A2, 32, NNL_POSITIVE, "cm^2", "Cross-section of tank 2"),
    NNL_REAL(quadruple_tank, A3, 28, NNL_POSITIVE, "cm^2", "Cross-section of tank 3"),
    NNL_REAL(quadruple_tank, A4, 32, NNL_POSITIVE, "cm^2", "Cross-section of tank 4"),
    NNL_REAL(quadruple_tank, a1, 0.071, NNL_POSITIVE, "cm^2", "Outlet of tank 1"),
    NNL_REAL(quadruple_tank, a2, 0.057, NNL_POSITIVE, "cm^2", "Outlet of tank 2"),
    NNL_REAL(quadruple_tank, a3, 0.071, NNL_POSITIVE, "cm^2", "Outlet of tank 3"),
    NNL_REAL(quadruple_tank, a4, 0.057, NNL_POSITIVE, "cm^2", "Outlet of tank 4"),
    NNL_REAL(quadruple_tank, g1, NNL_AUTO, NNL_BETWEEN(0, 1), nullptr,
             "Pump 1's share for tank 1; default: 0.7 or 0.43, by phase"),
    NNL_REAL(quadruple_tank, g2, NNL_AUTO, NNL_BETWEEN(0, 1), nullptr,
             "Pump 2's share for tank 2; default: 0.6 or 0.34"),
    NNL_REAL(quadruple_tank, k1, NNL_AUTO, NNL_NONNEGATIVE, "cm^3/(V s)",
             "Gain of pump 1; default: 3.33 or 3.14"),
    NNL_REAL(quadruple_tank, k2, NNL_AUTO, NNL_NONNEGATIVE, "cm^3/(V s)",
             "Gain of pump 2; default: 3.35 or 3.29"),
    NNL_REAL(quadruple_tank, g, 981, NNL_POSITIVE, "cm/s^2", "Gravity"),
    {0},
};
static const nnl_variable_info states[] = {
    [LOWER_1] = {.name = "h1", .unit = "cm"},
    [LOWER_2] = {.name = "h2", .unit = "cm"},
    [UPPER_3] = {.name = "h3", .unit = "cm"},
    [UPPER_4] = {.name = "h4", .unit = "cm"},
};
static const nnl_variable_info inputs[] = {{.name = "v1", .unit = "V"},
                                           {.name = "v2", .unit = "V"}};
static const size_t outputs[] = {LOWER_1, LOWER_2};

NNL_INLINE double jet_speed(const quadruple_tank *p, double level) {
    return sqrt(2 * p->g * nnl_max(level, 0));
}

NNL_INLINE void equations(const quadruple_tank *p, double t, const double *x, const double *u,
                          double *dx) {
    (void)t;
    const double o1 = p->a1 * jet_speed(p, x[LOWER_1]);
    const double o2 = p->a2 * jet_speed(p, x[LOWER_2]);
    const double o3 = p->a3 * jet_speed(p, x[UPPER_3]);
    const double o4 = p->a4 * jet_speed(p, x[UPPER_4]);
    const double pump1 = p->k1 * u[0];
    const double pump2 = p->k2 * u[1];
    dx[LOWER_1] = (o3 - o1 + p->g1 * pump1) / p->A1;
    dx[LOWER_2] = (o4 - o2 + p->g2 * pump2) / p->A2;
    dx[UPPER_3] = ((1 - p->g2) * pump2 - o3) / p->A3;
    dx[UPPER_4] = ((1 - p->g1) * pump1 - o4) / p->A4;
}

NNL_DEFINE_BUILTIN(quadruple_tank);

typedef struct {
    int phase;
} tank_settings;

static const char *const phase_names[] = {"minimum", "non_minimum", nullptr};
static const nnl_param settings_params[] = {
    NNL_CHOICE(tank_settings, phase, phase_names,
               "Which published setting of the valves and pumps"),
    {0},
};
static const struct {
    double g1, g2, k1, k2;
    nnl_rest_value rest[NNL_COUNT(states) + NNL_COUNT(inputs)];
} phases[] = {
    {0.70,
     0.60,
     3.33,
     3.35,
     {NNL_NEAR(12.4), NNL_NEAR(12.7), NNL_NEAR(1.8), NNL_NEAR(1.4), NNL_HELD(3), NNL_HELD(3)}},
    {0.43,
     0.34,
     3.14,
     3.29,
     {NNL_NEAR(12.6), NNL_NEAR(13), NNL_NEAR(4.8), NNL_NEAR(4.9), NNL_HELD(3.15), NNL_HELD(3.15)}},
};

static nnl_status build(const void *settings, const nnl_plant_request *request, nnl_plant *plant,
                        nnl_arena *arena, nnl_error *err) {
    const int phase = ((const tank_settings *)settings)->phase;
    NNL_TRY(nnl_builtin_build(settings, request, plant, arena, err));
    quadruple_tank *p = NNL_COPY(arena, quadruple_tank, plant->values, 1);
    p->g1 = isnan(p->g1) ? phases[phase].g1 : p->g1;
    p->g2 = isnan(p->g2) ? phases[phase].g2 : p->g2;
    p->k1 = isnan(p->k1) ? phases[phase].k1 : p->k1;
    p->k2 = isnan(p->k2) ? phases[phase].k2 : p->k2;
    plant->values = (const double *)p;
    plant->rest = phases[phase].rest;
    return NNL_OK;
}

const nnl_plant_type nnl_plant_quadruple_tank = {
    .info = {.name = "quadruple_tank",
             .summary = "Four tanks, whose two lower levels two crossed pumps set",
             .params = settings_params,
             .params_size = sizeof(tank_settings)},
    .time_unit = "s",
    .build = build,
    .builtin = &builtin,
};
