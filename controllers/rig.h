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
    const nnl_reference_model *model; /* or nullptr */
} nnl_reference_info;

/* What one design leaves for the next of the same scenario. */
typedef struct nnl_shelf {
    nnl_arena *arena;
    struct nnl_shelved *first;
    const struct nnl_shelf *earlier; /* of an equal rig, and only to be read; or nullptr */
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
    const nnl_node *controllers;          /* the scenario's, by name; may be nullptr */
    nnl_shelf *shelf;                     /* may be nullptr */
} nnl_rig;

/* In samples: from any input to any output's sensor. */
double nnl_longest_dead_time(const nnl_rig *rig);

/* Samples until the slowest reference model stays within 1% of a step. */
double nnl_model_settling(const nnl_rig *rig);

/* The range that the scenario moves an output over. It has a width even if the reference holds. */
nnl_range nnl_working_range(const nnl_rig *rig, size_t output);

/* Each output's width of that. */
double *nnl_working_spans(const nnl_rig *rig, nnl_arena *arena);

#endif
