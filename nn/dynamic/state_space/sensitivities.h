/* The Jacobian of a recorded free run, from forward sensitivities:  S+ = F S + df/dw. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_SENSITIVITIES_H
#define NNL_NN_DYNAMIC_STATE_SPACE_SENSITIVITIES_H

#include "nn/dynamic/state_space/tape.h"
#include "nn/train/gram.h"

typedef struct nnl_sensitivities nnl_sensitivities;

nnl_sensitivities *nnl_sensitivities_new(const nnl_state_space *net, nnl_arena *arena);

/* Adds J'J to sum->matrix, with each weight's column of J times its scale. */
void nnl_sensitivities_add(const nnl_sensitivities *self, const nnl_tape *tape,
                           const double *scales, const nnl_gram *sum);

#endif
