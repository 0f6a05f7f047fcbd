/* From logs to records: unbroken stretches of evenly spaced rows. */
#ifndef NNL_SIM_IDENTIFY_RECORDS_H
#define NNL_SIM_IDENTIFY_RECORDS_H

#include "nn/data/dataset.h"
#include "sim/train/columns.h"

/* The share by which sample times may differ. */
#define NNL_SAMPLE_TIME_SLACK 0.01

typedef struct {
    const nnl_node *inputs, *outputs, *time; /* columns; each may be nullptr, and time "none" */
    double sample_time;                      /* NaN if it is not given */
} nnl_record_choice;

typedef struct {
    /* In the data's units. All rows of all the sources, in order; those that lack a value are in no
     * stretch. A stretch may be as short as one row. No row is unscored yet. */
    nnl_samples samples;
    const char *const *input_units, *const *output_units; /* each may be nullptr */
    double sample_time;                                   /* in seconds; NaN if nothing gives it */
    /* For figures: each row's seconds from the start of its source, or rows without a sample time.
     * Within a source they always rise, and a stretch is evenly spaced. */
    const double *times;
    const nnl_source *sources;
    size_t n_sources;
    nnl_selection selection; /* in the first source */
    const nnl_node *time;    /* as it was chosen */
} nnl_records;

/* Each source is an experiment, and gaps and missing values split it further, with a remark. */
nnl_status nnl_records_read(const nnl_source *sources, size_t n_sources, nnl_record_choice choice,
                            nnl_records *records, nnl_findings *findings, nnl_error *err);

/* The same columns in another source, whose sample time must agree. They may be constant. */
nnl_status nnl_records_repeat(const nnl_records *first, const nnl_source *source,
                              nnl_records *records, nnl_findings *findings, nnl_error *err);

/* Rows to run a model on, whose `sample_time` (or NaN) must agree. Only the inputs and the time
 * split them: an output is NaN where it is empty, and throughout if its column is NNL_NONE. */
nnl_status nnl_records_to_run(const nnl_source *source, const nnl_selection *selection,
                              const nnl_node *time, double sample_time, nnl_records *records,
                              nnl_findings *findings, nnl_error *err);

/* The file and line of a row. */
nnl_where nnl_records_where(const nnl_records *records, size_t row);

#endif
