/* A perceptron's weights are its layer's, and then, unless it classifies, each output's low and
 * high level. */
#ifndef NNL_NN_NETWORKS_SINGLE_LAYER_PERCEPTRON_H
#define NNL_NN_NETWORKS_SINGLE_LAYER_PERCEPTRON_H

#include "nn/networks/single_layer/single_layer.h"

/* +1 if the row wants the output's high level, or else -1. */
static inline double nnl_perceptron_side(const nnl_network *net, const nnl_dataset *data,
                                         size_t output, size_t row) {
    return data->targets[output][row] == net->weights[net->n_trained + 2 * output + 1] ? 1 : -1;
}

typedef enum { NNL_UNDECIDED, NNL_SEPARABLE, NNL_INSEPARABLE } nnl_separability;

enum { NNL_MOST_WEIGHTS_TO_SEPARATE = 500 };

/* Whether any weights get every training row right. It is undecided past the limit above, which
 * counts the weights of one output, or of all classes. */
nnl_separability nnl_perceptron_separability(const nnl_network *net, const nnl_training *task);

#endif
