/* What the frequency response says of a set of PID loops. */
#ifndef NNL_CONTROLLERS_PID_TUNING_MARGINS_H
#define NNL_CONTROLLERS_PID_TUNING_MARGINS_H

#include "controllers/pid_tuning/response.h"

enum { NNL_MOST_TUNED_LOOPS = 12 };

typedef struct {
    size_t n_unstable; /* poles of the closed loop */
    double distance;   /* 1 / the highest peak of any loop's sensitivity, with the others closed */
} nnl_margin;

/* With the plant's gain multiplied by `factor`. */
nnl_margin nnl_margin_of(const nnl_tuning_brief *brief, const nnl_response *response,
                         const nnl_pid_loop *loops, double factor);

/* The brief's cost of a step and a load, roughly: a signal's sum of magnitudes is taken to be the
 * peak of its spectrum, which is exact for one that keeps its sign. */
double nnl_linear_cost(const nnl_tuning_brief *brief, const nnl_response *response,
                       const nnl_pid_loop *loops);

#endif
