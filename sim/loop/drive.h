/* What acts on the plant, and when: the applied inputs after dead zone and delay, disturbances,
 * events, and the edges of the plant's own equations. */
#ifndef NNL_SIM_LOOP_DRIVE_H
#define NNL_SIM_LOOP_DRIVE_H

#include "sim/loop/block.h"
#include "sim/loop/delay_line.h"
#include "sim/signals/player.h"

typedef struct {
    double next_edge[NNL_LANES];  /* of all these, for each lane */
    double next_upset[NNL_LANES]; /* of all but the delayed inputs */
    size_t next_event[NNL_LANES];
    nnl_block *block;
    nnl_plant_lanes lanes;
    double *dead_zones;
    double *held;  /* for each input and then each parameter, without its disturbance */
    double *gains; /* the plant gets  gain held + shift + added */
    double *shifts, *added;
    nnl_delay_line
        *delayed; /* for each input and lane, with no ring where it is not delayed; or nullptr */
    nnl_player *upsets; /* for each lane, each disturbed input or parameter */
    size_t *disturbed;
    size_t n_disturbed;
    bool has_curves, curves_params;
} nnl_drive;

nnl_drive *nnl_drive_new(nnl_block *block);

/* For a solver. */
nnl_dynamics nnl_drive_dynamics(nnl_drive *self);

/* Applies all that is due in each lane at its time `now`, and finds the next edges. */
void nnl_drive_catch_up(nnl_drive *self, const double *now);

/* Sends this sample's applied inputs on their way. */
void nnl_drive_send(nnl_drive *self);

#endif
