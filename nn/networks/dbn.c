#include "nn/networks/dbn.h"

#include "nn/networks/multilayer.h"
#include "nn/networks/rbm.h"

enum { STEPS = 1000 }; /* whatever the number of rows, and only one batch is ever held */

void nnl_dbn_pretrain(const nnl_network *net, size_t layer_index, const nnl_scaling *view,
                      const nnl_training *task) {
    const nnl_layer layer = nnl_mlp_layer(net->shape, layer_index);
    nnl_mlp below = *(const nnl_mlp *)net->shape;
    below.n_layers = layer_index > 0 ? layer_index : 1; /* a network has at least one */
    const size_t n_gaussian = layer.first_input == 0 ? net->n_inputs : 0;
    const nnl_rbm rbm = nnl_rbm_new(layer.n_inputs, n_gaussian, layer.n_units,
                                    net->weights + layer.first_weight, task->rng, task->arena);
    const nnl_dataset batch = nnl_dataset_new(NNL_RBM_BATCH, net->n_inputs, 0, task->arena);
    double *values = NNL_NEW(task->arena, double, nnl_multilayer_block_work(&below));
    for (int step = 0; step < STEPS && !nnl_training_is_interrupted(task); step++) {
        for (size_t row = 0; row < NNL_RBM_BATCH; row++) {
            const size_t drawn = nnl_rng_next(task->rng) % task->data->rows;
            for (size_t i = 0; i < net->n_inputs; i++) {
                batch.inputs[i][row] = task->data->inputs[i][drawn];
            }
        }
        nnl_multilayer_forward_block(&below, net->weights, (nnl_rows){&batch, 0, NNL_RBM_BATCH},
                                     values);
        for (size_t i = 0; i < layer.n_inputs; i++) {
            const size_t source = layer.first_input + i;
            for (size_t row = 0; row < NNL_RBM_BATCH; row++) {
                rbm.visible[i * NNL_RBM_BATCH + row] =
                    (values[source * NNL_BLOCK_ROWS + row] - view->centres[source]) /
                    view->spreads[source];
            }
        }
        nnl_rbm_learn(&rbm, task->rng);
    }
}
