/* What the files of the recurrent networks share. Their shape is an nnl_recurrent, and their work
 * starts with its values. */
#ifndef NNL_NN_NETWORKS_RECURRENT_RECURRENT_H
#define NNL_NN_NETWORKS_RECURRENT_RECURRENT_H

#include "nn/kernel/recurrent.h"
#include "nn/networks/network.h"

nnl_status nnl_recurrent_start(nnl_network *net, const nnl_training *task, nnl_error *err);

/* Real-time recurrent learning. Its sensitivities follow the values, and are part of the state. */
size_t nnl_rtrl_sensitivities(const nnl_recurrent *shape, size_t n_weights);
void nnl_rtrl_differentiate(const nnl_network *net, const double *weights, const double *x,
                            double *y, double *jacobian, double *work);

/* Back-propagation through time. */
size_t nnl_bptt_work(const nnl_recurrent *shape);
double nnl_bptt_gradient(const nnl_network *net, const double *weights, const nnl_dataset *data,
                         nnl_stretch stretch, double *gradient, double *work);

#endif
