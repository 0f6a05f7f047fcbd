/* The hardened adaptive PID. Each loop is the PID of step/pid.h with gains K_i = K0_i exp(t_i).
 * Once a stride, the exponents t_i descend the error along the closed loop's sensitivities, which
 * come from an identified model, without narrowing that model's stability margin. Ringing cuts all
 * the gains at once. */
#ifndef NNL_CONTROLLERS_STEP_NN_PID_H
#define NNL_CONTROLLERS_STEP_NN_PID_H

#include "controllers/step/nn_pid_margin.h"
#include "controllers/step/nn_pid_tuner.h"
#include "controllers/step/pid.h"
#include "controllers/step/ringing.h"

#define NNL_NN_PID_CUT 0.7 /* what ringing multiplies the gains by */

typedef struct {
    size_t stride;     /* samples for each step of learning */
    nnl_real response; /* samples that the nominal loop takes to counter a load */
    nnl_real y_centre, y_span, u_span;
    nnl_real noise;       /* errors below this teach nothing */
    nnl_real least_scale; /* of the error */
    nnl_real lowest_cut;  /* the exponent below which the nominal loop would be lost */
    nnl_real smoothing;   /* of the model's data, for each sample */
    nnl_ringing_limits ringing;
    nnl_arx model;
    nnl_margin_frequency grid[NNL_MARGIN_FREQUENCIES];
} nnl_nn_pid_loop;

/* How the output and the input would differ if one exponent were higher by 1, in spans. */
typedef struct {
    nnl_arx_past past;
    nnl_pid_state pid;
} nnl_sensitivity;

/* Sums over the stride under way. */
typedef struct {
    nnl_whole count;
    nnl_whole is_saturated;
    nnl_real first_y, smooth_u, u, error, terms[NNL_PID_TERMS];
} nnl_stride;

typedef struct {
    nnl_pid_state pid;
    nnl_pid_gains gains;
    nnl_real exponents[NNL_PID_TERMS], factors[NNL_PID_TERMS];
    nnl_real pending[NNL_PID_TERMS]; /* steps that the exponents have yet to take */
    nnl_real carry; /* the part of the integral that hides changes of gain; it fades */

    nnl_real y, setpoint;  /* y is about its centre, and unwrapped */
    nnl_real smooth[2][2]; /* two low-pass stages of (y, u) */
    nnl_stride stride;
    nnl_real last_u, u_centre;
    nnl_real setpoint_lead, excitation, error_scale;

    nnl_arx_state model;
    nnl_sensitivity sensitivities[NNL_PID_TERMS];
    nnl_margin_sweep sweep;
    nnl_real least_distance;

    nnl_ringing ringing;
    nnl_whole alarms; /* in this run of ringing */
    nnl_real cuts_in_run, standing_cuts, forced_height;

    nnl_tuner tuner;
} nnl_nn_pid_state;

/* Its memory is an nnl_nn_pid_state for each loop. */
typedef struct {
    nnl_pid pid;
    const nnl_nn_pid_loop *loops;
    nnl_real rate;
    bool has_tuner;
} nnl_nn_pid;

extern const nnl_law nnl_nn_pid_law;

#endif
