/* The readers of a scenario's sections, in the order in which they run. */
#ifndef NNL_SIM_SCENARIO_SECTIONS_H
#define NNL_SIM_SCENARIO_SECTIONS_H

#include "sim/scenario/scenario.h"

nnl_status nnl_read_actuators(nnl_scenario *self, nnl_arena *arena, nnl_error *err);
nnl_status nnl_read_start(nnl_scenario *self, nnl_arena *arena, nnl_error *err);
nnl_status nnl_read_sensors(nnl_scenario *self, nnl_arena *arena, nnl_error *err);
nnl_status nnl_read_references(nnl_scenario *self, nnl_arena *arena, nnl_error *err);
nnl_status nnl_read_disturbances(nnl_scenario *self, nnl_arena *arena, nnl_error *err);
nnl_status nnl_read_events(nnl_scenario *self, nnl_arena *arena, nnl_error *err);

/* Their keys, for `describe`. */
extern const nnl_param nnl_actuator_params[], nnl_sensor_params[], nnl_reference_model_params[],
    nnl_event_params[];

#endif
