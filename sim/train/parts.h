/* The steps of `train`, and what they share. */
#ifndef NNL_SIM_TRAIN_PARTS_H
#define NNL_SIM_TRAIN_PARTS_H

#include "sim/train/train.h"

/* Fills the runs, the best one and its model's text. */
nnl_status nnl_train_fit_all(nnl_train_study *study, size_t threads, nnl_train_observer observer,
                             nnl_error *err);

/* The part by which a run is ranked: the folds, or else validation, or else training. */
size_t nnl_train_deciding_part(const nnl_train_run *run);

/* Medians over a fit's seeds, and shares of them. What is not known is NaN. */
typedef struct {
    double epochs, weights; /* a run that diverged counts as taking for ever */
    double stops[NNL_STOP_INTERRUPTED + 1];
    nnl_score *scores;
} nnl_train_medians;

nnl_train_medians nnl_train_medians_of(const nnl_train_study *study, nnl_train_runs runs);

/* "train", "validation", "cross_validation", "test", "test2"... */
const char *nnl_train_part_name(size_t part, nnl_arena *arena);

/* Before any run, this finds the mistakes in the `require` lines. */
nnl_status nnl_train_judge(const nnl_train_study *study, nnl_findings *findings, nnl_error *err);

void nnl_train_write_json(nnl_train_study *study);
void nnl_train_tabulate(nnl_train_study *study);

#endif
