/* The figures of a run: tracking, error, input, the other states, and what each network learned. */
#include "core/text.h"
#include "sim/run/run.h"

enum { MOST_PANELS = 12 };

typedef struct {
    nnl_study *study;
    const nnl_trial *trials;
    size_t count;
    const nnl_scenario *scenario; /* of the runs themselves */
    const char **files;
    const nnl_traces *traces;
    bool any_ok;
    size_t longest; /* the trial that went furthest */
} painter;

static nnl_figure *add_figure(const painter *self, const char *stem, const char *caption) {
    nnl_arena *arena = self->study->arena;
    nnl_figure *figure =
        nnl_figures_add(&self->study->figures, stem, caption,
                        nnl_axis_label("time", self->traces->time_unit, arena), arena);
    const size_t rows = self->trials[self->longest].outcome.samples;
    figure->x_range =
        (nnl_range){0, nnl_clock_time(&self->scenario->clock, rows > 2 ? rows - 1 : 1)};
    figure->marks = self->traces->marks;
    figure->n_marks = self->traces->n_marks;
    return figure;
}

/* A run that failed does not set the scale while another finished, so it cannot flatten that one.
 */
static void add_curve(const painter *self, nnl_panel *panel, size_t trial, size_t column,
                      nnl_stroke stroke, const char *title) {
    const nnl_recorder *recorder = &self->trials[trial].recorder;
    if (column == NNL_NONE || recorder->sketch.n_rows == 0) {
        return;
    }
    const bool is_thinned = nnl_sketch_is_thinned(&recorder->sketch);
    *NNL_PUSH(self->study->arena, nnl_curve, panel->curves, panel->n_curves) = (nnl_curve){
        .title = title,
        .file = self->files[trial],
        .x_column = 2 * column + 1,
        .y_column = 2 * column + 2,
        .stroke = stroke == NNL_STAIRS && is_thinned ? NNL_LINE : stroke,
        .colour = trial,
    };
    if (!self->any_ok || self->trials[trial].outcome.status == NNL_RUN_OK) {
        panel->range = nnl_range_around(panel->range, nnl_sketch_range(&recorder->sketch, column));
    }
}

static size_t column_of(const painter *self, size_t trial, nnl_column_kind kind, size_t index) {
    return nnl_columns_find(&self->trials[trial].recorder.columns, kind, index);
}

/* Returns nullptr if the figure is full. */
static nnl_panel *add_panel(const painter *self, nnl_figure *figure, size_t trial, size_t column) {
    const nnl_trace_column *info = &self->trials[trial].recorder.columns.items[column];
    return figure->n_panels < MOST_PANELS
               ? nnl_figure_panel(figure, info->name, info->unit, self->study->arena)
               : nullptr;
}

static void add_comparison(const painter *self, nnl_figure *figure, nnl_column_kind kind,
                           size_t index, nnl_range bounds) {
    const size_t lead = self->longest;
    nnl_panel *panel = add_panel(self, figure, lead, column_of(self, lead, kind, index));
    if (!panel) {
        return;
    }
    panel->bounds = bounds;
    const size_t output = kind == NNL_COLUMN_SIGNAL
                              ? nnl_layout_output_of(&self->scenario->plant.layout, index)
                              : NNL_NONE;
    add_curve(self, panel, lead, column_of(self, lead, NNL_COLUMN_REFERENCE, output), NNL_GUIDE,
              "reference");
    for (size_t i = 0; i < self->count; i++) {
        add_curve(self, panel, i, column_of(self, i, kind, index),
                  kind == NNL_COLUMN_INPUT ? NNL_STAIRS : NNL_LINE, self->traces->runs[i].title);
    }
    add_curve(self, panel, lead, column_of(self, lead, NNL_COLUMN_MODEL, output), NNL_TARGET,
              "model");
}

static void add_comparisons(const painter *self) {
    const nnl_scenario *scenario = self->scenario;
    const nnl_layout *layout = &scenario->plant.layout;
    nnl_figure *figure = add_figure(self, "tracking", "Tracking");
    for (size_t i = 0; i < layout->n_outputs; i++) {
        add_comparison(self, figure, NNL_COLUMN_SIGNAL, layout->outputs[i],
                       scenario->limits[layout->outputs[i]]);
    }
    figure = add_figure(self, "error", "Error");
    for (size_t i = 0; i < layout->n_outputs; i++) {
        add_comparison(self, figure, NNL_COLUMN_ERROR, i, NNL_NO_RANGE);
    }
    figure = add_figure(self, "input", "Applied input");
    for (size_t i = 0; i < layout->n_inputs; i++) {
        add_comparison(self, figure, NNL_COLUMN_INPUT, i,
                       (nnl_range){scenario->actuators[i].min, scenario->actuators[i].max});
    }
    figure = nullptr;
    for (size_t i = 0; i < layout->n_signals; i++) {
        if (nnl_layout_output_of(layout, i) == NNL_NONE &&
            column_of(self, self->longest, NNL_COLUMN_SIGNAL, i) != NNL_NONE) {
            figure = figure ? figure : add_figure(self, "states", "Other signals of the plant");
            add_comparison(self, figure, NNL_COLUMN_SIGNAL, i, scenario->limits[i]);
        }
    }
}

static void add_learning(const painter *self, size_t trial) {
    const nnl_controller *controller =
        self->trials[trial].block[self->trials[trial].lane].controller;
    const char *name = self->study->scenario->contenders[trial].name;
    nnl_arena *arena = self->study->arena;
    if (!controller->learns || controller->n_signals == 0 ||
        self->trials[trial].outcome.samples == 0) {
        return;
    }
    nnl_figure *figure = add_figure(self, nnl_format(arena, "learned_%s", name),
                                    nnl_format(arena, "What %s learned", name));
    for (size_t i = 0; i < controller->n_signals; i++) {
        const size_t column = column_of(self, trial, NNL_COLUMN_OWN, i);
        nnl_panel *panel = add_panel(self, figure, trial, column);
        if (panel) {
            add_curve(self, panel, trial, column, NNL_LINE, nullptr);
        }
    }
}

static void add_signals(nnl_traces *self, const nnl_run *run, nnl_arena *arena) {
    const nnl_columns columns = nnl_columns_of(run, arena);
    const nnl_scenario *scenario = run->scenario;
    for (const nnl_trace_column *column = columns.items; column < columns.items + columns.n_traced;
         column++) {
        struct nnl_trace_signal signal = {column->name, column->unit, NNL_NO_RANGE,
                                          column->kind == NNL_COLUMN_INPUT};
        if (column->kind == NNL_COLUMN_INPUT) {
            signal.bounds = (nnl_range){scenario->actuators[column->index].min,
                                        scenario->actuators[column->index].max};
        } else if (column->kind == NNL_COLUMN_SIGNAL) {
            signal.bounds = scenario->limits[column->index];
        }
        if (nnl_find_name(NNL_NAMES(self->signals, self->n_signals), column->name) == NNL_NONE) {
            *NNL_PUSH(arena, struct nnl_trace_signal, self->signals, self->n_signals) = signal;
        }
    }
}

nnl_traces nnl_run_traces(const nnl_scenario *scenario, const nnl_trial *trials, nnl_arena *arena) {
    const nnl_scenario *world = trials[0].block[trials[0].lane].scenario;
    nnl_traces self = {.time_unit = scenario->plant_keys.time_unit};
    double *marks = nullptr;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const char *name = scenario->contenders[i].name;
        const nnl_outcome *outcome = &trials[i].outcome;
        const bool is_ok = outcome->status == NNL_RUN_OK;
        const char *title = is_ok
                                ? name
                                : nnl_format(arena, "%s (%s at %.4g)", name,
                                             nnl_run_status_names[outcome->status], outcome->time);
        *NNL_PUSH(arena, struct nnl_trace_info, self.runs, self.n_runs) =
            (struct nnl_trace_info){name, title, is_ok, outcome->samples > 0};
        add_signals(&self, &trials[i].block[trials[i].lane], arena);
    }
    for (size_t i = 0; i < world->n_events; i++) {
        const double at = world->events[i].at;
        if (at > 0 && (self.n_marks == 0 || marks[self.n_marks - 1] != at)) {
            *NNL_PUSH(arena, double, marks, self.n_marks) = at;
        }
    }
    self.marks = marks;
    return self;
}

nnl_status nnl_run_illustrate(nnl_study *study, const nnl_trial *trials, nnl_error *err) {
    nnl_arena *arena = study->arena;
    const size_t count = study->scenario->n_contenders;
    study->figures.traces = nnl_run_traces(study->scenario, trials, arena);
    painter self = {
        .study = study,
        .trials = trials,
        .count = count,
        .scenario = trials[0].block[trials[0].lane].scenario,
        .files = NNL_NEW(arena, const char *, count),
        .traces = &study->figures.traces,
    };
    for (size_t i = 0; i < count; i++) {
        const char *name = study->scenario->contenders[i].name;
        const nnl_outcome *outcome = &trials[i].outcome;
        const bool is_ok = outcome->status == NNL_RUN_OK;
        self.any_ok |= is_ok;
        self.longest = outcome->samples > trials[self.longest].outcome.samples ? i : self.longest;
        self.files[i] = nnl_format(arena, "%s.dat", name);
        FILE *file = nullptr;
        NNL_TRY(nnl_folder_create(study->folder, self.files[i], &file, err));
        for (size_t j = 0; j < trials[i].recorder.columns.count; j++) {
            nnl_write(file, "%s t %s", j == 0 ? "#" : "", trials[i].recorder.columns.items[j].name);
        }
        nnl_write(file, "\n");
        nnl_sketch_write(&trials[i].recorder.sketch, file);
    }
    if (trials[self.longest].outcome.samples == 0) {
        return NNL_OK;
    }
    add_comparisons(&self);
    NNL_TRY(nnl_run_animate(study, trials, err));
    for (size_t i = 0; i < count; i++) {
        NNL_TRY(nnl_run_draw_training(study, trials[i].block[trials[i].lane].controller, i, err));
        add_learning(&self, i);
    }
    return NNL_OK;
}
