/* `predict` for a dynamic model: its free run over a log. */
#ifndef NNL_SIM_IDENTIFY_PREDICT_H
#define NNL_SIM_IDENTIFY_PREDICT_H

#include "nn/dynamic/dynamic.h"
#include "sim/identify/records.h"

typedef struct {
    nnl_record_choice choice;
    double warmup; /* NaN: the model's if the data has the outputs, and otherwise none */
} nnl_predict_settings;

/* y[output][row], in the data's units. Warm-up rows get one-step predictions, and a row that lacks
 * an input gets NaN. */
nnl_status nnl_predict_free_run(const nnl_dynamic *model, const nnl_source *source,
                                nnl_predict_settings settings, double *const **y,
                                nnl_findings *findings, nnl_error *err);

#endif
