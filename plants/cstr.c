/* An exothermic reaction A -> B in a cooled tank (Henson and Seborg 1997). Time is in minutes.
 *
 *     Ca' = q/V (Caf - Ca) - k Ca,    k = k0 exp(-ER / T)
 *     T'  = q/V (Tf - T) + H k Ca / (rho Cp) + UA (Tc - T) / (V rho Cp) */
#include "plants/builtin.h"

typedef struct {
    double q, V, Caf, Tf, k0, ER, H, rho, Cp, UA;
} cstr;

enum { REACTANT, TEMPERATURE };

static const nnl_param params[] = {
    NNL_REAL(cstr, q, 100, NNL_NONNEGATIVE, "L/min", "Flow through the tank"),
    NNL_REAL(cstr, V, 100, NNL_POSITIVE, "L", "Volume"),
    NNL_REAL(cstr, Caf, 1, NNL_NONNEGATIVE, "mol/L", "Concentration of the feed"),
    NNL_REAL(cstr, Tf, 350, NNL_POSITIVE, "K", "Temperature of the feed"),
    NNL_REAL(cstr, k0, 7.2e10, NNL_NONNEGATIVE, "1/min", "Arrhenius factor"),
    NNL_REAL(cstr, ER, 8750, NNL_NONNEGATIVE, "K", "Activation energy over the gas constant"),
    NNL_REAL(cstr, H, 5e4, NNL_ANY, "J/mol", "Heat that the reaction releases"),
    NNL_REAL(cstr, rho, 1000, NNL_POSITIVE, "g/L", "Density"),
    NNL_REAL(cstr, Cp, 0.239, NNL_POSITIVE, "J/(g K)", "Specific heat"),
    NNL_REAL(cstr, UA, 5e4, NNL_NONNEGATIVE, "J/(min K)", "Heat transfer to the jacket"),
    {0},
};
static const nnl_variable_info states[] = {
    [REACTANT] = {.name = "Ca", .unit = "mol/L"},
    [TEMPERATURE] = {.name = "T", .unit = "K"},
};
static const nnl_variable_info inputs[] = {{.name = "Tc", .unit = "K"}};
static const size_t outputs[] = {TEMPERATURE};
static const nnl_rest_value rest[] = {NNL_NEAR(0.88), NNL_NEAR(324), NNL_HELD(300)};

NNL_INLINE void equations(const cstr *p, double t, const double *x, const double *u, double *dx) {
    (void)t;
    const double dilution = p->q / p->V;
    const double reaction = p->k0 * exp(-p->ER / x[TEMPERATURE]) * x[REACTANT];
    const double heating = p->H * reaction + p->UA / p->V * (u[0] - x[TEMPERATURE]);
    dx[REACTANT] = dilution * (p->Caf - x[REACTANT]) - reaction;
    dx[TEMPERATURE] = dilution * (p->Tf - x[TEMPERATURE]) + heating / (p->rho * p->Cp);
}

NNL_DEFINE_BUILTIN(cstr);

const nnl_plant_type nnl_plant_cstr = {
    .info = {.name = "cstr",
             .summary = "An exothermic reactor with a cooling jacket; time in minutes"},
    .time_unit = "min",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .rest = rest,
};
