/* The poses of a plant through a run, at even times, for an animation. */
#ifndef NNL_SIM_RUN_FILM_H
#define NNL_SIM_RUN_FILM_H

#include "sim/loop/loop.h"

typedef struct {
    const nnl_run *run;
    nnl_pose *poses, *aims; /* nullptr for a plant without a pose; the second with the outputs at
                               their targets */
    size_t count, most;     /* frames; the second for a run that ends well */
    size_t stride, rows;
    double *x;
} nnl_film;

nnl_film nnl_film_new(const nnl_run *run, nnl_arena *arena);

void nnl_film_add(nnl_film *self, const nnl_row_values *row);

#endif
