/* All that a design may know about the loop that it will close. */
#ifndef NNL_CONTROLLERS_RIG_H
#define NNL_CONTROLLERS_RIG_H

#include "core/system/nominal.h"

typedef struct {
    double min, max, rate; /* infinite where there is no limit; the rate is per unit of time */
    double dead_zone;      /* half its width */
    double delay;          /* the plant's own dead time included */
} nnl_actuator;

typedef struct {
    bool measured;
    double noise; /* its standard deviation */
    double resolution, delay;
} nnl_sensor;

/* Of its noise and rounding together. */
static inline double nnl_sensor_deviation(const nnl_sensor *self) {
    return hypot(self->noise, self->resolution / sqrt(12));
}

typedef struct {
    nnl_transfer transfer; /* stable, and with a steady gain that is not 0 */
    nnl_filter filter;     /* the same at the sample time */
} nnl_reference_model;

typedef struct {
    bool is_given; /* otherwise it stays at the operating point */
    nnl_range range;
    const nnl_reference_model *model; /* or NULL */
} nnl_reference_info;

/* What one design leaves for the next of the same scenario. */
typedef struct {
    nnl_arena *arena;
    struct nnl_shelved *first;
} nnl_shelf;

typedef struct {
    const nnl_nominal *plant;
    double sample_time, duration;
    size_t seed;                          /* the scenario's */
    const double *initial;                /* for each signal, at t = 0 */
    const nnl_actuator *actuators;        /* for each input */
    const nnl_sensor *sensors;            /* for each signal */
    const nnl_range *limits;              /* for each signal and then each input; often infinite */
    const nnl_reference_info *references; /* for each output */
    const nnl_node *controllers;          /* the scenario's, by name; may be NULL */
    nnl_shelf *shelf; /* may be NULL */
} nnl_rig;

#endif
