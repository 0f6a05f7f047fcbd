/* The two shapes that a policy may have. Each gives the policy's first weights. */
#ifndef NNL_CONTROLLERS_TRIAL_SHAPES_H
#define NNL_CONTROLLERS_TRIAL_SHAPES_H

#include "controllers/trial/game.h"

#define NNL_CUTS_HELP                                                                          \
    "Where boxes meet, by state, from the equilibrium, as in {x: [-0.8, 0.8]}; default: from " \
    "scales"
#define NNL_TILINGS_HELP "Shifted layers of boxes, which generalise: 1, 2, 4, 8, 16 or 32"
#define NNL_HIDDEN_HELP "Hidden tanh units; 0 is a linear policy"

/* Boxes of `width` weights, all 0. */
nnl_status nnl_shape_boxes(const nnl_game *game, const nnl_node *cuts, size_t tilings, size_t width,
                           double **weights, nnl_error *err);

/* A network that gives 0 everywhere. */
double *nnl_shape_network(const nnl_game *game, size_t hidden);

/* Learners leave the biases at 0, so that a policy rests at the equilibrium. */
void nnl_clear_biases(const nnl_mlp *net, double *weights);

#endif
