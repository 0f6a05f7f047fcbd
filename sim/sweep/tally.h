/* What is kept of a sweep's runs, and the statistics and tables made from it. */
#ifndef NNL_SIM_SWEEP_TALLY_H
#define NNL_SIM_SWEEP_TALLY_H

#include "sim/loop/loop.h"
#include "sim/require.h"
#include "sim/study.h"
#include "sim/sweep/plan.h"
#include <jansson.h>

enum { NNL_MEAN, NNL_MEDIAN, NNL_P5, NNL_P95, NNL_MAX, NNL_STATISTICS };

typedef struct {
    double values[NNL_STATISTICS];
    size_t count; /* of the runs that have the metric */
} nnl_statistics;

/* One controller's. */
typedef struct {
    unsigned char *statuses; /* for each run */
    uint32_t *samples;
    double *metrics; /* [run * n_metrics + metric] */
    size_t failed;
    nnl_statistics *statistics; /* for each metric */
    double *training_lengths;   /* for each design; nullptr if the controller does not train */
    nnl_statistics training;
} nnl_tally;

/* The metric of the runs that have it, in rising order; returns how many. */
size_t nnl_tally_sorted(const nnl_tally *tally, const nnl_plan *plan, size_t metric,
                        double *sorted);

void nnl_tally_summarise(nnl_tally *tally, const nnl_plan *plan, double *scratch);

/* Each of these takes a tally for each controller. Without tallies, only the facts' names are
 * right. */
nnl_facts nnl_tally_facts(const nnl_plan *plan, const nnl_tally *tallies, nnl_arena *arena);
void nnl_tally_add_json(const nnl_plan *plan, const nnl_tally *tallies, json_t *results);
void nnl_tally_write_runs(const nnl_plan *plan, const nnl_tally *tallies, FILE *file,
                          nnl_arena *arena);
void nnl_tally_tabulate(const nnl_study *study, const nnl_plan *plan, const nnl_tally *tallies);
nnl_status nnl_tally_illustrate(nnl_study *study, const nnl_plan *plan, const nnl_tally *tallies,
                                nnl_error *err);

#endif
