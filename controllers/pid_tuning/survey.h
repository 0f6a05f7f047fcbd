/* The plant as the tuner first sees it: its responses over the reference's range, and its scales.
 */
#ifndef NNL_CONTROLLERS_PID_TUNING_SURVEY_H
#define NNL_CONTROLLERS_PID_TUNING_SURVEY_H

#include "controllers/pid_tuning/response.h"

enum { NNL_MOST_RESPONSES = 4 };

typedef struct {
    nnl_response responses[NNL_MOST_RESPONSES]; /* the most central first */
    size_t count;
} nnl_tuning_models;

/* Fills in the brief's scales, unless there is no model because the inputs move nothing. */
nnl_tuning_models nnl_tuning_survey(const nnl_tuning_brief *brief);

/* Adds a system's response, unless it is of no use or much like one that is there. */
bool nnl_tuning_add_model(const nnl_tuning_brief *brief, const nnl_linear *system,
                          nnl_tuning_models *models);

#endif
