/* Two explicit methods as GSL step types, vectorised over lanes. GSL's own take two to three times
 * as long on a block, and its rk4 takes three steps for one. */
#ifndef NNL_SIM_SOLVER_RUNGE_KUTTA_H
#define NNL_SIM_SOLVER_RUNGE_KUTTA_H

#include <gsl/gsl_odeiv2.h>

/* Neither keeps a derivative from one step to the next, so a change of input needs no reset. */
extern const gsl_odeiv2_step_type nnl_step_classic;        /* order 4; leaves `yerr` alone */
extern const gsl_odeiv2_step_type nnl_step_dormand_prince; /* order 5, with an error of order 4 */

#endif
