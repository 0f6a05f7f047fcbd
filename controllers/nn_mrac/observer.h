/* The closed-loop reference model: the nominal plant, driven by the applied input and the network,
 * and drawn towards the measurements. What is left of its error teaches the network. */
#ifndef NNL_CONTROLLERS_NN_MRAC_OBSERVER_H
#define NNL_CONTROLLERS_NN_MRAC_OBSERVER_H

#include "controllers/nn_mrac/plant.h"

/* With d the network's outputs:  x+ = A x + B u + push d,  signals = c x + offset d. */
typedef struct {
    size_t *signals, n_signals;
    double *units;    /* of the signals */
    size_t *channels; /* each is an input, or n_inputs + an index into `signals` */
    double *channel_units;
    nnl_matrix c, push, offset;
    nnl_matrix output_offset; /* the same as `offset`, for the outputs */
} nnl_mrac_observer;

/* Uses the outputs and the measured states: all, or only those in the outputs' derivatives. */
nnl_mrac_observer nnl_mrac_observer_new(const nnl_mrac_plant *plant, bool uses_all);

/* Kalman's gain from the signals' errors to the states and then d, for a given horizon. */
nnl_matrix nnl_mrac_observer_gain(const nnl_mrac_observer *self, const nnl_mrac_plant *plant,
                                  double horizon);

bool nnl_mrac_is_measured(const nnl_design *task, size_t signal);

#endif
