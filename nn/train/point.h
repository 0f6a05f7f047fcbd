/* Weights with their own loss and gradient, so that a trainer never works either out twice. */
#ifndef NNL_NN_TRAIN_POINT_H
#define NNL_NN_TRAIN_POINT_H

#include "core/arena.h"
#include "nn/train/objective.h"

typedef struct {
    double *weights, *gradient;
    double loss;
} nnl_point;

/* With a copy of `weights`, and not yet evaluated. */
static inline nnl_point nnl_point_new(size_t size, const double *weights, nnl_arena *arena) {
    return (nnl_point){NNL_COPY(arena, double, weights, size), NNL_NEW(arena, double, size), 0};
}

static inline void nnl_point_evaluate(nnl_point *point, const nnl_objective *objective) {
    point->loss = objective->gradient(objective->self, point->weights, point->gradient);
}

static inline void nnl_point_swap(nnl_point *a, nnl_point *b) {
    const nnl_point held = *a;
    *a = *b;
    *b = held;
}

#endif
