/* What a finished sweep's records come to. */
#ifndef NNL_SIM_SWEEP_TALLY_H
#define NNL_SIM_SWEEP_TALLY_H

#include "core/math/statistics.h"
#include "sim/sweep/ledger.h"

enum { NNL_MEAN, NNL_MEDIAN, NNL_P5, NNL_P95, NNL_MAX, NNL_STATISTICS };

extern const char *const nnl_statistic_names[]; /* ends with nullptr */

typedef struct {
    double values[NNL_STATISTICS];
    size_t count; /* of the runs that have the metric */
} nnl_statistics;

/* Of the values that are not NaN. It reorders them. */
nnl_statistics nnl_statistics_of(double *values, size_t count);

enum { NNL_WORST_RUNS = 5 };

/* One controller's. */
typedef struct {
    size_t failed;
    nnl_estimate failure_rate;
    nnl_statistics *statistics; /* for each metric */
    nnl_statistics training;    /* over the designs */
    double *scores;             /* the plan's metric in each run; NaN if it failed or lacks one */
    nnl_statistics score;
    size_t worst[NNL_WORST_RUNS]; /* the earliest failures, and then the highest scores */
    size_t n_worst;
} nnl_tally;

/* Two controllers, run by run. A run without a score loses to one with a score. */
typedef struct {
    size_t first, second;
    size_t wins, losses; /* of the first */
    double p_value;
    nnl_estimate ratio, difference; /* the median and the mean, where both have a score */
} nnl_pair;

typedef struct {
    const nnl_plan *plan;
    const nnl_ledger *ledger;
    nnl_tally *tallies; /* for each controller */
    nnl_pair *pairs;
    size_t n_pairs;
} nnl_tallies;

/* With room for everything, and nothing counted. */
nnl_tallies nnl_tallies_new(const nnl_plan *plan, nnl_arena *arena);

nnl_status nnl_tallies_count(nnl_tallies *self, const nnl_ledger *ledger, size_t threads,
                             nnl_arena *arena, nnl_error *err);

#endif
