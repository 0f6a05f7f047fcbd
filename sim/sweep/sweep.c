#include "sim/sweep/sweep.h"

#include "core/text.h"
#include "sim/report/envelope.h"
#include "sim/report/json.h"
#include "sim/scenario/files.h"
#include "sim/sweep/report.h"
#include "sim/sweep/runner.h"

static constexpr double MOST_METRICS = 1e9; /* over all runs and controllers: 8 GB */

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
    const nnl_tallies uncounted = nnl_tallies_new(plan, arena);
    return nnl_require_judge(plan->require, nnl_sweep_facts(&uncounted, arena), false, &unused,
                             err);
}

typedef struct {
    nnl_study *study;
    nnl_ledger ledger;
    nnl_journal journal;
    FILE *table;
} sweep;

static nnl_status begin(sweep *self, uint64_t fingerprint, nnl_error *err) {
    nnl_study *study = self->study;
    NNL_TRY(nnl_study_begin(study, err));
    NNL_TRY(nnl_folder_create(study->folder, "runs.csv", &self->table, err));
    return nnl_journal_open(&self->journal, study->options->folder, fingerprint, &self->ledger,
                            study->arena, err);
}

static nnl_status illustrate(const sweep *self, const nnl_tallies *all, nnl_error *err) {
    nnl_study *study = self->study;
    const nnl_ledger *ledger = &self->ledger;
    const size_t count = study->scenario->n_contenders;
    nnl_envelope *envelopes = NNL_NEW(study->arena, nnl_envelope, count);
    for (size_t i = 0; i < count; i++) {
        envelopes[i] = (nnl_envelope){study->scenario->contenders[i].name,
                                      nnl_ledger_glimpses(ledger, i), ledger->n_glimpses};
    }
    if (nnl_plan_keeps_time(all->plan, study->arena)) {
        NNL_TRY(nnl_draw_envelopes(
            study, envelopes, count,
            ledger->n_glimpses == all->plan->n_runs
                ? "all runs"
                : nnl_format(study->arena, "%zu runs spread over the sweep", ledger->n_glimpses),
            err));
    }
    NNL_TRY(nnl_sweep_draw_distributions(study, all, err));
    return nnl_sweep_draw_maps(study, all, err);
}

static nnl_status report(const sweep *self, nnl_error *err) {
    nnl_study *study = self->study;
    nnl_arena *arena = study->arena;
    const nnl_plan *plan = self->ledger.plan;
    nnl_tallies all = nnl_tallies_new(plan, arena);
    NNL_TRY(nnl_sweep_write_runs(&self->ledger, study->options->threads, self->table, arena, err));
    NNL_TRY(nnl_tallies_count(&all, &self->ledger, study->options->threads, arena, err));
    bool any_finished = false;
    for (size_t i = 0; i < plan->scenario->n_contenders; i++) {
        any_finished |= all.tallies[i].failed < plan->n_runs;
    }
    NNL_TRY(nnl_require_judge(plan->require, nnl_sweep_facts(&all, arena), any_finished,
                              study->findings, err));
    json_t *results = nnl_json_results("sweep", plan->scenario->keys.seed, study->findings);
    nnl_sweep_add_json(&all, results, arena);
    nnl_json_finish(results, study->findings);
    NNL_TRY(nnl_sweep_tabulate(study, &all, err));
    NNL_TRY(study->options->no_plots ? NNL_OK : illustrate(self, &all, err));
    return nnl_study_publish(study, err);
}

nnl_status nnl_sweep_study(nnl_study *study, const nnl_plan *plan, nnl_error *err) {
    const nnl_study_options *options = study->options;
    const bool leads = nnl_ranks_index(options->ranks) == 0;
    sweep self = {.study = study,
                  .ledger = nnl_ledger_new(plan, !options->no_plots, leads, study->arena)};
    const uint64_t fingerprint = nnl_scenario_fingerprint(plan->scenario->root, study->arena);
    NNL_TRY(nnl_study_check_ranks(study, fingerprint, err));
    NNL_TRY(nnl_ranks_agree(options->ranks, leads ? begin(&self, fingerprint, err) : NNL_OK, err));
    const size_t resumed = self.ledger.runs_done;
    NNL_TRY(nnl_sweep_run(&self.ledger, &self.journal, options, study->arena, err));
    if (leads) {
        NNL_TRY(report(&self, err));
        nnl_journal_remove(&self.journal);
    }
    if (resumed > 0) { /* after the report, which is the same either way */
        nnl_findings_remark(study->findings,
                            nnl_format(study->arena, "Resumed: %zu of %zu runs were already done.",
                                       resumed, self.ledger.runs_done));
    }
    return NNL_OK;
}

/* The scenario's `require` lines were not written for one run of many. */
static nnl_scenario *shown_as(const nnl_study *study, const nnl_scenario *world, size_t run) {
    nnl_scenario *shown = NNL_COPY(study->arena, nnl_scenario, study->scenario, 1);
    shown->keys = world->keys;
    shown->keys.require = nullptr;
    shown->keys.title =
        nnl_format(study->arena, "%s, run %zu of the sweep",
                   shown->keys.title ? shown->keys.title : study->options->name, run);
    return shown;
}

nnl_status nnl_sweep_replay(nnl_study *study, const nnl_plan *plan, size_t run, nnl_trial **trials,
                            nnl_error *err) {
    nnl_arena *arena = study->arena;
    if (run >= plan->n_runs) {
        return NNL_FAIL(err, NNL_IN_FILE("--replay"), "the sweep's runs count from 0 to %zu",
                        plan->n_runs - 1);
    }
    const size_t piece = run / NNL_LANES;
    nnl_batch batch = {.plan = plan, .threads = study->options->threads};
    NNL_TRY(nnl_batch_make_designs(&batch, piece, piece + 1, arena, err));
    NNL_TRY(nnl_batch_make_worlds(&batch, piece, arena, err));
    const nnl_scenario *design = nnl_batch_design(&batch, run);
    nnl_contender *contenders = NNL_NEW(arena, nnl_contender, design->n_contenders);
    size_t count = 0;
    *trials = NNL_NEW(arena, nnl_trial, design->n_contenders);
    for (size_t i = 0; i < design->n_contenders; i++) {
        nnl_run *runs = nullptr;
        const size_t n_runs = nnl_batch_runs(&batch, piece, i, &runs, arena);
        for (size_t lane = 0; lane < n_runs; lane++) {
            if (runs[lane].number == run) {
                contenders[count] = design->contenders[i];
                (*trials)[count++] = (nnl_trial){.block = runs, .count = n_runs, .lane = lane};
            }
        }
    }
    if (count == 0) {
        *err = *design->contenders->refusal;
        return NNL_BAD_INPUT;
    }
    nnl_scenario *shown = shown_as(study, (*trials)->block[(*trials)->lane].scenario, run);
    shown->contenders = contenders;
    shown->n_contenders = count;
    study->scenario = shown;
    return nnl_plan_tree(plan, run, NNL_AXIS_INITIAL, &shown->root, arena, err);
}
