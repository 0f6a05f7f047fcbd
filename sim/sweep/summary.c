/* The tables and figures of a sweep, by each scored signal's IAE. */
#include "core/text.h"
#include "sim/loop/metrics.h"
#include "sim/sweep/tally.h"

enum { MOST_POINTS = 2000, MOST_PANELS = 6 };

/* A run that failed, or else the one with the largest IAE of the first output. */
static size_t worst_run(const nnl_plan *plan, const nnl_tally *tally) {
    const size_t n_metrics = nnl_metrics_count(plan->scenario);
    size_t worst = 0;
    for (size_t run = 0; run < plan->n_runs && tally->statuses[worst] == NNL_RUN_OK; run++) {
        if (!(tally->metrics[run * n_metrics + NNL_IAE] <=
              tally->metrics[worst * n_metrics + NNL_IAE])) {
            worst = run;
        }
    }
    return worst;
}

void nnl_tally_tabulate(const nnl_study *study, const nnl_plan *plan, const nnl_tally *tallies) {
    static const char *const headings[] = {"controller", "runs", "failed", "mean", "median",
                                           "5%",         "95%",  "max",    nullptr};
    const nnl_scenario *scenario = plan->scenario;
    nnl_arena *arena = study->arena;
    for (size_t scored = 0; scored < scenario->n_scored; scored++) {
        const char *signal = scenario->plant.layout.signals[scenario->scored[scored]].name;
        nnl_sheet *sheet = nnl_findings_sheet(
            study->findings, nnl_format(arena, "IAE of %s, over the runs that finished", signal),
            headings);
        for (size_t i = 0; i < scenario->n_contenders; i++) {
            nnl_sheet_text(sheet, scenario->contenders[i].name, arena);
            nnl_sheet_number(sheet, (double)plan->n_runs, "", arena);
            nnl_sheet_number(sheet, (double)tallies[i].failed, "", arena);
            for (size_t k = 0; k < NNL_STATISTICS; k++) {
                nnl_sheet_number(
                    sheet, tallies[i].statistics[nnl_output_metric(scored, NNL_IAE)].values[k], "-",
                    arena);
            }
        }
        nnl_sheet_mark_lowest(sheet, 2);
    }
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const size_t run = worst_run(plan, &tallies[i]);
        nnl_findings_remark(
            study->findings,
            nnl_format(arena, "%s: 'nnloop run' with --replay %zu shows %s.",
                       scenario->contenders[i].name, run,
                       tallies[i].failed > 0 ? "its first failure" : "its worst run"));
    }
}

static size_t n_panels(const nnl_scenario *scenario) {
    return scenario->n_scored < MOST_PANELS ? scenario->n_scored : MOST_PANELS;
}

static size_t n_points(const nnl_plan *plan) {
    return plan->n_runs < MOST_POINTS ? plan->n_runs : MOST_POINTS;
}

/* The percentile, and each signal's IAE at it. Failed runs come last, and have none. */
static void write_ranking(FILE *file, const nnl_plan *plan, const nnl_tally *tally,
                          nnl_arena *arena) {
    const size_t panels = n_panels(plan->scenario);
    const size_t points = n_points(plan);
    double *sorted = NNL_NEW(arena, double, panels * plan->n_runs);
    for (size_t j = 0; j < panels; j++) {
        nnl_tally_sorted(tally, plan, nnl_output_metric(j, NNL_IAE), sorted + j * plan->n_runs);
    }
    for (size_t i = 0; i < points; i++) {
        const size_t rank = (i + 1) * plan->n_runs / points - 1;
        nnl_write(file, "%.6g", 100 * (double)(rank + 1) / (double)plan->n_runs);
        for (size_t j = 0; j < panels; j++) {
            nnl_write(file, " %.9g",
                      rank < plan->n_runs - tally->failed ? sorted[j * plan->n_runs + rank] : NAN);
        }
        nnl_write(file, "\n");
    }
}

/* Each signal's IAE and then each axis, for all runs or an even scatter of them. */
static void write_scatter(FILE *file, const nnl_plan *plan, const nnl_tally *tally) {
    const size_t n_metrics = nnl_metrics_count(plan->scenario);
    const size_t points = n_points(plan);
    for (size_t i = 0; i < points; i++) {
        const double place = fmod((double)i * 0.6180339887498949, 1);
        const size_t run = points == plan->n_runs ? i : (size_t)(place * (double)plan->n_runs);
        for (size_t j = 0; j < n_panels(plan->scenario); j++) {
            nnl_write(file, "%.9g ",
                      tally->metrics[run * n_metrics + nnl_output_metric(j, NNL_IAE)]);
        }
        for (size_t j = 0; j < plan->n_axes; j++) {
            nnl_write(file, "%.9g ", plan->axes[j].numbers[nnl_axis_index(&plan->axes[j], run)]);
        }
        nnl_write(file, "\n");
    }
}

/* `shape` gives the data's suffix, the x column, the first y column and the stroke. */
static void add_figure(nnl_study *study, const nnl_tally *tallies, nnl_figure figure,
                       nnl_curve shape) {
    const nnl_scenario *scenario = study->scenario;
    nnl_arena *arena = study->arena;
    for (size_t j = 0; j < n_panels(scenario); j++) {
        const char *signal = scenario->plant.layout.signals[scenario->scored[j]].name;
        nnl_panel *panel =
            nnl_figure_panel(&figure, nnl_format(arena, "IAE of %s", signal), nullptr, arena);
        for (size_t i = 0; i < scenario->n_contenders; i++) {
            const nnl_statistics *statistics =
                &tallies[i].statistics[nnl_output_metric(j, NNL_IAE)];
            nnl_curve curve = shape;
            curve.title = scenario->contenders[i].name;
            curve.file = nnl_format(arena, "%s.%s.dat", curve.title, shape.file);
            curve.y_column += j;
            curve.colour = i;
            *NNL_PUSH(arena, nnl_curve, panel->curves, panel->n_curves) = curve;
            panel->range = (nnl_range){0, fmax(panel->range.high, statistics->values[NNL_MAX])};
        }
    }
    *NNL_PUSH(arena, nnl_figure, study->figures.items, study->figures.count) = figure;
}

nnl_status nnl_tally_illustrate(nnl_study *study, const nnl_plan *plan, const nnl_tally *tallies,
                                nnl_error *err) {
    const nnl_scenario *scenario = plan->scenario;
    nnl_arena *arena = study->arena;
    bool any_finished = false;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const char *name = scenario->contenders[i].name;
        FILE *ranking = nullptr;
        FILE *scatter = nullptr;
        NNL_TRY(nnl_folder_create(study->folder, nnl_format(arena, "%s.ranks.dat", name), &ranking,
                                  err));
        NNL_TRY(nnl_folder_create(study->folder, nnl_format(arena, "%s.runs.dat", name), &scatter,
                                  err));
        write_ranking(ranking, plan, &tallies[i], arena);
        write_scatter(scatter, plan, &tallies[i]);
        any_finished |= tallies[i].failed < plan->n_runs;
    }
    if (!any_finished) {
        return NNL_OK;
    }
    add_figure(study, tallies,
               (nnl_figure){
                   .stem = "distribution",
                   .caption = "The runs from best to worst; a curve ends where its failures begin",
                   .x_label = "share of the runs (%)",
                   .x_range = {0, 100}},
               (nnl_curve){.file = "ranks", .x_column = 1, .y_column = 2, .stroke = NNL_DOTS});
    for (size_t j = 0; j < plan->n_axes; j++) {
        const nnl_axis *axis = &plan->axes[j];
        const nnl_range range = nnl_range_of(axis->numbers, axis->count);
        const double room = 0.03 * (range.high - range.low);
        if (nnl_all_finite(axis->count, axis->numbers) && room > 0) {
            add_figure(study, tallies,
                       (nnl_figure){.stem = nnl_format(arena, "axis_%zu", j + 1),
                                    .caption = nnl_format(arena, "The runs against %s", axis->path),
                                    .x_label = axis->path,
                                    .x_range = {range.low - room, range.high + room}},
                       (nnl_curve){.file = "runs",
                                   .x_column = n_panels(scenario) + j + 1,
                                   .y_column = 1,
                                   .stroke = NNL_DOTS});
        }
    }
    return NNL_OK;
}
