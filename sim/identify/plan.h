/* An identification study's settings. */
#ifndef NNL_SIM_IDENTIFY_PLAN_H
#define NNL_SIM_IDENTIFY_PLAN_H

#include "nn/dynamic/identify.h"

typedef struct {
    nnl_identify_settings settings; /* first, so that nnl_identify_params fills it */
    const char *title;
    const nnl_node *extends, *data, *require, *plots;
    const nnl_node *inputs, *outputs, *time, *test;
    double sample_time, time_limit; /* NaN if they are not given */
    const nnl_node *network, *hidden, *trainer, *epochs;
} nnl_identify_keys;

/* With nnl_identify_params, these are a study's keys. All but the first table's are options too. */
extern const nnl_param nnl_identify_study_params[], nnl_identify_record_params[],
    nnl_identify_short_params[];

typedef struct {
    nnl_identify_keys keys; /* with the shorthands written into settings.model */
    const nnl_type_info *type;
} nnl_identify_plan;

nnl_status nnl_identify_plan_read(const nnl_node *root, nnl_identify_plan *plan, nnl_arena *arena,
                                  nnl_error *err);

/* Whether it has something that a training study cannot have. */
bool nnl_is_identify_study(const nnl_node *root);

#endif
