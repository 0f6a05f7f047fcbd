/* What a search found, as results.json, tables and figures. */
#ifndef NNL_SIM_TUNE_REPORT_H
#define NNL_SIM_TUNE_REPORT_H

#include "sim/study.h"
#include "sim/tune/search.h"

enum { NNL_GIVEN, NNL_TUNED, NNL_VERSIONS };

typedef struct {
    size_t contender;
    nnl_tune_finding finding;
    nnl_marks fresh[NNL_VERSIONS];
    float *glimpses[NNL_VERSIONS]; /* of the fresh runs */
} nnl_tune_result;

nnl_status nnl_tune_report(nnl_study *study, const nnl_tune_brief *brief,
                           const nnl_tune_result *results, size_t count, nnl_error *err);

#endif
