/* A permanent-magnet DC motor with Stribeck friction (Armstrong-Helouvry, Dupont and Canudas de Wit
 * 1994): what `dc_motor` and `dc_servo` share. Only those two files include it.
 *
 *     La i' = V - R i - K w,    J w' = K i - b w - friction - Tload
 *     friction = (Tcoul + (Tstat - Tcoul) exp(-(w/ws)^2)) tanh(w/eps) */
#ifndef NNL_PLANTS_DC_MOTOR_H
#define NNL_PLANTS_DC_MOTOR_H

#include "plants/builtin.h"

typedef struct {
    double R, La, K, J, b, Tcoul, Tstat, ws, eps, Tload;
} dc_motor;

enum { CURRENT, SPIN, ANGLE };

static const nnl_param params[] = {
    NNL_REAL(dc_motor, R, 1, NNL_POSITIVE, "ohm", "Resistance of the armature"),
    NNL_REAL(dc_motor, La, 0.005, NNL_POSITIVE, "H", "Inductance of the armature"),
    NNL_REAL(dc_motor, K, 0.05, NNL_POSITIVE, "N m/A", "Torque and back-EMF constant"),
    NNL_REAL(dc_motor, J, 5e-4, NNL_POSITIVE, "kg m^2", "Inertia"),
    NNL_REAL(dc_motor, b, 1e-4, NNL_NONNEGATIVE, "N m s", "Viscous friction"),
    NNL_REAL(dc_motor, Tcoul, 0.01, NNL_NONNEGATIVE, "N m", "Dry friction in motion"),
    NNL_REAL(dc_motor, Tstat, 0.015, NNL_NONNEGATIVE, "N m", "Dry friction at breakaway"),
    NNL_REAL(dc_motor, ws, 2, NNL_POSITIVE, "rad/s", "Speed over which Tstat gives way to Tcoul"),
    NNL_REAL(dc_motor, eps, 0.05, NNL_POSITIVE, "rad/s",
             "Speed over which dry friction changes sign"),
    NNL_REAL(dc_motor, Tload, 0, NNL_ANY, "N m", "Load torque"),
    {0},
};
static const nnl_variable_info inputs[] = {{.name = "V", .unit = "V"}};

NNL_INLINE void motor_rates(const dc_motor *p, const double *x, const double *u, double *dx) {
    const double slip = x[SPIN] / p->ws;
    /* Past e^-40 the term is below rounding, and exp is slow where it underflows. */
    const double dry = p->Tcoul + (p->Tstat - p->Tcoul) * exp(-nnl_min(slip * slip, 40));
    const double friction = dry * tanh(x[SPIN] / p->eps) + p->b * x[SPIN];
    dx[CURRENT] = (u[0] - p->R * x[CURRENT] - p->K * x[SPIN]) / p->La;
    dx[SPIN] = (p->K * x[CURRENT] - friction - p->Tload) / p->J;
}

#endif
