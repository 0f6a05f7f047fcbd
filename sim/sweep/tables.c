/* The tables of a sweep: failures, percentiles, paired comparisons, and the worst runs. */
#include "core/config/emit.h"
#include "core/text.h"
#include "sim/loop/metrics.h"
#include "sim/sweep/report.h"

enum { WORST_ON_TERMINAL = 1, MOST_VALUES_SHOWN = 8 };

static const char *name_of(const nnl_tallies *all, size_t contender) {
    return all->plan->scenario->contenders[contender].name;
}

static void add_estimate(nnl_sheet *sheet, nnl_estimate estimate, double scale, nnl_arena *arena) {
    nnl_sheet_number(sheet, scale * estimate.value, "-", arena);
    nnl_sheet_text(sheet,
                   isnan(estimate.interval.low)
                       ? "-"
                       : nnl_format(arena, "%.4g to %.4g", scale * estimate.interval.low,
                                    scale * estimate.interval.high),
                   arena);
}

static void tabulate_failures(const nnl_study *study, const nnl_tallies *all) {
    static const char *const headings[] = {"controller", "runs",         "failed",
                                           "%",          "95% interval", nullptr};
    nnl_sheet *sheet = nnl_findings_sheet(study->findings, "Failures", headings);
    for (size_t i = 0; i < study->scenario->n_contenders; i++) {
        nnl_sheet_text(sheet, name_of(all, i), study->arena);
        nnl_sheet_number(sheet, (double)all->plan->n_runs, "", study->arena);
        nnl_sheet_number(sheet, (double)all->tallies[i].failed, "", study->arena);
        add_estimate(sheet, all->tallies[i].failure_rate, 100, study->arena);
    }
    nnl_sheet_mark_lowest(sheet, 2);
}

/* `metric` is NNL_NONE for the plan's own. */
static void tabulate_metric(const nnl_study *study, const nnl_tallies *all, size_t metric) {
    static const char *const headings[] = {"controller", "mean", "median", "5%",
                                           "95%",        "max",  nullptr};
    nnl_arena *arena = study->arena;
    const char *name = all->plan->metric.text;
    if (metric != NNL_NONE) {
        name = nnl_metric_name(study->scenario, metric, arena);
        if (nnl_same_word(name, all->plan->metric.text)) {
            return;
        }
    }
    nnl_sheet *sheet = nnl_findings_sheet(
        study->findings, nnl_format(arena, "%s, over the runs that finished", name), headings);
    for (size_t i = 0; i < study->scenario->n_contenders; i++) {
        const nnl_tally *tally = &all->tallies[i];
        nnl_sheet_text(sheet, name_of(all, i), arena);
        for (size_t k = 0; k < NNL_STATISTICS; k++) {
            nnl_sheet_number(
                sheet, (metric == NNL_NONE ? tally->score : tally->statistics[metric]).values[k],
                "-", arena);
        }
    }
}

static void tabulate_pairs(const nnl_study *study, const nnl_tallies *all) {
    static const char *const headings[] = {"controller",  "against",      "wins",         "losses",
                                           "sign test p", "median ratio", "95% interval", nullptr};
    nnl_arena *arena = study->arena;
    nnl_sheet *sheet = nnl_findings_sheet(
        study->findings,
        nnl_format(arena, "Run by run, on %s; a failure loses", all->plan->metric.text), headings);
    for (const nnl_pair *pair = all->pairs; pair < all->pairs + all->n_pairs; pair++) {
        nnl_sheet_text(sheet, name_of(all, pair->first), arena);
        nnl_sheet_text(sheet, name_of(all, pair->second), arena);
        nnl_sheet_number(sheet, (double)pair->wins, "", arena);
        nnl_sheet_number(sheet, (double)pair->losses, "", arena);
        nnl_sheet_number(sheet, pair->p_value < 1e-4 ? NAN : pair->p_value, "< 0.0001", arena);
        add_estimate(sheet, pair->ratio, 1, arena);
    }
}

static const char *values_of(const nnl_plan *plan, size_t run, nnl_arena *arena) {
    const char *text = nullptr;
    for (size_t i = 0; i < plan->n_axes && i < MOST_VALUES_SHOWN; i++) {
        const nnl_axis *axis = &plan->axes[i];
        const double number = nnl_axis_number(axis, run);
        const char *name = nnl_path_below(axis->path, "plant.params", arena);
        text = nnl_join(
            arena, text, ", ",
            nnl_format(arena, "%s = %.60s", name && *name ? name : axis->path,
                       isnan(number) ? nnl_yaml_text(nnl_axis_value(axis, run, arena), true, arena)
                                     : nnl_format(arena, "%.4g", number)));
    }
    return text ? text : "";
}

static void tabulate_worst(const nnl_study *study, const nnl_tallies *all, size_t from, size_t to) {
    const char *const headings[] = {"controller", "status",    all->plan->metric.text,
                                    "values",     "to see it", nullptr};
    nnl_arena *arena = study->arena;
    nnl_sheet *sheet = nnl_findings_sheet(
        study->findings, from == 0 ? "The worst run of each" : "The next worst", headings);
    sheet->only_in_report = from > 0;
    for (size_t i = 0; i < study->scenario->n_contenders; i++) {
        const nnl_tally *tally = &all->tallies[i];
        for (size_t j = from; j < to && j < tally->n_worst; j++) {
            const size_t run = tally->worst[j];
            nnl_sheet_text(sheet, name_of(all, i), arena);
            nnl_sheet_text(
                sheet, nnl_run_status_names[nnl_ledger_record(all->ledger, i, run)->status], arena);
            nnl_sheet_number(sheet, tally->scores[run], "-", arena);
            nnl_sheet_text(sheet, values_of(all->plan, run, arena), arena);
            nnl_sheet_text(sheet,
                           nnl_format(arena, "%s --replay %zu", study->options->run_command, run),
                           arena);
        }
    }
}

/* A refusal counts as the earliest failure. Only its status was kept, so its design is tried again.
 */
static nnl_status explain_refusal(const nnl_study *study, const nnl_tallies *all, size_t contender,
                                  nnl_error *err) {
    const size_t run = all->tallies[contender].worst[0];
    const nnl_scenario *design = study->scenario;
    if (nnl_ledger_record(all->ledger, contender, run)->status == NNL_RUN_REFUSED) {
        NNL_TRY(nnl_plan_design(all->plan, run, contender, &design, study->arena, err));
    }
    if (design->contenders[contender].refusal) {
        nnl_findings_remark(study->findings,
                            nnl_format(study->arena, "%s has no design in run %zu: %s",
                                       name_of(all, contender), run,
                                       design->contenders[contender].refusal->message));
    }
    return NNL_OK;
}

nnl_status nnl_sweep_tabulate(const nnl_study *study, const nnl_tallies *all, nnl_error *err) {
    const nnl_scenario *scenario = study->scenario;
    tabulate_failures(study, all);
    tabulate_metric(study, all, NNL_NONE);
    for (size_t i = 0; i < scenario->n_scored; i++) {
        tabulate_metric(study, all, nnl_output_metric(i, NNL_IAE));
    }
    for (size_t i = 0; i < scenario->plant.layout.n_inputs; i++) {
        tabulate_metric(study, all, nnl_input_metric(scenario, i, NNL_ACTIVITY));
    }
    if (all->n_pairs > 0) {
        tabulate_pairs(study, all);
    }
    tabulate_worst(study, all, 0, WORST_ON_TERMINAL);
    if (all->plan->n_runs > WORST_ON_TERMINAL) {
        tabulate_worst(study, all, WORST_ON_TERMINAL, NNL_WORST_RUNS);
    }
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        NNL_TRY(explain_refusal(study, all, i, err));
    }
    return NNL_OK;
}
