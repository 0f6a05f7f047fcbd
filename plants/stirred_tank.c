/* A catalytic stirred tank (Hagan, Demuth and De Jesus 2002). The source gives no units; these are
 * consistent for a cross-section of 1 dm^2.
 *
 *     h'  = w1 + w2 - outflow sqrt(h)
 *     Cb' = ((Cb1 - Cb) w1 + (Cb2 - Cb) w2) / h - k1 Cb / (1 + k2 Cb)^2 */
#include "plants/builtin.h"

typedef struct {
    double Cb1, Cb2, w2, k1, k2, outflow;
} stirred_tank;

enum { LEVEL, PRODUCT };

static const nnl_param params[] = {
    NNL_REAL(stirred_tank, Cb1, 24.9, NNL_NONNEGATIVE, "mol/L",
             "Concentration of the controlled feed"),
    NNL_REAL(stirred_tank, Cb2, 0.1, NNL_NONNEGATIVE, "mol/L", "Concentration of the dilute feed"),
    NNL_REAL(stirred_tank, w2, 0.1, NNL_NONNEGATIVE, "L/s", "Flow of the dilute feed"),
    NNL_REAL(stirred_tank, k1, 1, NNL_NONNEGATIVE, "1/s", "Rate of consumption"),
    NNL_REAL(stirred_tank, k2, 1, NNL_NONNEGATIVE, "L/mol", "Inhibition of that rate"),
    NNL_REAL(stirred_tank, outflow, 0.2, NNL_POSITIVE, "L/(s dm^0.5)", "Outflow at a level of 1"),
    {0},
};
static const nnl_variable_info states[] = {
    [LEVEL] = {.name = "h", .unit = "dm"},
    [PRODUCT] = {.name = "Cb", .unit = "mol/L"},
};
static const nnl_variable_info inputs[] = {{.name = "w1", .unit = "L/s"}};
static const size_t outputs[] = {PRODUCT};
static const nnl_rest_value rest[] = {NNL_NEAR(14), NNL_HELD(20.7), NNL_NEAR(0.65)};

static const double lowest_level = 0.1;

NNL_INLINE void equations(const stirred_tank *p, double t, const double *x, const double *u,
                          double *dx) {
    (void)t;
    const double level = nnl_max(x[LEVEL], lowest_level);
    const double filling = u[0] + p->w2 - p->outflow * sqrt(level);
    const double mixing = (p->Cb1 - x[PRODUCT]) * u[0] + (p->Cb2 - x[PRODUCT]) * p->w2;
    const double inhibition = 1 + p->k2 * x[PRODUCT];
    dx[LEVEL] = x[LEVEL] <= lowest_level ? nnl_max(filling, 0) : filling;
    dx[PRODUCT] = mixing / level - p->k1 * x[PRODUCT] / (inhibition * inhibition);
}

NNL_DEFINE_BUILTIN(stirred_tank);

const nnl_plant_type nnl_plant_stirred_tank = {
    .info = {.name = "stirred_tank",
             .summary = "A catalytic tank whose concentration a feed flow sets"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .rest = rest,
};
