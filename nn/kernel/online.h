/* An on-line identifier's network as a model, with its weights frozen. */
#ifndef NNL_NN_KERNEL_ONLINE_H
#define NNL_NN_KERNEL_ONLINE_H

#include "nn/kernel/lags.h"
#include "nn/kernel/rbf_narx.h"
#include "nn/kernel/recursion.h"

typedef struct {
    nnl_lags lags; /* the same for all inputs */
    nnl_rbf_narx net;
    const nnl_real *weights;
    /* The network sees (value - centre) / scale, for each input and then each output. */
    const nnl_real *centres, *scales;
} nnl_online_model;

static inline size_t nnl_online_work(const nnl_online_model *self) {
    return self->lags.n_terms + self->net.n_states + self->net.n_taps + self->net.n_weights;
}

nnl_recursion_step nnl_online_step;
extern const nnl_recursion nnl_online_recursion;

#endif
