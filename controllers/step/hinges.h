/* A small convex problem in a step d. Each row r has a value  r . (d, 1),  and the cost is
 *
 *     the sum of value^2 over plain rows,  plus  weight (how far the value is out of range)^2
 *
 * over hinged rows. Stiff hinges serve as bounds, so no problem is infeasible. It is solved by
 * Newton's method with an exact line search, in a bounded number of steps. */
#ifndef NNL_CONTROLLERS_STEP_HINGES_H
#define NNL_CONTROLLERS_STEP_HINGES_H

#include "core/step/real.h"

typedef struct {
    size_t size;  /* of d */
    size_t width; /* of a row: above `size`, and a whole number of vectors */
    size_t n_hinges;
    const nnl_real *lows, *highs, *weights; /* of each hinge */
} nnl_hinged;

/* The problem's memory starts with the hinged rows, which the caller writes. */
size_t nnl_hinged_size(const nnl_hinged *self);

/* Drops the plain rows. */
void nnl_hinged_clear(const nnl_hinged *self, nnl_real *memory);
void nnl_hinged_add(const nnl_hinged *self, nnl_real *memory, const nnl_real *row, nnl_real weight);

/* At d = 0. */
nnl_real nnl_hinged_cost(const nnl_hinged *self, nnl_real *memory);

/* Returns d, which lies in the memory and is followed by 1. */
const nnl_real *nnl_hinged_solve(const nnl_hinged *self, nnl_real *memory);

/* How far a hinge's value at that d lies above its range, or below it if negative. */
nnl_real nnl_hinged_excess(const nnl_hinged *self, nnl_real *memory, size_t hinge);

#endif
