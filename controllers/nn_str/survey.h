/* What nn_str takes from the nominal plant and the scenario: orders, scales and a first model. */
#ifndef NNL_CONTROLLERS_NN_STR_SURVEY_H
#define NNL_CONTROLLERS_NN_STR_SURVEY_H

#include "controllers/controller.h"
#include "controllers/nn_str/arx.h"

enum { NNL_STR_MOST_NA = 8, NNL_STR_MOST_NB = 40, NNL_STR_MOST_NK = 1000 };

typedef struct {
    nnl_point point;        /* where the plant is linearised */
    nnl_arx model;          /* about that point, in the plant's units */
    double *centre, *scale; /* of each output's range; the scale is half its width */
    double plant_time;      /* of the slowest response, in samples; at least 1 */
    double model_time;      /* of the slowest reference model, likewise, or 0 */
} nnl_str_survey;

/* Orders of 0 are found. Refuses a plant that does not suit the law. */
nnl_status nnl_str_survey_plant(const nnl_design *task, nnl_arx_orders given,
                                nnl_str_survey *survey, nnl_error *err);

#endif
