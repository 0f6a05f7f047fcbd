/* One identification in progress: what a model type is given, and what it hands back. */
#ifndef NNL_NN_DYNAMIC_IDENTIFICATION_H
#define NNL_NN_DYNAMIC_IDENTIFICATION_H

#include "nn/dynamic/dynamic.h"
#include "nn/train/watch.h"

typedef enum { NNL_EFFORT_NORMAL, NNL_EFFORT_QUICK, NNL_EFFORT_LONG } nnl_effort;

/* Effort is counted in work and never in time, so that a seed gives the same model on any number of
 * threads. Only `progress.interrupted` cuts it short, with the best model so far. */
struct nnl_identification {
    nnl_dataset records; /* scaled; each stretch's unscored rows are the warm-up */
    nnl_dynamic blank;
    nnl_where at; /* of the model's settings, or else of the data */
    nnl_effort effort;
    double validation; /* the share of rows to hold back; NaN leaves that to the type */
    size_t seed, threads;
    nnl_progress progress;
    nnl_arena *arena;
};

/* A model, and rows whose outputs its training never saw. */
typedef struct {
    nnl_dynamic model;
    nnl_dataset held_back; /* the records, with other stretches */
} nnl_fold;

/* A named parameter, in its own units. */
typedef struct {
    const char *name, *unit; /* the unit may be nullptr */
    double start, value;
    double low, high; /* its 95% confidence interval; NaN if the data does not determine it */
} nnl_estimate;

struct nnl_identified {
    nnl_dynamic model; /* may have learned from all rows */
    nnl_fold *folds;   /* what it was before that; no row is scored in two. There may be none */
    size_t n_folds;
    /* The best linear model, if the type found one on its way; otherwise nullptr. */
    const nnl_identified *linear;
    nnl_curve_point *curve; /* free-run RMSE in scaled units; may be empty */
    size_t n_points;
    const char **remarks; /* sentences without their full stops */
    size_t n_remarks;
    nnl_estimate *estimates; /* of a grey box */
    size_t n_estimates;
    bool is_unstable; /* rightly so: it was fitted on short runs, and a long one means nothing */
};

static inline bool nnl_identification_is_interrupted(const nnl_identification *task) {
    return task->progress.interrupted && *task->progress.interrupted;
}

void nnl_identified_remark(nnl_identified *self, const char *text, nnl_arena *arena);

/* Views of the records. `held_back` scores the rows between the shares `from` and `to` of each
 * record, after a warm-up on those before them. `training` has the other rows. */
void nnl_records_divide(const nnl_dataset *records, double from, double to, nnl_dataset *training,
                        nnl_dataset *held_back, nnl_arena *arena);

#endif
