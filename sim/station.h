/* One of a scenario's controllers, set up to run outside the simulator. */
#ifndef NNL_SIM_STATION_H
#define NNL_SIM_STATION_H

#include "controllers/step/station.h"
#include "sim/scenario/scenario.h"

nnl_station nnl_station_of(const nnl_scenario *scenario, const nnl_controller *controller,
                           nnl_arena *arena);

/* The reals that follow an nnl_station_state. */
static inline size_t nnl_station_memory(const nnl_station *self, const nnl_controller *controller) {
    return self->at.law + (controller->memory_size + sizeof(double) - 1) / sizeof(double);
}

#endif
