/* What the files of the multilayer and cascade-forward networks share. Their shape is an nnl_mlp.
 */
#ifndef NNL_NN_NETWORKS_MULTILAYER_H
#define NNL_NN_NETWORKS_MULTILAYER_H

#include "nn/kernel/mlp.h"
#include "nn/networks/network.h"

typedef enum { NNL_INIT_NGUYEN_WIDROW, NNL_INIT_FAN_IN, NNL_INIT_SMALL, NNL_INIT_DBN } nnl_init;

typedef struct {
    nnl_vector hidden;
    int activation;
    int output; /* 0 for automatic, or 1 plus an nnl_activation */
    int init;
} nnl_multilayer_settings;

nnl_status nnl_multilayer_start(nnl_network *net, const nnl_training *task, nnl_error *err);

/* One row. These and the functions below serve any network whose shape is an nnl_mlp. */
void nnl_multilayer_differentiate(const nnl_network *net, const double *weights, const double *x,
                                  double *y, double *jacobian, double *work);
/* `input_slopes` may be nullptr. */
void nnl_multilayer_slopes(const nnl_network *net, const double *weights, const double *x,
                           double *y, double *jacobian, double *input_slopes, double *work);

/* Over a block of rows, by BLAS. */
size_t nnl_multilayer_block_work(const nnl_mlp *mlp);
void nnl_multilayer_evaluate_block(const nnl_network *net, const double *weights, nnl_rows rows,
                                   double *y, double *work);
void nnl_multilayer_differentiate_block(const nnl_network *net, const double *weights,
                                        nnl_rows rows, size_t output, double *jacobian,
                                        double *work);
double nnl_multilayer_gradient(const nnl_network *net, const double *weights,
                               const nnl_dataset *data, nnl_stretch stretch, double *gradient,
                               double *work);

/* Those six, as members of an nnl_network_type. */
#define NNL_MULTILAYER_FUNCTIONS                                                      \
    .evaluate = nnl_mlp_evaluate, .differentiate = nnl_multilayer_differentiate,      \
    .slopes = nnl_multilayer_slopes, .evaluate_block = nnl_multilayer_evaluate_block, \
    .differentiate_block = nnl_multilayer_differentiate_block, .gradient = nnl_multilayer_gradient

/* Leaves the inputs and every unit's outputs at the start of `work`, as [value * NNL_BLOCK_ROWS +
 * row]. */
void nnl_multilayer_forward_block(const nnl_mlp *mlp, const double *weights, nnl_rows rows,
                                  double *work);

#endif
