/* From logs to records: unbroken stretches of evenly spaced rows. */
#ifndef NNL_SIM_IDENTIFY_RECORDS_H
#define NNL_SIM_IDENTIFY_RECORDS_H

#include "nn/data/dataset.h"
#include "sim/train/columns.h"

typedef struct {
    const nnl_node *inputs, *outputs, *time; /* columns; each may be NULL */
    double sample_time;                      /* NaN if it is not given */
} nnl_record_choice;

typedef struct {
    /* In the data's units. All rows of all the sources, in order; those that lack a value are in no
     * stretch. No row is unscored yet. */
    nnl_samples samples;
    const char *const *input_units, *const *output_units; /* each may be NULL */
    double sample_time;                                   /* NaN if nothing gives it */
    const nnl_source *sources;
    size_t n_sources;
    nnl_selection selection; /* in the first source */
} nnl_records;

/* Each source is an experiment, and gaps and missing values split it further, with a remark. */
nnl_status nnl_records_read(const nnl_source *sources, size_t n_sources, nnl_record_choice choice,
                            nnl_records *records, nnl_findings *findings, nnl_error *err);

/* The same columns in another source, whose sample time must agree. */
nnl_status nnl_records_repeat(const nnl_records *first, const nnl_source *source,
                              nnl_records *records, nnl_findings *findings, nnl_error *err);

#endif
