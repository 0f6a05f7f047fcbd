/* A network or a dynamic model on its own, outside nnloop, in the data's units. */
#ifndef NNL_NN_KERNEL_STAND_IN_H
#define NNL_NN_KERNEL_STAND_IN_H

#include "nn/kernel/forward.h"
#include "nn/kernel/recursion.h"
#include "nn/kernel/scaler.h"

typedef struct {
    const nnl_recursion *recursion;
    const void *model;
    nnl_scaler inputs;
    nnl_scaler outputs; /* without mixing; of no columns if the network is unsupervised */
    size_t n_outputs, n_states, work_size;
    size_t settling; /* samples that it takes to find its state */
} nnl_stand_in;

/* Of a network from `train`, whose model is an nnl_trained. */
extern const nnl_recursion nnl_network_recursion;

/* Of its memory. */
size_t nnl_stand_in_reals(const nnl_stand_in *self);

void nnl_stand_in_init(const nnl_stand_in *self, nnl_real *memory);

/* Gives this sample's outputs and moves on, corrected by `measured` unless that is NULL or not
 * finite. False if an input is not finite, which changes nothing. */
bool nnl_stand_in_step(const nnl_stand_in *self, nnl_real *memory, const nnl_real *inputs,
                       const nnl_real *measured, nnl_real *outputs);

/* As if these inputs and outputs had been still for long. */
void nnl_stand_in_settle(const nnl_stand_in *self, nnl_real *memory, const nnl_real *inputs,
                         const nnl_real *measured);

#endif
