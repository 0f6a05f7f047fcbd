/* How fast a loop around a plant can sensibly be, by optimal control of its changes:
 *
 *     minimise the sum of  |e / span|^2 + weight |(u - u_last) / reach|^2
 *
 * On z = (x - x_last, e) that is a plain linear-quadratic problem, and its law integrates. */
#ifndef NNL_CONTROLLERS_MODEL_PACE_H
#define NNL_CONTROLLERS_MODEL_PACE_H

#include "controllers/controller.h"

typedef struct {
    size_t n_outputs;      /* the first rows of C */
    const double *spans;   /* for each output */
    const double *reaches; /* for each input */
    double weight;
    double time;   /* the sum of |e| over a unit step: the mean lag, in samples */
    double *peaks; /* how far each state and then each input strays after a step of one span */
} nnl_pace;

/* K in  u - u_last = -K z,  for a sampled system. NaNs if no gain stabilises it. */
nnl_matrix nnl_pace_gain(const nnl_pace *self, const nnl_linear *system, nnl_arena *arena);

/* P in z'Pz, the cost of all the samples after this one. */
nnl_matrix nnl_pace_cost(const nnl_pace *self, const nnl_linear *system, nnl_arena *arena);

/* Half of each actuator's range, in `units` as below. Without limits, inputs that move the outputs
 * by about their spans. */
double *nnl_input_reaches(const nnl_rig *rig, const nnl_linear *system, const double *spans,
                          const double *units, nnl_arena *arena);

/* The briskest loop that the rig's actuators and sample time allow. One of the system's inputs is
 * `units` of the plant's, or 1 if that is nullptr. The time is NaN if no loop is stable. */
nnl_pace nnl_pace_find(const nnl_rig *rig, const nnl_linear *system, const double *spans,
                       const double *units, nnl_arena *arena);

#endif
