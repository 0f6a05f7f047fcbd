/* The loop that the plant is to imitate: the nominal linear plant, steered so that its outputs
 * follow the reference models, or the references where there are none. */
#ifndef NNL_CONTROLLERS_NN_MRAC_TARGET_H
#define NNL_CONTROLLERS_NN_MRAC_TARGET_H

#include "controllers/nn_mrac/plant.h"

/* With r the scaled set points' distance from `origin`, and x the plant's states and then the
 * models':  u = u_rest r - gain (x - x_rest r),  x+ = a x + b u + drive r. */
typedef struct {
    nnl_matrix a, b, drive, gain, x_rest, u_rest;
    nnl_matrix model_start; /* the models' states at rest, from the scaled outputs */
    double *origin;
    double horizon;
    /* Over a step of one unit in each output. */
    double *input_peaks, *state_peaks, undershoot, overload;
} nnl_mrac_target;

/* The gain that trades one unit of output against the input that moves it within `horizon`. */
nnl_matrix nnl_mrac_regulator(const nnl_mrac_plant *plant, double horizon);

/* The quickest that the limits allow, but no quicker than `horizon`. */
nnl_mrac_target nnl_mrac_target_design(const nnl_mrac_plant *plant, double horizon);

/* The nominal loop under a given scaled gain, which has no use for the reference models. */
nnl_mrac_target nnl_mrac_target_under(const nnl_mrac_plant *plant, nnl_matrix gain);

#endif
