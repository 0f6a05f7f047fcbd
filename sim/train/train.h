/* `train`: every fit that a study asks for, the choice of the best, and the report. */
#ifndef NNL_SIM_TRAIN_TRAIN_H
#define NNL_SIM_TRAIN_TRAIN_H

#include "sim/report/publish.h"
#include "sim/train/plan.h"

/* The sets of rows that a fit is scored on. Test i is NNL_PART_TEST + i. */
enum { NNL_PART_TRAIN, NNL_PART_VALIDATION, NNL_PART_FOLDS, NNL_PART_TEST };

/* One fit from one seed. */
typedef struct {
    size_t fit, seed, n_weights;
    const char *trainer;
    nnl_history history; /* with a curve only for a fit's first seed, and for the best run */
    nnl_score *scores;   /* for each part; one that it lacks has no rows, and NaN errors */
} nnl_train_run;

typedef struct {
    nnl_train_run *items;
    size_t count;
} nnl_train_runs;

typedef struct {
    const char *name;
    nnl_samples samples;
} nnl_train_data;

typedef struct {
    nnl_train_plan plan;
    nnl_train_data data, *tests;
    size_t n_tests;

    nnl_train_runs *runs; /* of each fit; fewer than its seeds after an interruption */
    nnl_train_run best;   /* alone has each output's error, a confusion table, a path and remarks */
    const char *model_text;
    bool was_interrupted;

    nnl_findings findings;
    nnl_figures figures;
    nnl_folder *folder;
    nnl_arena *arena;
} nnl_train_study;

typedef struct {
    nnl_progress progress;
    /* Optional, with the progress's context. Runs count from 1. */
    void (*on_run)(void *context, const char *fit, size_t run, size_t n_runs);
} nnl_train_observer;

/* Reads the settings and the data, and finds every mistake that it can without training. */
nnl_status nnl_train_prepare(const nnl_node *root, nnl_train_study *study, nnl_arena *arena,
                             nnl_error *err);

/* Trains, and writes model.json, results.json and the report. */
nnl_status nnl_train_study_run(nnl_train_study *study, const nnl_study_options *options,
                               nnl_train_observer observer, nnl_error *err);

#endif
