/* What all models over past inputs and outputs share. Their `self` starts with an nnl_lags. */
#ifndef NNL_NN_DYNAMIC_NARX_LAGGED_H
#define NNL_NN_DYNAMIC_NARX_LAGGED_H

#include "nn/dynamic/identification.h"
#include "nn/kernel/lags.h"
#include "nn/model/stored.h"

enum { NNL_MOST_LAGS = 500, NNL_MOST_DEAD_TIME = 10000, NNL_MOST_TERMS = 2000 };

typedef struct {
    const nnl_node *na, *nb, *nk;
} nnl_order_settings;

/* For a type whose settings start with those. */
#define NNL_ORDER_PARAMS                                                                           \
    NNL_NODE(nnl_order_settings, na, NNL_AUTO, "Past outputs, y(k-1) to y(k-na); default: found"), \
        NNL_NODE(nnl_order_settings, nb, NNL_AUTO,                                                 \
                 "Past inputs, u(k-nk) to u(k-nk-nb+1), for all inputs or each; default: found"),  \
        NNL_NODE(nnl_order_settings, nk, NNL_AUTO,                                                 \
                 "Samples from an input to its first effect, likewise; 1 without dead time")

/* NNL_NONE marks what is left to find. */
typedef struct {
    size_t na, *nb, *nk;
    size_t least_nk;
} nnl_orders;

nnl_status nnl_orders_read(const nnl_order_settings *given, size_t least_nk,
                           const nnl_identification *task, nnl_orders *orders, nnl_error *err);

/* Keeps the arrays. */
nnl_lags nnl_lags_new(const nnl_dynamic *model, size_t na, const size_t *nb, const size_t *nk);

/* The given orders, with these in place of any that are not. `nk` has each input's. */
nnl_lags nnl_lags_from(const nnl_dynamic *model, const nnl_orders *given, size_t na, size_t nb,
                       const size_t *nk, nnl_arena *arena);

bool nnl_lags_equal(const nnl_lags *a, const nnl_lags *b);

/* The longest lag. */
size_t nnl_lags_reach(const nnl_lags *lags);

/* "3", or "[3, 1]" if they differ. */
const char *nnl_orders_text(const size_t *orders, size_t count, nnl_arena *arena);

/* "na 2, nb 2, nk 1" */
const char *nnl_lags_text(const nnl_lags *lags, nnl_arena *arena);

/* A new object with the orders. */
json_t *nnl_lags_save(const nnl_lags *lags);
nnl_status nnl_lags_load(const nnl_loader *loader, const nnl_dynamic *model, json_t *json,
                         nnl_lags *lags);

/* Sets the model's `self`, its sizes but for the weights, and its feedthrough. `step_work` is what
 * its step needs. */
void nnl_lagged_attach(nnl_dynamic *model, const nnl_lags *self, size_t step_work);

/* The last measurements themselves. The oldest stands for any before it. */
void nnl_lagged_estimate(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                         size_t count, double *x, double *work);
void nnl_lagged_predict_ahead(const nnl_dynamic *model, const nnl_dataset *records,
                              nnl_stretch stretch, double *const *y, double *work);

#endif
