/* What a design has declared that its controller learns. See nnl_design_learns() and the functions
 * beside it in controllers/controller.h. */
#ifndef NNL_CONTROLLERS_LEARNED_LEARNED_H
#define NNL_CONTROLLERS_LEARNED_LEARNED_H

#include "core/step/real.h"
#include <jansson.h>

typedef enum { NNL_ON_LINE, NNL_BEFOREHAND, NNL_SCALES } nnl_learned_kind;

/* A run of nnl_real. */
typedef struct {
    const char *name; /* unique in its controller: "weights", "gains_y1" */
    size_t offset;    /* in the law's memory, in bytes */
    size_t count;
    bool is_auxiliary; /* saved but not watched, and free to move while frozen: a covariance */

    /* Set by the declaring function. */
    nnl_learned_kind kind;
    nnl_real *values; /* unless on line */
} nnl_learned;

typedef struct {
    nnl_learned *sets;
    size_t n_sets;
    json_t *loaded; /* the sets of the file under `load`, or nullptr */
} nnl_learning;

/* The Euclidean norm of all that is learned on line and not auxiliary. */
double nnl_learning_norm(const nnl_learning *self, const void *memory);

#endif
