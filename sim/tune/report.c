#include "sim/tune/report.h"

#include "core/text.h"
#include "sim/report/envelope.h"
#include "sim/report/json.h"
#include "sim/sweep/tally.h"

static constexpr double NEAR_EDGE = 0.01; /* of a range */

static const char *const version_names[] = {"given", "tuned"};

typedef struct {
    nnl_study *study;
    const nnl_tune_brief *brief;
    const nnl_tune_result *results;
    size_t count;
} reporter;

static const char *name_of(const reporter *self, const nnl_tune_result *result) {
    return self->study->scenario->contenders[result->contender].name;
}

static double value_of(const nnl_tune_result *result, const nnl_knobs *knobs, size_t index) {
    const nnl_knob *knob = &knobs->items[index];
    return result->finding.point ? nnl_knob_value(knob, result->finding.point[index]) : knob->start;
}

static nnl_marks searched(const nnl_tune_result *result, size_t version) {
    return version == NNL_GIVEN ? result->finding.given : result->finding.best;
}

static void add_marks(json_t *json, nnl_marks marks, size_t runs) {
    nnl_json_set_count(json, "runs", runs);
    nnl_json_set_count(json, "failed", marks.failed);
    nnl_json_set_count(json, "breached", marks.breached);
    nnl_json_set_real(json, "objective", marks.objective);
}

static void write_json(const reporter *self) {
    const nnl_tune_brief *brief = self->brief;
    json_t *json = nnl_json_results("tune", brief->scenario->keys.seed, self->study->findings);
    nnl_json_set_text(json, "minimise", brief->objective.text);
    nnl_json_set_text(json, "statistic", nnl_statistic_names[brief->statistic]);
    nnl_json_set_text(json, "over", brief->is_over_sweep ? "sweep" : "nominal");
    for (const nnl_tune_result *result = self->results; result < self->results + self->count;
         result++) {
        const nnl_knobs *knobs = &brief->searches[result->contender];
        json_t *own = nnl_json_child(nnl_json_child(json, "controllers"), name_of(self, result));
        nnl_json_set_count(own, "candidates", result->finding.candidates);
        for (size_t i = 0; i < knobs->count; i++) {
            json_t *setting = nnl_json_child(nnl_json_child(own, "settings"), knobs->items[i].path);
            nnl_json_set_real(setting, "given", knobs->items[i].start);
            nnl_json_set_real(setting, "tuned", value_of(result, knobs, i));
            nnl_json_set_real(setting, "from", knobs->items[i].range.low);
            nnl_json_set_real(setting, "to", knobs->items[i].range.high);
        }
        for (size_t i = 0; i < NNL_VERSIONS; i++) {
            json_t *version = nnl_json_child(own, version_names[i]);
            add_marks(nnl_json_child(version, "search"), searched(result, i), brief->n_search_runs);
            add_marks(nnl_json_child(version, "fresh"), result->fresh[i], brief->n_fresh_runs);
        }
    }
    nnl_json_finish(json, self->study->findings);
}

static void tabulate_marks(const reporter *self) {
    static const char *const headings[] = {"controller",    "settings", "in the search",
                                           "on fresh runs", "failed",   "broke a condition",
                                           nullptr};
    const nnl_tune_brief *brief = self->brief;
    nnl_arena *arena = self->study->arena;
    nnl_sheet *sheet = nnl_findings_sheet(
        self->study->findings,
        nnl_format(arena, "The %s of %s, over %zu %s in the search and %zu fresh",
                   nnl_statistic_names[brief->statistic], brief->objective.text,
                   brief->n_search_runs,
                   brief->is_over_sweep ? "of the sweep's runs" : "of the nominal plant's runs",
                   brief->n_fresh_runs),
        headings);
    for (size_t i = 0; i < self->count * NNL_VERSIONS; i++) {
        const nnl_tune_result *result = &self->results[i / NNL_VERSIONS];
        const nnl_marks fresh = result->fresh[i % NNL_VERSIONS];
        nnl_sheet_text(sheet, name_of(self, result), arena);
        nnl_sheet_text(sheet, version_names[i % NNL_VERSIONS], arena);
        nnl_sheet_number(sheet, searched(result, i % NNL_VERSIONS).objective, "-", arena);
        nnl_sheet_number(sheet, fresh.objective, "-", arena);
        nnl_sheet_number(sheet, (double)fresh.failed, "", arena);
        nnl_sheet_number(sheet, (double)fresh.breached, "", arena);
    }
}

static void tabulate_settings(const reporter *self) {
    static const char *const headings[] = {"controller", "setting", "given", "tuned",
                                           "from",       "to",      "",      nullptr};
    nnl_arena *arena = self->study->arena;
    nnl_sheet *sheet = nnl_findings_sheet(self->study->findings, "Settings", headings);
    for (const nnl_tune_result *result = self->results; result < self->results + self->count;
         result++) {
        const nnl_knobs *knobs = &self->brief->searches[result->contender];
        for (size_t i = 0; i < knobs->count; i++) {
            const nnl_knob *knob = &knobs->items[i];
            const bool is_at_edge =
                result->finding.point && fabs(result->finding.point[i] - 0.5) > 0.5 - NEAR_EDGE;
            nnl_sheet_text(sheet, name_of(self, result), arena);
            nnl_sheet_text(sheet, knob->path, arena);
            nnl_sheet_number(sheet, knob->start, "-", arena);
            nnl_sheet_number(sheet, value_of(result, knobs, i), "-", arena);
            nnl_sheet_number(sheet, knob->range.low, "", arena);
            nnl_sheet_number(sheet, knob->range.high, "", arena);
            nnl_sheet_text(sheet, is_at_edge ? "at the edge" : "", arena);
        }
    }
}

static const char *verdict_on(const nnl_tune_result *result) {
    const nnl_marks best = result->finding.best;
    return best.failed > 0 ? "no candidate finished every run with a value of the objective; widen "
                             "the ranges, or ease the scenario"
           : best.breached > 0 ? "no candidate met every condition; widen the ranges, raise the "
                                 "budget, or ease subject_to"
           : !result->finding.point ? "no candidate beat the given settings, so they stay"
           : result->fresh[NNL_TUNED].cost > result->fresh[NNL_GIVEN].cost
               ? "on fresh runs the given settings do better; raise tune.runs"
               : nullptr;
}

static void remark(const reporter *self) {
    nnl_findings *findings = self->study->findings;
    nnl_arena *arena = self->study->arena;
    findings->passes = true;
    for (const nnl_tune_result *result = self->results; result < self->results + self->count;
         result++) {
        const nnl_marks best = result->finding.best;
        findings->passes &= best.breached == 0 && !isnan(best.objective);
        if (verdict_on(result)) {
            nnl_findings_remark(
                findings, nnl_format(arena, "%s: %s.", name_of(self, result), verdict_on(result)));
        }
    }
    for (size_t i = 0; i < self->study->scenario->n_contenders; i++) {
        if (self->brief->searches[i].scenario && self->brief->searches[i].count == 0) {
            nnl_findings_remark(
                findings,
                nnl_format(
                    arena,
                    "%s has no usual settings to search, and stays; name some under tune.search.",
                    self->study->scenario->contenders[i].name));
        }
    }
    if (!self->brief->is_random) {
        nnl_findings_remark(
            findings,
            "Nothing in these runs is random, so the fresh ones may repeat those of the search.");
    }
    if (!self->brief->is_over_sweep) {
        nnl_findings_remark(findings, "Settings that are tuned on the nominal plant keep no margin "
                                      "for a change in it; to have one, tune over a sweep.");
    }
}

/* A line has the candidates so far, the objective, and the runs that failed and that broke a
 * condition. */
static void write_steps(FILE *file, const nnl_tune_finding *finding, nnl_range ranges[3]) {
    for (size_t i = 0; i <= finding->n_steps; i++) {
        const nnl_tune_step step = i < finding->n_steps
                                       ? finding->steps[i]
                                       : (nnl_tune_step){finding->candidates, finding->best};
        const double values[] = {step.marks.objective, (double)step.marks.failed,
                                 (double)step.marks.breached};
        nnl_write(file, "\n%zu", step.candidates);
        for (size_t j = 0; j < NNL_COUNT(values); j++) {
            nnl_write(file, " %.9g", values[j]);
            ranges[j] = nnl_range_with(ranges[j], values[j]);
        }
    }
}

static nnl_status draw_searches(const reporter *self, nnl_error *err) {
    static const char *const names[] = {"objective", "runs that failed", "broke a condition"};
    nnl_study *study = self->study;
    nnl_arena *arena = study->arena;
    nnl_range ranges[] = {NNL_NO_RANGE, {0, 0}, {0, 0}};
    const char **files = NNL_NEW(arena, const char *, self->count);
    for (size_t i = 0; i < self->count; i++) {
        FILE *file = nullptr;
        files[i] = nnl_format(arena, "%s.search.dat", name_of(self, &self->results[i]));
        NNL_TRY(nnl_folder_create(study->folder, files[i], &file, err));
        write_steps(file, &self->results[i].finding, ranges);
    }
    nnl_figure *figure = nnl_figures_add(
        &study->figures, "search",
        "The best candidate so far; fewer failures and breaches come before a lower objective",
        "candidates", arena);
    figure->x_range = (nnl_range){0, (double)self->brief->budget};
    for (size_t j = 0; j < NNL_COUNT(names); j++) {
        if (j == 0 ? ranges[j].low > ranges[j].high : ranges[j].high == 0) {
            continue;
        }
        nnl_panel *panel = nnl_figure_panel(figure, names[j], nullptr, arena);
        nnl_panel_fit(panel, ranges[j]);
        for (size_t i = 0; i < self->count; i++) {
            *NNL_PUSH(arena, nnl_curve, panel->curves, panel->n_curves) =
                (nnl_curve){name_of(self, &self->results[i]), files[i], 1, 2 + j, NNL_STAIRS, i};
        }
    }
    return NNL_OK;
}

static nnl_status draw_fresh_runs(const reporter *self, nnl_error *err) {
    nnl_arena *arena = self->study->arena;
    nnl_envelope *envelopes = NNL_NEW(arena, nnl_envelope, self->count * NNL_VERSIONS);
    for (size_t i = 0; i < self->count * NNL_VERSIONS; i++) {
        const nnl_tune_result *result = &self->results[i / NNL_VERSIONS];
        envelopes[i] = (nnl_envelope){
            nnl_format(arena, "%s, %s", name_of(self, result), version_names[i % NNL_VERSIONS]),
            result->glimpses[i % NNL_VERSIONS], self->brief->n_fresh_runs};
    }
    return nnl_plan_keeps_time(&self->brief->plan, arena)
               ? nnl_draw_envelopes(self->study, envelopes, self->count * NNL_VERSIONS,
                                    "the fresh runs", err)
               : NNL_OK;
}

nnl_status nnl_tune_report(nnl_study *study, const nnl_tune_brief *brief,
                           const nnl_tune_result *results, size_t count, nnl_error *err) {
    const reporter self = {study, brief, results, count};
    tabulate_marks(&self);
    tabulate_settings(&self);
    remark(&self);
    write_json(&self);
    NNL_TRY(study->options->no_plots ? NNL_OK : draw_fresh_runs(&self, err));
    return study->options->no_plots ? NNL_OK : draw_searches(&self, err);
}
