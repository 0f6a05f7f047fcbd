/* The plan's metric over a sweep's runs: in order of size, and against each path. */
#include "core/text.h"
#include "sim/sweep/report.h"
#include <gsl/gsl_sort.h>

enum { MOST_POINTS = 1000, MOST_AXES_DRAWN = 12 };

static size_t n_points(const nnl_plan *plan) {
    return plan->n_runs < MOST_POINTS ? plan->n_runs : MOST_POINTS;
}

/* A line has the share of the runs and the score there, a run's score, and its value on each axis.
 */
static void write_points(FILE *file, const nnl_plan *plan, const nnl_tally *tally,
                         nnl_arena *scratch) {
    double *sorted = NNL_NEW(scratch, double, plan->n_runs);
    for (size_t run = 0, count = 0; run < plan->n_runs; run++) {
        sorted[count] = tally->scores[run];
        count += isnan(sorted[count]) ? 0 : 1;
    }
    gsl_sort(sorted, 1, tally->score.count);
    for (size_t i = 0; i < n_points(plan); i++) {
        const size_t rank = (i + 1) * plan->n_runs / n_points(plan) - 1;
        const size_t run = nnl_plan_spread(plan, i, n_points(plan));
        nnl_write(file, "%.6g %.9g %.9g", 100 * (double)(rank + 1) / (double)plan->n_runs,
                  rank < tally->score.count ? sorted[rank] : NAN, tally->scores[run]);
        for (size_t j = 0; j < plan->n_axes; j++) {
            nnl_write(file, " %.9g", nnl_axis_number(&plan->axes[j], run));
        }
        nnl_write(file, "\n");
    }
    nnl_arena_free(scratch);
}

static nnl_range range_of_scores(const nnl_tallies *all) {
    nnl_range range = NNL_NO_RANGE;
    for (size_t i = 0; i < all->plan->scenario->n_contenders; i++) {
        range = nnl_range_around(range, nnl_range_of(all->tallies[i].scores, all->plan->n_runs));
    }
    return range;
}

static void add_panel(nnl_study *study, const nnl_plan *plan, nnl_figure *figure, nnl_range scores,
                      nnl_curve shape) {
    nnl_arena *arena = study->arena;
    nnl_panel *panel = nnl_figure_panel(figure, plan->metric.text, nullptr, arena);
    nnl_panel_fit(panel, scores);
    for (size_t i = 0; i < study->scenario->n_contenders; i++) {
        shape.title = study->scenario->contenders[i].name;
        shape.file = nnl_format(arena, "%s.runs.dat", shape.title);
        shape.colour = i;
        *NNL_PUSH(arena, nnl_curve, panel->curves, panel->n_curves) = shape;
    }
}

nnl_range nnl_sweep_span(const nnl_plan *plan, const nnl_axis *axis) {
    nnl_range range = NNL_NO_RANGE;
    for (size_t i = 0; i < (axis->count > 0 ? axis->count : plan->n_runs); i++) {
        const double value = axis->count > 0 ? axis->numbers[i] : nnl_axis_number(axis, i);
        range = nnl_range_with(range, value);
    }
    return range;
}

nnl_status nnl_sweep_draw_distributions(nnl_study *study, const nnl_tallies *all, nnl_error *err) {
    const nnl_plan *plan = all->plan;
    nnl_arena *arena = study->arena;
    const nnl_range scores = range_of_scores(all);
    if (scores.low > scores.high) {
        return NNL_OK;
    }
    for (size_t i = 0; i < study->scenario->n_contenders; i++) {
        FILE *file = nullptr;
        NNL_TRY(nnl_folder_create(
            study->folder, nnl_format(arena, "%s.runs.dat", study->scenario->contenders[i].name),
            &file, err));
        write_points(file, plan, &all->tallies[i], nnl_arena_within(arena));
    }
    nnl_figure *figure =
        nnl_figures_add(&study->figures, "distribution",
                        "The runs from best to worst; a curve ends where its failures begin",
                        "share of the runs (%)", arena);
    figure->x_range = (nnl_range){0, 100};
    add_panel(study, plan, figure, scores,
              (nnl_curve){.x_column = 1,
                          .y_column = 2,
                          .stroke = n_points(plan) > 100 ? NNL_LINE : NNL_PATH});
    for (size_t j = 0; j < plan->n_axes && j < MOST_AXES_DRAWN; j++) {
        const nnl_axis *axis = &plan->axes[j];
        const nnl_range range = nnl_sweep_span(plan, axis);
        const double room = 0.03 * (range.high - range.low);
        if (room > 0) {
            figure =
                nnl_figures_add(&study->figures, nnl_format(arena, "axis_%zu", j + 1),
                                nnl_format(arena, "The runs that finished, against %s", axis->path),
                                axis->path, arena);
            figure->is_x_logarithmic = nnl_axis_is_logarithmic(axis);
            figure->x_range = figure->is_x_logarithmic
                                  ? (nnl_range){range.low / 1.1, range.high * 1.1}
                                  : (nnl_range){range.low - room, range.high + room};
            add_panel(study, plan, figure, scores,
                      (nnl_curve){.x_column = 4 + j, .y_column = 3, .stroke = NNL_DOTS});
        }
    }
    return NNL_OK;
}
