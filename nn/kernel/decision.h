/* Outputs that pick: a perceptron's level or class, and a competitive network's winner. */
#ifndef NNL_NN_KERNEL_DECISION_H
#define NNL_NN_KERNEL_DECISION_H

#include "nn/kernel/mlp.h"

/* The index of the first of the largest values. */
size_t nnl_largest(size_t count, const nnl_real *values);

/* Each unit has a low and a high output after the layer's weights, and gives the second from a sum
 * of 0 on. If it classifies, the largest sum becomes 1 instead, and the rest 0. */
typedef struct {
    nnl_mlp layer;
    bool classifies;
} nnl_perceptron;

void nnl_perceptron_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                            nnl_real *work, nnl_real *y);

typedef struct {
    size_t unit;
    nnl_real squared_distance;
} nnl_winner;

/* The first of the prototypes nearest to `x`. They are `count` rows of `size` values. */
nnl_winner nnl_nearest_prototype(size_t count, size_t size, const nnl_real *prototypes,
                                 const nnl_real *x);

typedef struct {
    size_t count, size;
    size_t grid_columns; /* of a map; otherwise 0 */
    size_t n_classes;    /* if each prototype's class follows them among the weights; or 0 */
} nnl_prototypes;

/* Gives 1 for the winner's class, and 0 for the others. Without classes: the winner, on a map its
 * row and column, each counted from 1, and then its distance. */
void nnl_prototypes_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                            nnl_real *work, nnl_real *y);

#endif
