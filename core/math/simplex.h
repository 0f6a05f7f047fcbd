/* GSL's Nelder-Mead simplex. The cost function keeps the best point that it meets. */
#ifndef NNL_CORE_MATH_SIMPLEX_H
#define NNL_CORE_MATH_SIMPLEX_H

#include "core/arena.h"

typedef struct {
    size_t size;
    const double *start, *steps;
    double least_size; /* of the simplex, at which it ends */
    double (*cost)(void *context, const double *point);
    bool (*goes_on)(void *context); /* is asked before each iteration */
    void *context;
} nnl_simplex;

void nnl_simplex_run(nnl_simplex task, nnl_arena *arena);

#endif
