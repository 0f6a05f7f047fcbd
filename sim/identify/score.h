/* How well a dynamic model does on a set of rows. */
#ifndef NNL_SIM_IDENTIFY_SCORE_H
#define NNL_SIM_IDENTIFY_SCORE_H

#include "nn/dynamic/identification.h"
#include "sim/identify/residuals.h"

/* The model in free run, the model one step ahead, and the linear model in free run. */
typedef enum { NNL_FREE_RUN, NNL_ONE_STEP, NNL_LINEAR_RUN, NNL_N_PREDICTIONS } nnl_prediction;

/* fit = 100 (1 - |y - prediction| / |y - mean|). A run that diverged has an infinite RMSE, and what
 * is not known is NaN. */
typedef struct {
    double rmse, fit; /* in the data's units, and in percent */
} nnl_accuracy;

/* Scaled rows with the models that predict them. */
typedef struct {
    const nnl_dataset *rows;
    const nnl_dynamic *model, *linear; /* the second may be nullptr */
} nnl_scored_rows;

typedef struct {
    const nnl_scored_rows *trials; /* views of the same columns, which score no row twice */
    size_t n_trials;

    /* Set by nnl_assess(). */
    nnl_dataset rows;                          /* with the stretches of all trials */
    double *const *errors[NNL_N_PREDICTIONS];  /* [output][row]: scaled, and 0 in unscored rows */
    nnl_accuracy *accuracy[NNL_N_PREDICTIONS]; /* [output] */
    nnl_residual_tests *residuals;             /* [output] */
} nnl_assessment;

nnl_status nnl_assess(nnl_assessment *assessments, size_t count, size_t threads, nnl_arena *arena,
                      nnl_error *err);

#endif
