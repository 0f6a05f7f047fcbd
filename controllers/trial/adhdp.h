/* The two forms of action-dependent heuristic dynamic programming. */
#ifndef NNL_CONTROLLERS_TRIAL_ADHDP_H
#define NNL_CONTROLLERS_TRIAL_ADHDP_H

#include "controllers/trial/practice.h"

/* A critic that is quadratic in state and action, and a linear actor. */
nnl_learner nnl_quadratic_critic_new(const nnl_game *game, double exploration);

/* A network for each, which learn by descent at every step. */
nnl_learner nnl_network_critic_new(const nnl_game *game, size_t hidden);

#endif
