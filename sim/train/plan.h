/* A training study's settings, and the fits that they ask for. */
#ifndef NNL_SIM_TRAIN_PLAN_H
#define NNL_SIM_TRAIN_PLAN_H

#include "nn/model/fit.h"

typedef struct {
    nnl_fit_settings fit; /* first, so that nnl_fit_params fills it */
    const nnl_node *hidden, *search;
    size_t seeds, folds;
    const nnl_node *inputs, *outputs, *test;
    bool classes;
    size_t warmup;
    const char *title;
    const nnl_node *extends, *data, *variants, *require, *plots;
} nnl_train_keys;

/* With nnl_fit_params, these are a study's keys. All but the first table's are options too. */
extern const nnl_param nnl_train_study_params[], nnl_train_column_params[],
    nnl_train_comparison_params[];

/* One network with one trainer, to be trained from each seed. */
typedef struct {
    const char *name;
    const nnl_network_type *type;
    nnl_fit_settings settings;
    size_t seeds;
} nnl_planned_fit;

typedef struct {
    nnl_train_keys keys;
    nnl_planned_fit *fits;
    size_t n_fits;
} nnl_train_plan;

nnl_status nnl_train_plan_read(const nnl_node *root, nnl_train_plan *plan, nnl_arena *arena,
                               nnl_error *err);

/* A list of a node's items, in which a text such as "a,b" counts as several. */
const nnl_node *nnl_comma_list(const nnl_node *node, nnl_arena *arena);

#endif
