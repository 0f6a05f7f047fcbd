/* A network on a dataset, as a least-squares problem in its first n_trained weights. */
#ifndef NNL_NN_TRAIN_NETWORK_OBJECTIVE_H
#define NNL_NN_TRAIN_NETWORK_OBJECTIVE_H

#include "nn/networks/network.h"
#include "nn/train/objective.h"

/* The other weights are read from net->weights at each call. */
nnl_objective nnl_network_objective(const nnl_network *net, const nnl_dataset *data, size_t threads,
                                    nnl_arena *arena);

#endif
