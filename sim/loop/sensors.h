/* From true signals to measurements: delay, then noise, then rounding. */
#ifndef NNL_SIM_LOOP_SENSORS_H
#define NNL_SIM_LOOP_SENSORS_H

#include "sim/loop/block.h"

typedef struct {
    nnl_block *block;
    struct nnl_channel *channels; /* one for each signal and lane that the sensor changes */
    size_t n_channels;
    bool has_delay;
    double next_capture[NNL_LANES];
} nnl_sensors;

/* Also sets block->measured. */
nnl_sensors *nnl_sensors_new(nnl_block *block);

/* Whether a sensor changes what it measures of this signal. */
bool nnl_sensor_is_imperfect(const nnl_scenario *scenario, size_t signal);

/* With delays, call this whenever a lane reaches its `next_capture`, and at t = 0. */
void nnl_sensors_capture(nnl_sensors *self, const double *now);

void nnl_sensors_read(const nnl_sensors *self);

#endif
