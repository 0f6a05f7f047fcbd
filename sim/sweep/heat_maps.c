/* Survival and the plan's metric over two of a sweep's paths. A cell pools all the other paths and
 * the repeats. */
#include "core/text.h"
#include "sim/sweep/report.h"
#include <gsl/gsl_interp.h>
#include <gsl/gsl_sort.h>

enum { MOST_CELLS = 40, RUNS_IN_DRAWN_CELL = 8 }; /* along an axis; where values are drawn */

typedef struct {
    const nnl_axis *axis;
    double edges[MOST_CELLS + 1];
    size_t count;
} cells;

static double warped(const nnl_axis *axis, double value) {
    return nnl_axis_is_logarithmic(axis) ? log(value) : value;
}

/* A cell for each value of a short list, with edges half-way between; otherwise equal cells. */
static cells cells_of(const nnl_plan *plan, const nnl_axis *axis) {
    cells self = {.axis = axis};
    double centres[MOST_CELLS];
    if (axis->count > 0 && axis->count <= MOST_CELLS) {
        nnl_put(centres, axis->numbers, axis->count);
        gsl_sort(centres, 1, axis->count);
        for (size_t i = 0; i < axis->count; i++) {
            centres[self.count] = warped(axis, centres[i]);
            self.count += self.count == 0 || centres[self.count] > centres[self.count - 1];
        }
    }
    if (self.count > 1) {
        for (size_t i = 1; i < self.count; i++) {
            self.edges[i] = (centres[i - 1] + centres[i]) / 2;
        }
        self.edges[0] = 2 * centres[0] - self.edges[1];
        self.edges[self.count] = 2 * centres[self.count - 1] - self.edges[self.count - 1];
    } else {
        const nnl_range span = nnl_sweep_span(plan, axis);
        self.count =
            (size_t)nnl_clamp(sqrt((double)plan->n_runs / RUNS_IN_DRAWN_CELL), 2, MOST_CELLS);
        for (size_t i = 0; i <= self.count; i++) {
            self.edges[i] = nnl_along((nnl_range){warped(axis, span.low), warped(axis, span.high)},
                                      i, self.count + 1);
        }
    }
    for (size_t i = 0; nnl_axis_is_logarithmic(axis) && i <= self.count; i++) {
        self.edges[i] = exp(self.edges[i]);
    }
    return self;
}

static size_t cell_of(const cells *self, size_t run) {
    return gsl_interp_bsearch(self->edges, nnl_axis_number(self->axis, run), 0, self->count);
}

typedef struct {
    double runs, finished, scored, sum;
} pool;

/* A line has the cell's centre and edges, the share that finished, and their mean. Returns the
 * range of the means. */
static nnl_range write_cells(FILE *file, const nnl_tallies *all, size_t contender,
                             const cells sides[2], nnl_arena *arena) {
    pool *pools = NNL_NEW(arena, pool, sides[0].count * sides[1].count);
    nnl_range range = NNL_NO_RANGE;
    for (size_t run = 0; run < all->plan->n_runs; run++) {
        pool *own = &pools[cell_of(&sides[0], run) * sides[1].count + cell_of(&sides[1], run)];
        const double score = all->tallies[contender].scores[run];
        own->runs++;
        own->finished += nnl_ledger_record(all->ledger, contender, run)->status == NNL_RUN_OK;
        own->scored += !isnan(score);
        own->sum += isnan(score) ? 0 : score;
    }
    for (size_t i = 0; i < sides[0].count * sides[1].count; i++) {
        const double *x = sides[0].edges + i / sides[1].count;
        const double *y = sides[1].edges + i % sides[1].count;
        const double mean = pools[i].sum / pools[i].scored;
        range = nnl_range_with(range, mean);
        if (pools[i].runs > 0) {
            nnl_write(file, "%.9g %.9g %.9g %.9g %.9g %.9g %.6g %.9g\n", (x[0] + x[1]) / 2,
                      (y[0] + y[1]) / 2, x[0], x[1], y[0], y[1],
                      100 * pools[i].finished / pools[i].runs, mean);
        }
    }
    return range;
}

static void add_map(nnl_study *study, const cells sides[2], nnl_figure shape, nnl_surface surface) {
    nnl_figure *figure = nnl_figures_add(&study->figures, shape.stem, shape.caption,
                                         sides[0].axis->path, study->arena);
    figure->x_range = (nnl_range){sides[0].edges[0], sides[0].edges[sides[0].count]};
    figure->is_x_logarithmic = nnl_axis_is_logarithmic(sides[0].axis);
    figure->surface = surface;
    nnl_panel *panel = nnl_figure_panel(figure, sides[1].axis->path, nullptr, study->arena);
    panel->range = (nnl_range){sides[1].edges[0], sides[1].edges[sides[1].count]};
    panel->is_logarithmic = nnl_axis_is_logarithmic(sides[1].axis);
}

nnl_status nnl_sweep_draw_maps(nnl_study *study, const nnl_tallies *all, nnl_error *err) {
    const nnl_plan *plan = all->plan;
    const nnl_scenario *scenario = study->scenario;
    nnl_arena *arena = study->arena;
    if (!plan->mapped[0] || plan->n_runs < 4) {
        return NNL_OK;
    }
    const cells sides[] = {cells_of(plan, plan->mapped[0]), cells_of(plan, plan->mapped[1])};
    const char **files = NNL_NEW(arena, const char *, scenario->n_contenders);
    nnl_range means = NNL_NO_RANGE;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        FILE *file = nullptr;
        files[i] = nnl_format(arena, "%s.map.dat", scenario->contenders[i].name);
        NNL_TRY(nnl_folder_create(study->folder, files[i], &file, err));
        means = nnl_range_around(means, write_cells(file, all, i, sides, arena));
    }
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const char *name = scenario->contenders[i].name;
        if (all->tallies[i].failed > 0) {
            add_map(study, sides,
                    (nnl_figure){.stem = nnl_format(arena, "survival_%s", name),
                                 .caption = nnl_format(arena, "Where %s survives", name)},
                    (nnl_surface){files[i], "finished (%)", NNL_CELLS, 7, {{0, 100}, false}});
        }
        if (all->tallies[i].score.count > 0) {
            add_map(study, sides,
                    (nnl_figure){.stem = nnl_format(arena, "map_%s", name),
                                 .caption = nnl_format(
                                     arena, "The mean of %s under %s; blank where no run finished",
                                     plan->metric.text, name)},
                    (nnl_surface){files[i], plan->metric.text, NNL_CELLS, 8, nnl_scale_for(means)});
        }
    }
    return NNL_OK;
}
