#include "sim/report/envelope.h"

#include "core/math/statistics.h"
#include "core/text.h"
#include "sim/loop/glimpse.h"

/* A line has the time and the share of runs still going, and then these for each signal. */
enum { TIME = 1, GOING, FIRST_OF_SIGNALS };
enum { LOW, HIGH, MEDIAN, ERROR_LOW, ERROR_HIGH, ERROR_MEDIAN, TARGET, COLUMNS };

typedef struct {
    nnl_study *study;
    const nnl_envelope *envelopes;
    size_t count;
    nnl_range ranges[NNL_GLIMPSE_SIGNALS][COLUMNS];
    size_t hardiest; /* the envelope with the most runs that finish */
    double most_going;
    bool any_fail;
} painter;

/* Returns how many runs are still going. `room` takes three values for each. */
static size_t measure(const nnl_scenario *scenario, const nnl_envelope *envelope, size_t scored,
                      size_t point, double *room, double *columns) {
    static const double shares[] = {[LOW] = 0.05, [HIGH] = 0.95, [MEDIAN] = 0.5};
    const bool is_angle = scenario->plant.layout.signals[scenario->scored[scored]].is_angle;
    double *errors = room + envelope->count;
    double *targets = errors + envelope->count;
    size_t count = 0;
    for (size_t i = 0; i < envelope->count; i++) {
        const float *glimpse = envelope->glimpses + i * nnl_glimpse_size(scenario);
        room[count] = glimpse[nnl_glimpse_place(scored, false, point)];
        targets[count] = glimpse[nnl_glimpse_place(scored, true, point)];
        errors[count] = nnl_difference(targets[count], room[count], is_angle);
        count += isfinite(errors[count]) != 0;
    }
    for (size_t i = 0; i < NNL_COUNT(shares); i++) {
        columns[i] = nnl_quantile(room, count, shares[i]);
        columns[ERROR_LOW + i] = nnl_quantile(errors, count, shares[i]);
    }
    columns[TARGET] = nnl_quantile(targets, count, 0.5);
    return count;
}

static const char *file_of(const painter *self, size_t index) {
    return nnl_format(self->study->arena, "envelope_%zu.dat", index + 1);
}

/* Runs on their way to failing would flatten the rest, so while some fail only the median sets the
 * scale. */
static nnl_status write_envelope(painter *self, size_t index, nnl_error *err) {
    const nnl_scenario *scenario = self->study->scenario;
    const nnl_envelope *envelope = &self->envelopes[index];
    double *room = NNL_NEW(self->study->arena, double, 3 * envelope->count);
    double columns[COLUMNS];
    const double going =
        (double)measure(scenario, envelope, 0, NNL_GLIMPSE_POINTS - 1, room, columns) /
        (double)envelope->count;
    FILE *file = nullptr;
    NNL_TRY(nnl_folder_create(self->study->folder, file_of(self, index), &file, err));
    for (size_t point = 0; point < NNL_GLIMPSE_POINTS; point++) {
        for (size_t i = 0; i < nnl_glimpse_signals(scenario); i++) {
            const size_t count = measure(scenario, envelope, i, point, room, columns);
            if (i == 0) {
                nnl_write(
                    file, "\n%.9g %.6g",
                    nnl_clock_time(&scenario->clock, nnl_glimpse_row(&scenario->clock, point)),
                    100 * (double)count / (double)envelope->count);
            }
            for (size_t j = 0; j < COLUMNS; j++) {
                const bool is_middle = j == MEDIAN || j == ERROR_MEDIAN;
                nnl_write(file, " %.7g", columns[j]);
                self->ranges[i][j] = nnl_range_with(
                    self->ranges[i][j],
                    j == TARGET || going > 0.95 || (is_middle && going > 0.5) ? columns[j] : NAN);
            }
        }
    }
    self->any_fail |= going < 1;
    self->hardiest = going > self->most_going ? index : self->hardiest;
    self->most_going = fmax(self->most_going, going);
    return NNL_OK;
}

static void add_curves(const painter *self, nnl_panel *panel, size_t column, nnl_stroke stroke) {
    for (size_t i = 0; i < self->count; i++) {
        *NNL_PUSH(self->study->arena, nnl_curve, panel->curves, panel->n_curves) =
            (nnl_curve){stroke == NNL_BAND ? nullptr : self->envelopes[i].name,
                        file_of(self, i),
                        TIME,
                        column,
                        stroke,
                        i};
    }
}

static void add_signal(const painter *self, nnl_figure *figure, size_t scored, bool of_errors) {
    const nnl_scenario *scenario = self->study->scenario;
    const nnl_variable_info *signal = &scenario->plant.layout.signals[scenario->scored[scored]];
    const size_t low = of_errors ? ERROR_LOW : LOW;
    const size_t first = FIRST_OF_SIGNALS + scored * COLUMNS;
    nnl_arena *arena = self->study->arena;
    nnl_panel *panel =
        nnl_figure_panel(figure, nnl_format(arena, "%s%s", signal->name, of_errors ? " error" : ""),
                         signal->unit, arena);
    add_curves(self, panel, first + low, NNL_BAND);
    if (!of_errors) {
        *NNL_PUSH(arena, nnl_curve, panel->curves, panel->n_curves) = (nnl_curve){
            "target", file_of(self, self->hardiest), TIME, first + TARGET, NNL_TARGET, 0};
        panel->range = self->most_going > 0.5 ? self->ranges[scored][TARGET] : NNL_NO_RANGE;
    }
    add_curves(self, panel, first + low + MEDIAN, NNL_LINE);
    for (size_t j = low; self->most_going > 0.5 && j <= low + MEDIAN; j++) {
        panel->range = nnl_range_around(panel->range, self->ranges[scored][j]);
    }
}

nnl_status nnl_draw_envelopes(nnl_study *study, const nnl_envelope *envelopes, size_t count,
                              const char *runs, nnl_error *err) {
    const nnl_scenario *scenario = study->scenario;
    nnl_arena *arena = study->arena;
    painter self = {.study = study, .envelopes = envelopes, .count = count};
    for (size_t i = 0; i < (size_t)NNL_GLIMPSE_SIGNALS * COLUMNS; i++) {
        self.ranges[i / COLUMNS][i % COLUMNS] = NNL_NO_RANGE;
    }
    for (size_t i = 0; i < count; i++) {
        NNL_TRY(write_envelope(&self, i, err));
    }
    for (int of_errors = 0; of_errors < 2; of_errors++) {
        const char *caption =
            nnl_format(arena, "%s in %s: the median, and from 5%% to 95%% of those still going",
                       of_errors ? "Error" : "Tracking", runs);
        nnl_figure *figure = nnl_figures_add(
            &study->figures, of_errors ? "envelope_error" : "envelope", caption,
            nnl_axis_label("time", study->scenario->plant_keys.time_unit, arena), arena);
        figure->x_range = (nnl_range){0, nnl_clock_time(&scenario->clock, scenario->clock.last)};
        for (size_t i = 0; i < nnl_glimpse_signals(scenario); i++) {
            add_signal(&self, figure, i, of_errors);
        }
        if (self.any_fail && !of_errors) {
            nnl_panel *panel = nnl_figure_panel(figure, "still going", "%", arena);
            panel->range = (nnl_range){0, 100};
            add_curves(&self, panel, GOING, NNL_STAIRS);
        }
    }
    return NNL_OK;
}
