/* Figures of many runs over time: for each controller, the median and a band from 5% to 95%. */
#ifndef NNL_SIM_REPORT_ENVELOPE_H
#define NNL_SIM_REPORT_ENVELOPE_H

#include "sim/study.h"

typedef struct {
    const char *name;
    const float *glimpses; /* end to end; see sim/loop/glimpse.h */
    size_t count;
} nnl_envelope;

/* `runs` says which these are, as in "64 of the runs". */
nnl_status nnl_draw_envelopes(nnl_study *study, const nnl_envelope *envelopes, size_t count,
                              const char *runs, nnl_error *err);

#endif
