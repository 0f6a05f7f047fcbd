/* The law's constants, from the survey and a few dimensionless choices. */
#ifndef NNL_CONTROLLERS_NN_STR_BUILD_H
#define NNL_CONTROLLERS_NN_STR_BUILD_H

#include "controllers/nn_str/survey.h"
#include "controllers/step/nn_str.h"

typedef enum {
    NNL_STR_RESPONSE,   /* the loop's time scale, in samples: sets the penalty on moves */
    NNL_STR_OBSERVER,   /* the time in which a load is noticed, over the response */
    NNL_STR_LEVEL_BEND, /* the prior size of the units in the output, beside the linear part */
    NNL_STR_DRIVE_BEND, /* the same for the units in the input */
    NNL_STR_AGILITY,    /* see nnl_identifier */
    NNL_STR_REACH,      /* see nnl_str */
    NNL_STR_DAMPING,    /* the weight of the error's rate, as a time over the response */
    NNL_STR_CHOICES
} nnl_str_choice;

typedef struct {
    double of[NNL_STR_CHOICES];
} nnl_str_tuning;

nnl_str nnl_str_build(const nnl_design *task, const nnl_str_survey *survey,
                      const nnl_str_tuning *tuning, nnl_arena *arena);

#endif
