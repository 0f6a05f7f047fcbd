/* Free-run training of several starts, of which the better half goes on after each heat. */
#ifndef NNL_NN_DYNAMIC_CONTEST_H
#define NNL_NN_DYNAMIC_CONTEST_H

#include "nn/dynamic/trial.h"
#include "nn/train/objective.h"

enum { NNL_MOST_RACING_WEIGHTS = 2000 };

/* A family of models over one vector of weights. */
typedef struct {
    const void *self;
    size_t size;
    double *weights;
    size_t lead;    /* rows that a run needs before its first scored one */
    double penalty; /* squared weights cost so many mean squared errors of one row */
    /* The model keeps a copy of the weights. */
    nnl_dynamic (*model_at)(const void *self, const double *weights, nnl_arena *arena);
    /* The free-run error over the pieces. nullptr for a trainee that has to stay as it is. */
    nnl_objective (*objective_on)(const void *self, const nnl_dataset *pieces, size_t threads,
                                  nnl_arena *arena);
} nnl_trainee;

typedef struct {
    const nnl_identification *task;
    nnl_trial trial;
    size_t run_rows;  /* of the pieces that train */
    bool is_unstable; /* so runs are short, and models need not behave */
} nnl_contest;

/* It holds back the rows of the linear model's first fold, so that the two can be compared. */
nnl_contest nnl_contest_new(const nnl_identification *task, const nnl_identified *linear,
                            bool is_unstable, size_t run_rows);

/* Some steps on runs of so many training rows, without judging them. */
void nnl_trainee_practise(const nnl_contest *contest, const nnl_trainee *trainee, size_t run_rows,
                          size_t steps);

/* Sets the result's model, fold and curve, and returns the fold's error on the judged rows. If no
 * model behaved, that is infinite and the result is untouched. */
double nnl_contest_run(const nnl_contest *contest, const nnl_trainee *trainees, size_t count,
                       nnl_identified *result);

#endif
