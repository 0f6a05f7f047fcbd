/* The sampled plant's frequency response, from the loops' inputs to their sensors, with delays. */
#ifndef NNL_CONTROLLERS_PID_TUNING_RESPONSE_H
#define NNL_CONTROLLERS_PID_TUNING_RESPONSE_H

#include "controllers/pid_tuning/brief.h"
#include <complex.h>

typedef struct {
    double angle, width;    /* radians a sample, and the step to the next */
    double complex change;  /* 1 - 1/z */
    double complex *plant;  /* a row for each loop's output */
    double *setpoint_gains; /* of each loop's reference model, or 1 */
} nnl_frequency;

/* Taken just outside the unit circle, which keeps integrators and undamped modes finite. */
typedef struct {
    nnl_frequency *at;
    size_t count;      /* 0 if the system is not finite, or a loop's input moves nothing */
    size_t n_unstable; /* poles outside that circle */
    double slowest;    /* the lowest angle at which a loop would be of use */
} nnl_response;

nnl_response nnl_response_of(const nnl_tuning_brief *brief, const nnl_linear *system);

/* The first frequency at or above `angle`, or the last. */
const nnl_frequency *nnl_response_near(const nnl_response *self, double angle);

static inline double nnl_squared_size(double complex z) {
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

#endif
