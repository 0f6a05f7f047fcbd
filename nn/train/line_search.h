/* Descent by line searches, along directions that a method supplies.
 *
 * GSL's minimisers do not serve here: it has no L-BFGS, its BFGS keeps no matrix, and on a loss of
 * NaN they report success, while stuck or with NaN as the result. */
#ifndef NNL_NN_TRAIN_LINE_SEARCH_H
#define NNL_NN_TRAIN_LINE_SEARCH_H

#include "nn/train/objective.h"
#include "nn/train/training.h"

/* The step just taken. */
typedef struct {
    size_t size;
    size_t index;           /* since the method last started afresh, down the gradient */
    const double *move;     /* s, of the weights */
    const double *turn;     /* y, of the gradient; s'y > 0 */
    const double *gradient; /* at its end */
} nnl_line_step;

typedef struct {
    void *self;
    /* Replaces the last direction with the next. */
    void (*steer)(void *self, const nnl_line_step *last, double *direction);
    bool knows_length; /* a direction is itself the step to try first */
    double flatness;   /* a search ends where the slope is within this share of its first */
} nnl_line_method;

/* One line search for each epoch, until not even the gradient leads downhill. */
void nnl_descend_by_lines(const nnl_line_method *method, const nnl_objective *objective,
                          const double *weights, const nnl_training *task);

#endif
