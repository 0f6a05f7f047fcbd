/* What the networks of one layer share. With targets, their shape is an nnl_mlp of linear units. */
#ifndef NNL_NN_NETWORKS_SINGLE_LAYER_SINGLE_LAYER_H
#define NNL_NN_NETWORKS_SINGLE_LAYER_SINGLE_LAYER_H

#include "nn/networks/multilayer.h"
#include "nn/train/training.h"

void nnl_single_layer_lay_out(nnl_network *net, nnl_arena *arena);

/* Small random values for the trained weights. */
nnl_status nnl_single_layer_start(nnl_network *net, const nnl_training *task, nnl_error *err);

/* Adds `step` times (x, 1) to one unit's weights and bias. */
static inline void nnl_single_layer_move(const nnl_network *net, size_t unit, double step,
                                         const double *x, double *weights) {
    for (size_t i = 0; i < net->n_inputs; i++) {
        weights[i * net->n_outputs + unit] += step * x[i];
    }
    weights[net->n_inputs * net->n_outputs + unit] += step;
}

/* The largest |x - centre|^2 of any row. `centre` may be nullptr for 0. */
double nnl_largest_squared_input(const nnl_dataset *data, const double *centre);

/* Learns from one row, whose inputs are at the start of `work`. */
typedef void (*nnl_row_rule)(nnl_network *net, const nnl_dataset *data, size_t row, double rate,
                             double *work);

/* Runs a rule over the rows until the weights settle. A rate that is NaN starts at `safe_rate`, and
 * halves each time they do, for as long as that still moves them. */
void nnl_single_layer_settle(nnl_network *net, const nnl_training *task, nnl_row_rule rule,
                             double rate, double safe_rate);

#endif
