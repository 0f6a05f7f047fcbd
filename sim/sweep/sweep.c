#include "sim/sweep/sweep.h"

#include "core/parallel.h"
#include "core/text.h"
#include "sim/report/json.h"
#include "sim/sweep/batch.h"
#include "sim/sweep/tally.h"
#include <string.h>

static constexpr double MOST_METRICS = 1e9; /* over all runs and controllers: 8 GB */

typedef struct {
    const nnl_plan *plan;
    size_t threads;
    nnl_tally *tallies;
    nnl_batch batch;
} sweep;

nnl_status nnl_sweep_check(const nnl_scenario *scenario, nnl_plan *plan, nnl_arena *arena,
                           nnl_error *err) {
    NNL_TRY(nnl_plan_read(scenario, plan, arena, err));
    if ((double)(plan->n_runs * scenario->n_contenders * nnl_metrics_count(scenario)) >
        MOST_METRICS) {
        return NNL_FAIL(err, scenario->keys.sweep->at,
                        "a sweep keeps at most %.0e metrics; use fewer runs or controllers",
                        MOST_METRICS);
    }
    NNL_TRY(nnl_plan_check(plan, arena, err));
    nnl_findings unused = {.arena = arena};
    return nnl_require_judge(plan->require, nnl_tally_facts(plan, nullptr, arena), false, &unused,
                             err);
}

static nnl_status run_block(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const sweep *self = context;
    const nnl_scenario *scenario = self->plan->scenario;
    const size_t n_metrics = nnl_metrics_count(scenario);
    const size_t contender = index % scenario->n_contenders;
    const nnl_tally *tally = &self->tallies[contender];
    (void)err;
    nnl_run *runs = nullptr;
    nnl_outcome outcomes[NNL_LANES];
    const size_t count =
        nnl_batch_runs(&self->batch, index / scenario->n_contenders, contender, &runs, arena);
    nnl_loop_run(runs, count, nullptr, outcomes, arena);
    for (size_t lane = 0; lane < count; lane++) {
        const size_t run = runs[lane].number;
        tally->statuses[run] = (unsigned char)outcomes[lane].status;
        if (tally->training_lengths && run % self->plan->runs_per_design == 0) {
            tally->training_lengths[run / self->plan->runs_per_design] =
                nnl_controller_training_length(runs[lane].controller);
        }
        tally->samples[run] = (uint32_t)outcomes[lane].samples;
        memcpy(tally->metrics + run * n_metrics, outcomes[lane].metrics,
               n_metrics * sizeof(double));
    }
    return NNL_OK;
}

/* The batch that follows the last one. */
static nnl_status run_batch(void *context, nnl_arena *arena, nnl_error *err) {
    sweep *self = context;
    NNL_TRY(
        nnl_batch_prepare(self->plan, self->batch.end, self->threads, &self->batch, arena, err));
    const size_t count = self->batch.n_blocks * self->plan->scenario->n_contenders;
    return nnl_jobs_run((nnl_jobs){run_block, self, count, self->threads}, nullptr, err);
}

static nnl_status summarise(void *context, size_t contender, nnl_arena *arena, nnl_error *err) {
    const sweep *self = context;
    (void)err;
    nnl_tally_summarise(&self->tallies[contender], self->plan,
                        NNL_NEW(arena, double, self->plan->n_runs));
    return NNL_OK;
}

static nnl_status run_all(sweep *self, nnl_arena *arena, nnl_error *err) {
    const nnl_plan *plan = self->plan;
    const size_t n_contenders = plan->scenario->n_contenders;
    const size_t n_metrics = nnl_metrics_count(plan->scenario);
    self->tallies = NNL_NEW(arena, nnl_tally, n_contenders);
    for (size_t i = 0; i < n_contenders; i++) {
        self->tallies[i] = (nnl_tally){
            .statuses = NNL_NEW(arena, unsigned char, plan->n_runs),
            .samples = NNL_NEW(arena, uint32_t, plan->n_runs),
            .metrics = NNL_NEW(arena, double, plan->n_runs *n_metrics),
            .statistics = NNL_NEW(arena, nnl_statistics, n_metrics),
        };
        if (plan->scenario->contenders[i].design.n_curves > 0) {
            self->tallies[i].training_lengths =
                NNL_NEW(arena, double, plan->n_runs / plan->runs_per_design);
        }
    }
    while (self->batch.end < plan->n_runs) {
        NNL_TRY(nnl_arena_run_briefly(arena, run_batch, self, err));
    }
    return nnl_jobs_run((nnl_jobs){summarise, self, n_contenders, self->threads}, nullptr, err);
}

nnl_status nnl_sweep_study(nnl_study *study, const nnl_plan *plan, nnl_error *err) {
    nnl_arena *arena = study->arena;
    sweep self = {.plan = plan, .threads = study->options->threads};
    FILE *table = nullptr;
    NNL_TRY(nnl_study_begin(study, err));
    NNL_TRY(nnl_folder_create(study->folder, "runs.csv", &table, err));
    NNL_TRY(run_all(&self, arena, err));
    nnl_tally_write_runs(plan, self.tallies, table, arena);

    bool any_finished = false;
    for (size_t i = 0; i < plan->scenario->n_contenders; i++) {
        any_finished |= self.tallies[i].failed < plan->n_runs;
    }
    NNL_TRY(nnl_require_judge(plan->require, nnl_tally_facts(plan, self.tallies, arena),
                              any_finished, study->findings, err));
    json_t *results = nnl_json_results("sweep", plan->scenario->keys.seed, study->findings);
    nnl_tally_add_json(plan, self.tallies, results);
    nnl_json_finish(results, study->findings);
    nnl_tally_tabulate(study, plan, self.tallies);
    if (!study->options->no_plots) {
        NNL_TRY(nnl_tally_illustrate(study, plan, self.tallies, err));
    }
    return nnl_study_publish(study, err);
}

nnl_status nnl_sweep_trials(const nnl_plan *plan, size_t run, size_t threads, nnl_trial **trials,
                            nnl_arena *arena, nnl_error *err) {
    if (run >= plan->n_runs) {
        return NNL_FAIL(err, NNL_IN_FILE("--replay"), "the sweep's runs count from 0 to %zu",
                        plan->n_runs - 1);
    }
    nnl_batch batch;
    NNL_TRY(nnl_batch_prepare(plan, run, threads, &batch, arena, err));
    size_t block = 0;
    while (batch.block_starts[block + 1] <= run) {
        block++;
    }
    *trials = NNL_NEW(arena, nnl_trial, plan->scenario->n_contenders);
    for (size_t i = 0; i < plan->scenario->n_contenders; i++) {
        nnl_run *runs = nullptr;
        const size_t count = nnl_batch_runs(&batch, block, i, &runs, arena);
        (*trials)[i] =
            (nnl_trial){.block = runs, .count = count, .lane = run - batch.block_starts[block]};
    }
    return NNL_OK;
}
