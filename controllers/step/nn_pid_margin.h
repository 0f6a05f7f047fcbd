/* The stability margin of a PID on the identified model: the least |1 + L| over a grid of
 * frequencies. The grid is swept one frequency a stride. */
#ifndef NNL_CONTROLLERS_STEP_NN_PID_MARGIN_H
#define NNL_CONTROLLERS_STEP_NN_PID_MARGIN_H

#include "controllers/step/nn_pid_model.h"

enum { NNL_PID_TERMS = 3, NNL_MARGIN_FREQUENCIES = 24 };

typedef struct {
    nnl_real re, im;
} nnl_phasor;

typedef struct {
    nnl_phasor lag;                  /* of one stride */
    nnl_phasor terms[NNL_PID_TERMS]; /* P, I and D at their starting gains, times the dead time */
    bool is_fast;                    /* above the nominal loop's speed */
} nnl_margin_frequency;

typedef struct {
    nnl_real distance;              /* |1 + L|^2 */
    nnl_real slopes[NNL_PID_TERMS]; /* half its slope in each gain's logarithm */
    nnl_whole is_fast;
} nnl_margin;

typedef struct {
    nnl_whole next, worst;
    nnl_margin least;
} nnl_margin_sweep;

/* `factors` multiply the starting gains. Keeps `least` up to date. */
void nnl_margin_advance(const nnl_margin_frequency *grid, const nnl_arx_slopes *model,
                        const nnl_real *factors, nnl_margin_sweep *sweep);

/* Where the margin is less than `wanted`, amends `steps` in the gains' logarithms so that they do
 * not narrow it, and lowers the gains that do by up to `retreat`. */
void nnl_margin_defend(const nnl_margin *margin, nnl_real wanted, const nnl_real *factors,
                       nnl_real retreat, nnl_real *steps);

#endif
