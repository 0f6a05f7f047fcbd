/* One pass of an on-line identifier over records, sample by sample. */
#ifndef NNL_NN_DYNAMIC_ONLINE_PASS_H
#define NNL_NN_DYNAMIC_ONLINE_PASS_H

#include "nn/dynamic/online/model.h"
#include "nn/dynamic/online/prior.h"

typedef struct {
    nnl_lags lags;
    double bend;        /* the prior size of the Gaussian units, beside the linear part */
    double noise_share; /* of the first linear fit's one-step error, that is taken for noise */
    bool tracks;        /* it follows a plant that changes, as in nn_str */
} nnl_online_choice;

typedef struct {
    nnl_online_model start; /* its weights are the first linear fit's */
    nnl_identifier identifier;
} nnl_online_setup;

/* From a linear fit to `first_rows`, which stands in for a controller's nominal plant. */
nnl_online_setup nnl_online_set_up(const nnl_identification *task, const nnl_online_choice *choice,
                                   const nnl_dataset *first_rows);

/* Sets the result's model, to the last weights, and its curve, to the running prediction error. */
void nnl_online_pass(const nnl_identification *task, const nnl_online_setup *setup,
                     const nnl_dataset *rows, nnl_identified *result);

#endif
