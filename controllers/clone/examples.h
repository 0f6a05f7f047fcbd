/* What a clone learns from: rows of its features, each followed by the inputs that were wanted. */
#ifndef NNL_CONTROLLERS_CLONE_EXAMPLES_H
#define NNL_CONTROLLERS_CLONE_EXAMPLES_H

#include "controllers/audition.h"
#include "controllers/step/clone.h"
#include "core/table/table.h"

typedef struct {
    nnl_clone_view view;
    double *values;
    size_t n_values;
} nnl_examples;

static inline nnl_matrix nnl_examples_table(const nnl_examples *self) {
    const size_t width = nnl_clone_size(&self->view) + self->view.n_inputs;
    return (nnl_matrix){self->n_values / width, width, self->values};
}

void nnl_examples_add(nnl_examples *self, const double *features, const double *inputs,
                      nnl_arena *arena);

/* Episodes on the nominal plant from random starts, under the teacher or, for DAgger, the student.
 */
typedef struct {
    const nnl_audition *audition;
    const nnl_controller *teacher, *student;
    bool student_drives;
    size_t samples;
    nnl_rng rng;
} nnl_demonstration;

void nnl_examples_demonstrate(nnl_examples *self, nnl_demonstration plan);

/* A log whose columns are named as in a trace. */
typedef struct {
    nnl_table table;
    const double **columns; /* the measurements, the set points and the inputs */
    const size_t *breaks;   /* rows that follow a gap in time */
    size_t n_breaks;
} nnl_operator_log;

/* Asks to read each measured signal that the log has. */
nnl_status nnl_operator_log_read(const nnl_design *task, const char *path, nnl_operator_log *self,
                                 nnl_error *err);

void nnl_examples_from_log(nnl_examples *self, const nnl_operator_log *log, nnl_arena *arena);

#endif
