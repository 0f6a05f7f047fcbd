#include "sim/sweep/tally.h"

#include "core/parallel.h"
#include "sim/loop/metrics.h"
#include <gsl/gsl_statistics_double.h>

enum { MOST_ALL_PAIRED = 8 }; /* among more controllers, each meets only the first */

const char *const nnl_statistic_names[] = {"mean", "median", "p5", "p95", "max", nullptr};

nnl_statistics nnl_statistics_of(double *values, size_t count) {
    nnl_statistics made = {{NAN, NAN, NAN, NAN, NAN}, 0};
    for (size_t i = 0; i < count; i++) {
        values[made.count] = values[i];
        made.count += isnan(values[i]) ? 0 : 1;
    }
    if (made.count > 0) {
        made.values[NNL_MEAN] = gsl_stats_mean(values, 1, made.count);
        made.values[NNL_MAX] = gsl_stats_max(values, 1, made.count);
        made.values[NNL_MEDIAN] = nnl_quantile(values, made.count, 0.5);
        made.values[NNL_P5] = nnl_quantile(values, made.count, 0.05);
        made.values[NNL_P95] = nnl_quantile(values, made.count, 0.95);
    }
    return made;
}

nnl_tallies nnl_tallies_new(const nnl_plan *plan, nnl_arena *arena) {
    const size_t n = plan->scenario->n_contenders;
    nnl_tallies self = {.plan = plan, .tallies = NNL_NEW(arena, nnl_tally, n)};
    for (size_t i = 0; i < n; i++) {
        self.tallies[i].statistics =
            NNL_NEW(arena, nnl_statistics, nnl_metrics_count(plan->scenario));
        for (size_t j = 0; j < i && (j == 0 || n <= MOST_ALL_PAIRED); j++) {
            *NNL_PUSH(arena, nnl_pair, self.pairs, self.n_pairs) =
                (nnl_pair){.first = i, .second = j};
        }
    }
    return self;
}

static nnl_status count_metric(void *context, size_t index, nnl_arena *arena, nnl_error *) {
    const nnl_tallies *self = context;
    const size_t n_metrics = nnl_metrics_count(self->plan->scenario);
    double *values = NNL_NEW(arena, double, self->plan->n_runs);
    for (size_t run = 0; run < self->plan->n_runs; run++) {
        values[run] =
            nnl_ledger_record(self->ledger, index / n_metrics, run)->metrics[index % n_metrics];
    }
    self->tallies[index / n_metrics].statistics[index % n_metrics] =
        nnl_statistics_of(values, self->plan->n_runs);
    return NNL_OK;
}

static bool is_worse(const nnl_tallies *self, size_t contender, size_t run, size_t other) {
    const double *scores = self->tallies[contender].scores;
    const unsigned samples = nnl_ledger_record(self->ledger, contender, run)->samples;
    return !isnan(scores[other])
               ? !(scores[run] <= scores[other])
               : isnan(scores[run]) &&
                     samples < nnl_ledger_record(self->ledger, contender, other)->samples;
}

static void rank_among_worst(const nnl_tallies *self, size_t contender, size_t run) {
    nnl_tally *tally = &self->tallies[contender];
    size_t place = tally->n_worst;
    tally->n_worst += tally->n_worst < NNL_WORST_RUNS;
    for (; place > 0 && is_worse(self, contender, run, tally->worst[place - 1]); place--) {
        if (place < NNL_WORST_RUNS) {
            tally->worst[place] = tally->worst[place - 1];
        }
    }
    if (place < NNL_WORST_RUNS) {
        tally->worst[place] = run;
    }
}

static nnl_status count_runs(void *context, size_t contender, nnl_arena *arena, nnl_error *) {
    const nnl_tallies *self = context;
    const nnl_plan *plan = self->plan;
    nnl_tally *tally = &self->tallies[contender];
    double *registers = nnl_formula_registers(&plan->metric, arena);
    double *values = NNL_NEW(arena, double, plan->n_runs);
    for (size_t run = 0; run < plan->n_runs; run++) {
        const nnl_record *record = nnl_ledger_record(self->ledger, contender, run);
        const double score = nnl_formula_value(&plan->metric, record->metrics, registers);
        tally->failed += record->status != NNL_RUN_OK;
        values[run] = tally->scores[run] =
            record->status == NNL_RUN_OK && isfinite(score) ? score : NAN;
        rank_among_worst(self, contender, run);
    }
    tally->failure_rate = nnl_estimate_share(tally->failed, plan->n_runs);
    tally->score = nnl_statistics_of(values, plan->n_runs);
    const size_t n_designs = plan->n_runs / plan->runs_per_design;
    for (size_t i = 0; i < n_designs; i++) {
        values[i] =
            nnl_ledger_record(self->ledger, contender, i * plan->runs_per_design)->training_length;
    }
    tally->training = nnl_statistics_of(values, n_designs);
    return NNL_OK;
}

static nnl_status count_pair(void *context, size_t index, nnl_arena *arena, nnl_error *) {
    const nnl_tallies *self = context;
    nnl_pair *pair = &self->pairs[index];
    const double *a = self->tallies[pair->first].scores;
    const double *b = self->tallies[pair->second].scores;
    double *values = NNL_NEW(arena, double, self->plan->n_runs);
    size_t count = 0;
    for (size_t run = 0; run < self->plan->n_runs; run++) {
        pair->wins += !isnan(a[run]) && !(a[run] >= b[run]);
        pair->losses += !isnan(b[run]) && !(b[run] >= a[run]);
        values[count] = a[run] - b[run];
        count += isnan(values[count]) ? 0 : 1;
    }
    pair->p_value = nnl_sign_test(pair->wins, pair->losses);
    pair->difference = nnl_estimate_mean(values, count);
    count = 0;
    for (size_t run = 0; run < self->plan->n_runs; run++) {
        values[count] = a[run] / b[run];
        count += a[run] >= 0 && b[run] > 0;
    }
    pair->ratio = nnl_estimate_median(values, count);
    return NNL_OK;
}

nnl_status nnl_tallies_count(nnl_tallies *self, const nnl_ledger *ledger, size_t threads,
                             nnl_arena *arena, nnl_error *err) {
    const nnl_scenario *scenario = self->plan->scenario;
    self->ledger = ledger;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        self->tallies[i].scores = NNL_NEW(arena, double, self->plan->n_runs);
    }
    NNL_TRY(nnl_jobs_run((nnl_jobs){count_metric, self,
                                    scenario->n_contenders * nnl_metrics_count(scenario), threads},
                         nullptr, err));
    NNL_TRY(
        nnl_jobs_run((nnl_jobs){count_runs, self, scenario->n_contenders, threads}, nullptr, err));
    return nnl_jobs_run((nnl_jobs){count_pair, self, self->n_pairs, threads}, nullptr, err);
}
