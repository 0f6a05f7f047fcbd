/* The figures of the `plots` block, from the traces. One trace is in memory at a time. */
#include "core/table/table.h"
#include "core/text.h"
#include "sim/report/plots.h"
#include "sim/report/sketch.h"

enum { MOST_PATH_POINTS = 20000 };

/* The rows of one run that a figure shows. */
typedef struct {
    const nnl_plot *plot;
    nnl_figure *figure;
    const nnl_traces *traces;
    const nnl_table *table;
    size_t run, first, count;
    bool sets_scale;
    nnl_folder *folder;
    nnl_arena *arena, *scratch;
} view;

/* nullptr if this trace has no such column. */
static const double *column_of(const view *self, size_t signal, const char *suffix) {
    const char *name = nnl_join(self->scratch, self->traces->signals[signal].name, "", suffix);
    const size_t found =
        nnl_find_name(NNL_NAMES(self->table->columns, self->table->n_columns), name);
    return found != NNL_NONE ? self->table->columns[found].values + self->first : nullptr;
}

typedef struct {
    const double *x, *y;
    size_t count;
    nnl_range across, up;
} path;

/* Keeps each point that lies further than `gap` of the ranges from the last one kept. */
static size_t thin_path(const path *self, double gap, FILE *file) {
    const double *x = self->x;
    const double *y = self->y;
    size_t kept = 0;
    for (size_t i = 0, last = 0; i < self->count; i++) {
        if (i == 0 || i + 1 == self->count ||
            fabs(x[i] - x[last]) > gap * (self->across.high - self->across.low) ||
            fabs(y[i] - y[last]) > gap * (self->up.high - self->up.low)) {
            last = i;
            kept++;
            if (file) {
                nnl_write(file, "%.9g %.9g\n", x[i], y[i]);
            }
        }
    }
    return kept;
}

static void write_points(const view *self, const path *points, nnl_curve *curve, FILE *file) {
    if (self->plot->x != NNL_NONE) {
        double gap = 0x1p-11;
        while (thin_path(points, gap, nullptr) > MOST_PATH_POINTS) {
            gap *= 2;
        }
        thin_path(points, gap, file);
        return;
    }
    nnl_sketch sketch = nnl_sketch_new(self->count, 1, self->scratch);
    for (size_t i = 0; i < self->count; i++) {
        nnl_sketch_add(&sketch, points->x[i], &points->y[i]);
    }
    nnl_sketch_write(&sketch, file);
    curve->stroke =
        curve->stroke == NNL_STAIRS && nnl_sketch_is_thinned(&sketch) ? NNL_LINE : curve->stroke;
}

static nnl_status add_curve(const view *self, size_t index, const char *suffix, nnl_stroke stroke,
                            const char *title, nnl_error *err) {
    const nnl_plot *plot = self->plot;
    nnl_panel *panel = &self->figure->panels[index];
    const double *x = plot->x == NNL_NONE ? self->table->columns[0].values + self->first
                                          : column_of(self, plot->x, "");
    const double *y = column_of(self, plot->signals[index], suffix);
    FILE *file = nullptr;
    if (!x || !y) {
        return NNL_OK;
    }
    NNL_TRY(nnl_panel_curve(
        panel, nnl_format(self->arena, "%s.%zu.%zu", plot->name, index + 1, panel->n_curves + 1),
        (nnl_curve){title, .stroke = stroke, .colour = self->run}, self->folder, &file, self->arena,
        err));
    const path points = {x, y, self->count, nnl_range_of(x, self->count),
                         nnl_range_of(y, self->count)};
    write_points(self, &points, &panel->curves[panel->n_curves - 1], file);
    if (self->sets_scale) {
        self->figure->x_range = nnl_range_around(self->figure->x_range, points.across);
        panel->range = nnl_range_around(panel->range, points.up);
    }
    return nnl_folder_flush(self->folder, err);
}

static bool shows(const nnl_plot *plot, size_t run) {
    bool is_listed = plot->n_runs == 0;
    for (size_t i = 0; i < plot->n_runs; i++) {
        is_listed |= plot->runs[i] == run;
    }
    return is_listed;
}

/* A run that failed does not set the scale while another finished. The first that does also gives
 * the reference. */
static nnl_status add_run(view self, nnl_error *err) {
    const double *times = self.table->columns[0].values;
    const nnl_plot *plot = self.plot;
    size_t lead = NNL_NONE;
    for (size_t run = 0; run < self.traces->n_runs; run++) {
        const bool is_better =
            lead == NNL_NONE || (self.traces->runs[run].is_ok && !self.traces->runs[lead].is_ok);
        lead = shows(plot, run) && is_better ? run : lead;
    }
    self.sets_scale = self.traces->runs[self.run].is_ok || !self.traces->runs[lead].is_ok;
    for (size_t row = 0; row < self.table->n_rows; row++) {
        self.first += times[row] < plot->time.low;
        self.count += times[row] >= plot->time.low && times[row] <= plot->time.high;
    }
    for (size_t i = 0; self.count > 0 && i < plot->n_signals; i++) {
        const bool is_timed = plot->x == NNL_NONE;
        if (self.run == lead && is_timed) {
            NNL_TRY(add_curve(&self, i, "_ref", NNL_GUIDE, "reference", err));
            NNL_TRY(add_curve(&self, i, "_model", NNL_TARGET, "model", err));
        }
        NNL_TRY(add_curve(&self, i, "",
                          is_timed && self.traces->signals[plot->signals[i]].is_held ? NNL_STAIRS
                                                                                     : NNL_LINE,
                          self.traces->runs[self.run].title, err));
    }
    return NNL_OK;
}

static nnl_figure blank_figure(const nnl_plot *plot, const nnl_traces *traces, nnl_arena *arena) {
    nnl_figure figure = {plot->name, plot->title ? plot->title : plot->name,
                         nnl_axis_label("time", traces->time_unit, arena),
                         .shows_caption = plot->title, .x_range = NNL_NO_RANGE};
    if (plot->x == NNL_NONE) {
        figure.marks = traces->marks;
        figure.n_marks = traces->n_marks;
    } else {
        figure.x_label =
            nnl_axis_label(traces->signals[plot->x].name, traces->signals[plot->x].unit, arena);
        figure.is_tall = plot->n_signals == 1;
    }
    for (size_t i = 0; i < plot->n_signals; i++) {
        const struct nnl_trace_signal *signal = &traces->signals[plot->signals[i]];
        nnl_figure_panel(&figure, signal->name, signal->unit, arena)->bounds = signal->bounds;
    }
    return figure;
}

/* An infinite end is left to the data. */
static void impose(nnl_range wanted, nnl_range *range) {
    range->low = isfinite(wanted.low) ? wanted.low : range->low;
    range->high = isfinite(wanted.high) ? wanted.high : range->high;
}

static void finish(const nnl_plot *plot, nnl_figure figure, nnl_figures *figures,
                   nnl_arena *arena) {
    size_t kept = 0;
    if (plot->x != NNL_NONE) {
        figure.x_range = (nnl_range){nnl_range_at(figure.x_range, -0.05, false),
                                     nnl_range_at(figure.x_range, 1.05, false)};
        impose(plot->ranges[plot->x], &figure.x_range);
    }
    for (size_t i = 0; i < plot->n_signals; i++) {
        nnl_panel panel = figure.panels[i];
        impose(plot->ranges[plot->signals[i]], &panel.range);
        panel.is_exact = plot->ranges[plot->signals[i]].low < INFINITY;
        figure.panels[kept] = panel;
        kept += panel.n_curves > 0;
    }
    figure.n_panels = kept;
    const size_t same = nnl_find_name(NNL_NAMES(figures->items, figures->count), figure.stem);
    if (kept > 0) {
        *(same != NNL_NONE ? &figures->items[same]
                           : NNL_PUSH(arena, nnl_figure, figures->items, figures->count)) = figure;
    }
}

nnl_status nnl_plots_draw(const nnl_plots *plots, const char *source, nnl_figures *figures,
                          nnl_folder *folder, nnl_arena *arena, nnl_error *err) {
    const nnl_traces *traces = &figures->traces;
    nnl_figure *made = NNL_NEW(arena, nnl_figure, plots->n_figures);
    for (size_t i = 0; i < plots->n_figures; i++) {
        made[i] = blank_figure(&plots->figures[i], traces, arena);
    }
    for (size_t run = 0; plots->n_figures > 0 && run < traces->n_runs; run++) {
        nnl_arena *scratch = nnl_arena_within(arena);
        nnl_table table = {0};
        for (size_t i = 0; traces->runs[run].has_rows && i < plots->n_figures; i++) {
            if (shows(&plots->figures[i], run)) {
                NNL_TRY(table.columns ? NNL_OK
                                      : nnl_table_read(nnl_format(arena, "%s/%s.csv", source,
                                                                  traces->runs[run].name),
                                                       &table, scratch, err));
                NNL_TRY(add_run((view){&plots->figures[i], &made[i], traces, &table, run,
                                       .folder = folder, arena, scratch},
                                err));
            }
        }
        nnl_arena_free(scratch);
    }
    for (size_t i = 0; i < plots->n_figures; i++) {
        finish(&plots->figures[i], made[i], figures, arena);
    }
    return NNL_OK;
}
