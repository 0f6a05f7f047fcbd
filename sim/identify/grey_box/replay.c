#include "sim/identify/grey_box/replay.h"

#define SAVED_ROWS 20 /* of allowance, for a burst */
static constexpr double FARTHEST =
    1e6; /* deviations of an output; beyond this a run has diverged */

static const double no_time[NNL_LANES];

/* Absurd trial values can make a plant a million times dearer to run. A NaN stops the solver. */
static void metered_rates(const nnl_plant_lanes *lanes, const double *t, const double *x,
                          double *dx) {
    nnl_replay *self = (nnl_replay *)lanes->plant;
    if (--self->credit >= 0) {
        self->box->plant.ops->rates(lanes, t, x, dx);
    } else {
        nnl_lanes_fill(self->metered.layout.n_states * lanes->width, NAN, dx);
    }
}

nnl_replay *nnl_replay_new(const nnl_box *box, size_t width, nnl_arena *arena) {
    nnl_replay *self = NNL_NEW(arena, nnl_replay, 1);
    self->box = box;
    self->ops = *box->plant.ops;
    self->ops.rates = metered_rates;
    self->metered = box->plant;
    self->metered.ops = &self->ops;
    self->lanes = nnl_plant_lanes_new(&self->metered, width, arena);
    self->solver =
        nnl_solver_new((nnl_solver_settings){(size_t)box->settings.solver, box->tolerance},
                       (nnl_dynamics){.lanes = &self->lanes}, arena);
    self->signals = NNL_NEW(arena, double, box->plant.layout.n_signals *width);
    self->outputs = NNL_NEW(arena, double, box->outputs.count *width);
    return self;
}

void nnl_replay_start(nnl_replay *self, const double *points, size_t count, double *const *inputs,
                      size_t first_input) {
    const nnl_box *box = self->box;
    const size_t width = self->lanes.width;
    self->inputs = inputs;
    self->first_input = first_input;
    self->has_lag = false;
    self->credit = SAVED_ROWS * box->allowance;
    for (size_t lane = 0; lane < width; lane++) {
        const double *point = points + (lane < count ? lane : 0) * box->point_size;
        nnl_lane_set(width, lane, box->plant.n_params, point, self->lanes.params);
        nnl_lane_set(width, lane, box->plant.layout.n_states, point + box->first_state,
                     self->signals);
        self->alive[lane] = lane < count && nnl_all_finite(box->point_size, point);
        self->lags[lane] = self->alive[lane] != 0 ? nnl_box_lag(box, point[box->delay_slot]) : 0;
        self->has_lag |= self->lags[lane] > 0;
    }
    nnl_plant_prepare(&self->lanes);
    nnl_solver_reset(self->solver, self->signals);
}

static double input_at(const nnl_replay *self, size_t input, size_t row, size_t back) {
    const nnl_box *box = self->box;
    const size_t column = box->columns[input];
    const size_t from = row > self->first_input + back ? row - back : self->first_input;
    return box->inputs.centres[column] + box->inputs.spreads[column] * self->inputs[column][from];
}

/* Gives each lane the input of its rounded lag before `row`, but at least `least` rows before. */
NNL_INLINE void hold(size_t width, const nnl_replay *self, size_t row, double (*whole)(double),
                     size_t least) {
    for (size_t i = 0; i < self->box->plant.layout.n_inputs; i++) {
        double *inputs = self->lanes.inputs + i * width;
        nnl_lanes_fill(width, input_at(self, i, row, least), inputs);
        for (size_t lane = 0; self->has_lag && lane < width; lane++) {
            inputs[lane] =
                input_at(self, i, row, (size_t)fmax(whole(self->lags[lane]), (double)least));
        }
    }
}

NNL_INLINE void observe(size_t width, nnl_replay *self, size_t row) {
    const nnl_box *box = self->box;
    if (box->has_computed) {
        hold(width, self, row, ceil, 1);
        box->plant.ops->observe(&self->lanes, no_time, self->signals,
                                self->signals + box->plant.layout.n_states * width);
    }
    for (size_t o = 0; o < box->outputs.count; o++) {
        const double *signal = self->signals + box->signals[o] * width;
        const double centre = box->outputs.centres[o];
        const double factor = 1 / box->outputs.spreads[o];
        NNL_EACH_LANE (lane, width) {
            const double scaled = (signal[lane] - centre) * factor;
            self->alive[lane] = fabs(scaled) < FARTHEST ? self->alive[lane] : 0;
            self->outputs[o * width + lane] = self->alive[lane] != 0 ? scaled : NAN;
        }
    }
}

/* The part of the sample before a delayed input changes, or the part after. */
NNL_INLINE void advance(size_t width, nnl_replay *self, bool is_early) {
    double spans[NNL_LANES];
    for (size_t lane = 0; lane < width; lane++) {
        const double early = self->has_lag ? self->lags[lane] - floor(self->lags[lane]) : 0;
        spans[lane] = self->alive[lane] * self->box->sample_time * (is_early ? early : 1 - early);
    }
    if (!nnl_lanes_any(width, spans)) {
        return;
    }
    const nnl_fault *faults = nnl_solver_advance(self->solver, no_time, spans, self->signals);
    for (size_t lane = 0; faults && lane < width; lane++) {
        self->alive[lane] *= faults[lane].kind == NNL_FAULT_NONE;
    }
}

NNL_INLINE void play_row(size_t width, nnl_replay *self, size_t row) {
    const double allowance = self->box->allowance;
    self->credit = nnl_min(self->credit + allowance, SAVED_ROWS * allowance);
    observe(width, self, row);
    if (self->has_lag) {
        hold(width, self, row, ceil, 0);
        advance(width, self, true);
    }
    hold(width, self, row, floor, 0);
    advance(width, self, false);
}

NNL_CLONED void nnl_replay_row(nnl_replay *self, size_t row) {
    NNL_AT_WIDTH(self->lanes.width, play_row, self, row);
}
