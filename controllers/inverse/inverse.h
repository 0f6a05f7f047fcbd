/* The design of a learned inverse, for the direct form of nn_str and for neuro_fuzzy. */
#ifndef NNL_CONTROLLERS_INVERSE_INVERSE_H
#define NNL_CONTROLLERS_INVERSE_INVERSE_H

#include "controllers/audition.h"
#include "controllers/step/inverse.h"

typedef struct {
    const nnl_design *task;
    nnl_inverse *law;
    nnl_audition audition;
    nnl_dataset records; /* of an experiment on the nominal plant */
    double horizon;      /* in samples after the dead time */
    double doubt;        /* the weights' first variance, over that of the error */
} nnl_inverse_design;

/* Makes the task's controller a linear inverse with local units that learn on line. A `horizon` of
 * NaN is chosen by rehearsal. */
nnl_status nnl_inverse_begin(const nnl_design *task, double horizon, nnl_inverse_design *self,
                             nnl_error *err);

/* The records as rows of z, without its 1, and their inputs. */
nnl_dataset nnl_inverse_lessons(const nnl_inverse_design *self, nnl_arena *arena);

/* Gives the law a grid of so many memberships for each premise, and returns its start weights,
 * which are 0. The memberships are left to the caller. */
double *nnl_inverse_set_rules(const nnl_inverse_design *self, const size_t *counts,
                              nnl_fuzzy_shape shape);

/* Declares what it learns. */
void nnl_inverse_finish(const nnl_inverse_design *self);

#endif
