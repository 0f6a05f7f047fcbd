/* The scales of a plant's signals and its times, from the limits and from open-loop tests. */
#ifndef NNL_CONTROLLERS_TRIAL_SURVEY_H
#define NNL_CONTROLLERS_TRIAL_SURVEY_H

#include "controllers/controller.h"

typedef struct {
    double *scales; /* for each signal; positive */
    /* In samples, under full input: until the slowest output has responded, and until the fastest
     * signal that is limited or an output has. */
    size_t slowest, fastest;
} nnl_trial_survey;

/* The inputs must be bounded. */
nnl_trial_survey nnl_trial_survey_of(const nnl_design *task);

/* From the operating point to the nearer of the signal's limits. */
double nnl_trial_room(const nnl_design *task, size_t signal);

#endif
