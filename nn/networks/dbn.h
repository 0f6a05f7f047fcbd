/* Pretraining a hidden layer as one stage of a deep belief network (Hinton, Osindero and Teh 2006).
 */
#ifndef NNL_NN_NETWORKS_DBN_H
#define NNL_NN_NETWORKS_DBN_H

#include "nn/train/training.h"

/* The layers before it must have their weights. It is trained as a restricted Boltzmann machine on
 * (value - centre) / spread, with `view` giving those for every input and hidden unit, and it is
 * left as logistic units that read the same. */
void nnl_dbn_pretrain(const nnl_network *net, size_t layer_index, const nnl_scaling *view,
                      const nnl_training *task);

#endif
