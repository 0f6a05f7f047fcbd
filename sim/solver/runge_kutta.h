/* Two explicit methods as GSL step types, vectorised over lanes. GSL's own take two to three times
 * as long on a block, and its rk4 takes three steps for one. */
#ifndef NNL_SIM_SOLVER_RUNGE_KUTTA_H
#define NNL_SIM_SOLVER_RUNGE_KUTTA_H

#include <gsl/gsl_odeiv2.h>

/* A system's `params` must begin with this. Each lane takes a step of its own, so GSL's t and h are
 * not used, and the system's function finds each lane's time in `stage_times`. */
typedef struct {
    size_t width;
    const double *t, *h;
    double *stage_times;
} nnl_lane_steps;

/* Neither keeps a derivative from one step to the next, so a change of input needs no reset. */
extern const gsl_odeiv2_step_type nnl_step_classic;        /* order 4; leaves `yerr` alone */
extern const gsl_odeiv2_step_type nnl_step_dormand_prince; /* order 5, with an error of order 4 */

#endif
