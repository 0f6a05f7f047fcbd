/* The nominal plant, as a controller's design may use it: without events, disturbances, actuator,
 * sensor or dead time. */
#ifndef NNL_CORE_SYSTEM_NOMINAL_H
#define NNL_CORE_SYSTEM_NOMINAL_H

#include "core/system/layout.h"
#include "core/system/linear.h"

typedef struct {
    double *signals; /* the states first */
    double *inputs;
} nnl_point;

typedef struct {
    const nnl_layout *layout;
    nnl_point operating_point;
    bool at_rest; /* whether that point is an equilibrium: the default of zero need not be */

    void *self;
    /* Starts a simulation at t = 0. */
    void (*reset)(void *self, const double *states);
    /* Holds the inputs for one sample and gives the signals after it. False if it diverged. */
    bool (*step)(void *self, const double *inputs, double *signals);
    /* At t = 0: each state's rate or next value, then the computed signals. */
    void (*evaluate)(void *self, const double *states, const double *inputs, double *results);
    /* A row for each of those results, with a column for each state and then each input. */
    void (*jacobian)(void *self, const double *states, const double *inputs, double *matrix);
} nnl_nominal;

nnl_point nnl_point_copy(const nnl_layout *layout, nnl_point point, nnl_arena *arena);

/* Fills in the point's computed signals from its states and inputs. */
void nnl_nominal_complete(const nnl_nominal *plant, nnl_point point, nnl_arena *arena);

/* From inputs to outputs, about a point. */
nnl_linear nnl_nominal_linearise(const nnl_nominal *plant, nnl_point point, nnl_arena *arena);

#endif
