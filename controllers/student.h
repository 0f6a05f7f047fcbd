/* A controller's network, and its training by Levenberg-Marquardt. It is a linear law plus one
 * layer of tanh units that add nothing at first, so training starts from a law that works. */
#ifndef NNL_CONTROLLERS_STUDENT_H
#define NNL_CONTROLLERS_STUDENT_H

#include "controllers/controller.h"
#include "nn/kernel/mlp.h"

enum { NNL_MOST_STUDENT_UNITS = 100, NNL_MOST_STUDENT_WEIGHTS = 3000 };

typedef struct {
    nnl_mlp net;
    double *weights;
    size_t n_weights;
} nnl_student;

/* With random units, for inputs of about +-1. Refuses one that is too large to train. */
nnl_status nnl_student_new(const nnl_design *task, size_t n_inputs, size_t hidden, size_t n_outputs,
                           nnl_student *self, nnl_error *err);

/* Its output layer: a row of outputs for each input, then each unit, and then the bias. */
nnl_matrix nnl_student_readout(const nnl_student *self);

/* Takes one error, and if it wants slopes, their row. */
typedef struct nnl_marks nnl_marks;
bool nnl_marks_want_slopes(const nnl_marks *self);
void nnl_marks_add(nnl_marks *self, double error, const double *slopes);

typedef struct {
    void (*examine)(void *context, const double *weights, nnl_marks *marks);
    void *context;
} nnl_exam;

/* The mean squared error. */
double nnl_student_loss(const nnl_student *self, nnl_exam exam);

/* Adds each step's RMS error to `curve`, unless that is nullptr. */
void nnl_student_train(const nnl_student *self, nnl_exam exam, size_t steps,
                       nnl_learning_curve *curve, nnl_arena *arena);

#endif
