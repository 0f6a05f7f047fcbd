/* What a design that trains leaves for the report: series of values against its progress. */
#ifndef NNL_CONTROLLERS_LEARNING_CURVE_H
#define NNL_CONTROLLERS_LEARNING_CURVE_H

#include "core/arena.h"

typedef struct {
    double x, y;
} nnl_learning_point;

/* Neighbours with the same axis share a figure. Names are also keys of results.json. */
typedef struct {
    const char *axis;        /* "episodes" */
    const char *name, *unit; /* the unit may be nullptr */
    bool is_logarithmic;
    bool is_scattered; /* drawn as dots */
    nnl_learning_point *points;
    size_t n_points;
} nnl_learning_curve;

/* In the order of x. A y that is not finite leaves a gap. */
static inline void nnl_learning_curve_add(nnl_learning_curve *curve, double x, double y,
                                          nnl_arena *arena) {
    *NNL_PUSH(arena, nnl_learning_point, curve->points, curve->n_points) =
        (nnl_learning_point){x, y};
}

#endif
