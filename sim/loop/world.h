/* The plant between samples: it is integrated from edge to edge, each lane at its own pace. */
#ifndef NNL_SIM_LOOP_WORLD_H
#define NNL_SIM_LOOP_WORLD_H

#include "sim/loop/drive.h"
#include "sim/loop/sensors.h"

typedef struct {
    double now[NNL_LANES], until[NNL_LANES], span[NNL_LANES];
    double flags[NNL_LANES];
    nnl_block *block;
    nnl_drive *drive;
    nnl_sensors *sensors;
    nnl_solver *solver;
    bool observes; /* something uses a computed signal */
} nnl_world;

/* At t = 0, with all that happens then applied and block->values up to date. */
nnl_world *nnl_world_new(nnl_block *block, nnl_sensors *sensors);

/* Sends the applied inputs, and brings every running lane to the next sample. */
void nnl_world_advance(nnl_world *self);

#endif
