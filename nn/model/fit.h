/* From samples to a model: split, scale, start, train and score. */
#ifndef NNL_NN_MODEL_FIT_H
#define NNL_NN_MODEL_FIT_H

#include "nn/model/model.h"
#include "nn/train/watch.h"

enum { NNL_SCALING_AUTO, NNL_SCALING_RANGE, NNL_SCALING_STANDARD, NNL_SCALING_NONE };

typedef struct {
    const nnl_node *network; /* default: mlp */
    const nnl_node
        *trainer; /* default: the network's own rule, or lm, or what suits where lm cannot */
    size_t epochs, patience, seed;
    double goal, validation;
    int scaling;
    bool decorrelate;

    size_t threads; /* 0: one for each core */
    nnl_progress progress;
} nnl_fit_settings;

/* The keys above the gap. */
extern const nnl_param nnl_fit_params[];

nnl_fit_settings nnl_fit_defaults(nnl_arena *arena);

typedef struct {
    nnl_model model;
    const char *trainer; /* its name, or "own" */
    nnl_history history;
    const nnl_score *train;
    const nnl_score *validation, *held_out; /* either may be nullptr */
    nnl_dataset rows;                       /* those that it trained on, scaled */
} nnl_fit;

/* The same settings and samples give the same bits, on any number of threads. */
nnl_status nnl_fit_run(const nnl_fit_settings *settings, const nnl_samples *samples, nnl_fit *fit,
                       nnl_arena *arena, nnl_error *err);

/* Finds the mistakes in the settings, without training. */
nnl_status nnl_fit_check(const nnl_fit_settings *settings, const nnl_samples *samples,
                         nnl_arena *arena, nnl_error *err);

typedef struct {
    double rmse, accuracy; /* over all rows, each predicted by the fit that did not see it */
    double *fold_rmses;
} nnl_cross_validation;

/* Scaling and early stopping use only each fold's own training rows. */
nnl_status nnl_cross_validate(const nnl_fit_settings *settings, const nnl_samples *samples,
                              size_t folds, nnl_cross_validation *result, nnl_arena *arena,
                              nnl_error *err);

#endif
