/* Outputs that pick: a perceptron's level or class, and a competitive network's winner. */
#ifndef NNL_NN_KERNEL_DECISION_H
#define NNL_NN_KERNEL_DECISION_H

#include "core/step/real.h"

/* The index of the first of the largest values. */
size_t nnl_largest(size_t count, const nnl_real *values);

/* Turns a perceptron's sums into outputs, in place. `levels` holds each unit's low and high output,
 * which it gives from a sum of 0 on. Without levels, the largest sum becomes 1 and the rest 0. */
void nnl_decide(size_t count, const nnl_real *levels, nnl_real *values);

typedef struct {
    size_t unit;
    nnl_real squared_distance;
} nnl_winner;

/* The first of the prototypes nearest to `x`. They are `count` rows of `size` values. */
nnl_winner nnl_nearest_prototype(size_t count, size_t size, const nnl_real *prototypes,
                                 const nnl_real *x);

#endif
