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

/* For a plant that has an `origin`. A guess at its rest, from the values that are `fixed` (as for
 * nnl_equilibrium_find(), or nullptr) and the middle of its data; its default operating point; and
 * the states that go with the outputs in `states`. */
void nnl_identified_guess(const nnl_plant *plant, const double *fixed, nnl_point point,
                          nnl_arena *arena);
void nnl_identified_centre(nnl_scenario *self, nnl_arena *arena);
void nnl_identified_start(const nnl_scenario *scenario, double *states, nnl_arena *arena);

/* Their keys, for `describe`. */
extern const nnl_param nnl_actuator_params[], nnl_sensor_params[], nnl_reference_model_params[],
    nnl_event_params[];

#endif
