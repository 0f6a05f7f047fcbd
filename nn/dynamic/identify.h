/* From records to a dynamic model. */
#ifndef NNL_NN_DYNAMIC_IDENTIFY_H
#define NNL_NN_DYNAMIC_IDENTIFY_H

#include "nn/dynamic/identification.h"

typedef struct {
    const nnl_node *model; /* default: neural */
    int effort;
    double warmup, validation; /* NaN for the defaults */
    size_t seed;

    double sample_time;           /* or NaN */
    const nnl_registry *registry; /* nullptr for nnl_dynamic_registry */
    nnl_where at;                 /* of the data */
    size_t threads;               /* 0: one for each core */
    nnl_progress progress;
} nnl_identify_settings;

/* The keys above the gap. */
extern const nnl_param nnl_identify_params[];

nnl_identify_settings nnl_identify_defaults(nnl_arena *arena);

/* The one given, or else the default for these records. */
size_t nnl_identify_warmup(const nnl_identify_settings *settings, const nnl_dataset *data);

/* The samples' stretches are the records, in the data's units. They are left as they are. */
nnl_status nnl_identify(const nnl_identify_settings *settings, const nnl_samples *samples,
                        nnl_identified *result, nnl_arena *arena, nnl_error *err);

/* A scaled copy, without the records that `warmup` rows would use up. */
nnl_dataset nnl_dynamic_records(const nnl_dynamic *model, const nnl_dataset *data, size_t warmup,
                                nnl_arena *arena);

#endif
