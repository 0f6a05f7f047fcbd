/* Figures over time. */
#include "sim/identify/figures/figures.h"

#include "core/text.h"

enum { BUCKETS = 700, CLOSE_UP_ROWS = 300 };

/* The scored rows of a part between two rows, in a figure over time. */
typedef struct {
    nnl_identify_study *study;
    const nnl_assessment *scores;
    const bool *is_scored;
    size_t first, end;
    const double *times; /* or nullptr, to count rows from 1 */
    nnl_figure *figure;
} timeline;

/* centre + spread (plus - minus), where either column may be nullptr. */
typedef struct {
    const double *plus, *minus;
    double centre, spread;
} series;

static double value_at(series self, size_t row) {
    return self.centre +
           self.spread * ((self.plus ? self.plus[row] : 0) - (self.minus ? self.minus[row] : 0));
}

static double time_at(const timeline *self, size_t row) {
    return self->times ? self->times[row] : (double)row + 1;
}

/* Each bucket of rows keeps its lowest and highest point, so that thinning loses no spike. */
static nnl_range write_series(const timeline *self, series values, FILE *file) {
    const size_t bucket = (self->end - self->first) / BUCKETS + 1;
    nnl_range all = NNL_NO_RANGE;
    for (size_t start = self->first; start < self->end; start += bucket) {
        nnl_range own = NNL_NO_RANGE;
        size_t lowest = NNL_NONE;
        size_t highest = NNL_NONE;
        for (size_t row = start; row < nnl_at_most(start + bucket, self->end); row++) {
            const double value = value_at(values, row);
            if (self->is_scored[row] && isfinite(value)) {
                lowest = value < own.low ? row : lowest;
                highest = value > own.high ? row : highest;
                own = (nnl_range){value_at(values, lowest), value_at(values, highest)};
            }
        }
        const size_t rows[] = {nnl_at_most(lowest, highest), lowest < highest ? highest : lowest};
        for (size_t i = lowest == highest; lowest != NNL_NONE && i < 2; i++) {
            nnl_write(file, "%.9g %.9g\n", time_at(self, rows[i]), value_at(values, rows[i]));
            all = nnl_range_with(all, value_at(values, rows[i]));
        }
        nnl_write(file, "%s", lowest == NNL_NONE ? "\n" : "");
    }
    return all;
}

/* The panel grows to show it, but not far beyond `room`: a run that blows up must not flatten the
 * rest. */
static nnl_status add_series(const timeline *self, series values, nnl_curve curve, nnl_range room,
                             nnl_error *err) {
    FILE *file = nullptr;
    NNL_TRY(nnl_identify_curve(self->study, self->figure, curve, &file, err));
    const nnl_range own = write_series(self, values, file);
    nnl_range *shown = &self->figure->panels[self->figure->n_panels - 1].range;
    *shown = (nnl_range){fmin(shown->low, fmax(own.low, room.low)),
                         fmax(shown->high, fmin(own.high, room.high))};
    return NNL_OK;
}

static void begin_figure(timeline *self, const char *stem, const char *caption) {
    self->figure = nnl_figures_add(&self->study->figures, stem, caption,
                                   self->times ? "time (s)" : "row", self->study->arena);
    self->figure->x_range = (nnl_range){time_at(self, self->first), time_at(self, self->end - 1)};
}

static nnl_status draw_output(const timeline *self, size_t o, nnl_error *err) {
    const nnl_dynamic *model = &self->study->result.model;
    const nnl_panel *panel =
        nnl_figure_panel(self->figure, model->output_names[o], nnl_unit_of(model->output_units, o),
                         self->study->arena);
    series values = {self->scores->rows.targets[o], nullptr, model->outputs.centres[o],
                     model->outputs.spreads[o]};
    NNL_TRY(add_series(self, values, (nnl_curve){"measured", .stroke = NNL_MEASURED},
                       (nnl_range)NNL_ANY, err));
    const double span = panel->range.high - panel->range.low;
    const nnl_range room = {panel->range.low - span, panel->range.high + span};
    if (nnl_has_rival(self->study)) {
        values.minus = self->scores->errors[NNL_LINEAR_RUN][o];
        NNL_TRY(
            add_series(self, values,
                       (nnl_curve){"linear model", .stroke = NNL_FINE, .colour = NNL_LINEAR_COLOUR},
                       room, err));
    }
    values.minus = self->scores->errors[NNL_FREE_RUN][o];
    return add_series(self, values,
                      (nnl_curve){"model", .stroke = NNL_FINE, .colour = NNL_MODEL_COLOUR}, room,
                      err);
}

static nnl_status draw_simulation(timeline *self, const char *stem, const char *caption,
                                  nnl_error *err) {
    const nnl_dynamic *model = &self->study->result.model;
    begin_figure(self, stem, caption);
    for (size_t o = 0; o < nnl_at_most(model->n_outputs, NNL_MOST_DRAWN_OUTPUTS); o++) {
        NNL_TRY(draw_output(self, o, err));
    }
    for (size_t i = 0; i < nnl_at_most(model->n_inputs, NNL_MOST_DRAWN_INPUTS); i++) {
        const series values = {self->scores->rows.inputs[i], nullptr, model->inputs.centres[i],
                               model->inputs.spreads[i]};
        nnl_figure_panel(self->figure, model->input_names[i], nnl_unit_of(model->input_units, i),
                         self->study->arena);
        NNL_TRY(
            add_series(self, values, (nnl_curve){.stroke = NNL_GUIDE}, (nnl_range)NNL_ANY, err));
    }
    return NNL_OK;
}

static nnl_status draw_errors(timeline *self, const char *stem, const char *caption,
                              nnl_error *err) {
    static const struct {
        nnl_prediction kind;
        nnl_curve curve;
    } layers[] = {
        {NNL_LINEAR_RUN, {"linear model", .stroke = NNL_FINE, .colour = NNL_LINEAR_COLOUR}},
        {NNL_FREE_RUN, {"model, in free run", .stroke = NNL_FINE, .colour = NNL_MODEL_COLOUR}},
        {NNL_ONE_STEP,
         {"model, one step ahead", .stroke = NNL_FINE, .colour = NNL_ONE_STEP_COLOUR}},
    };
    const nnl_dynamic *model = &self->study->result.model;
    begin_figure(self, stem, caption);
    for (size_t o = 0; o < nnl_at_most(model->n_outputs, NNL_MOST_DRAWN_OUTPUTS); o++) {
        const double span = 2 * (model->outputs.highs[o] - model->outputs.lows[o]);
        nnl_figure_panel(self->figure,
                         nnl_format(self->study->arena, "error of %s", model->output_names[o]),
                         nnl_unit_of(model->output_units, o), self->study->arena);
        for (size_t i = !nnl_has_rival(self->study); i < NNL_COUNT(layers); i++) {
            const series values = {.plus = self->scores->errors[layers[i].kind][o],
                                   .spread = model->outputs.spreads[o]};
            NNL_TRY(add_series(self, values, layers[i].curve, (nnl_range){-span, span}, err));
        }
    }
    return NNL_OK;
}

/* Several files have no time in common. */
static timeline timeline_of(nnl_identify_study *study, const nnl_identify_part *part) {
    const nnl_dataset *rows = &part->scores->rows;
    bool *is_scored = NNL_NEW(study->arena, bool, rows->rows);
    timeline self = {study, part->scores, is_scored, .first = rows->rows};
    if (part->records->n_sources == 1 && !isnan(study->data.sample_time)) {
        self.times = part->records->times;
    }
    for (size_t i = 0; i < rows->n_stretches; i++) {
        const nnl_stretch stretch = rows->stretches[i];
        const size_t end = stretch.first + stretch.count;
        for (size_t row = stretch.first + stretch.unscored; row < end; row++) {
            is_scored[row] = true;
        }
        self.first = nnl_at_most(self.first, stretch.first + stretch.unscored);
        self.end = end > self.end ? end : self.end;
    }
    return self;
}

/* Whether the first output turns so often that its whole curve is a blot. */
static bool is_crowded(const timeline *self) {
    const double *y = self->scores->rows.targets[0];
    size_t crossings = 0;
    for (size_t row = self->first + 1; row < self->end; row++) {
        crossings += y[row] * y[row - 1] < 0;
    }
    return self->end - self->first > 3 * (size_t)CLOSE_UP_ROWS && crossings > BUCKETS / 10;
}

nnl_status nnl_draw_part(nnl_identify_study *study, const nnl_identify_part *part, nnl_error *err) {
    nnl_arena *arena = study->arena;
    timeline whole = timeline_of(study, part);
    NNL_TRY(draw_simulation(
        &whole, nnl_format(arena, "%s-fit", part->key),
        nnl_format(arena, "Measured and simulated in free run: %s", part->label), err));
    if (part == study->parts && is_crowded(&whole)) {
        timeline close = whole;
        close.first = whole.end - CLOSE_UP_ROWS;
        NNL_TRY(draw_simulation(&close, nnl_format(arena, "%s-close-up", part->key),
                                nnl_format(arena, "The last %d rows of the same", CLOSE_UP_ROWS),
                                err));
    }
    return draw_errors(&whole, nnl_format(arena, "%s-errors", part->key),
                       nnl_format(arena, "Residuals, measured less predicted: %s", part->label),
                       err);
}
