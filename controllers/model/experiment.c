#include "controllers/model/experiment.h"

#include "controllers/rehearsal.h"
#include <string.h>

enum {
    FEWEST_ROWS = 2500,
    MOST_ROWS = 40000,
    TIMES_IN_ALL = 300,
    SHORTEST_RECORD = 24,
    LONGEST_DELAY = 2000
};

static constexpr double LEVEL_MARGIN =
    0.15; /* of the working range: how far the levels go beyond it */
static constexpr double ESCAPE_MARGIN = 0.6; /* likewise, before the record is ended */
static constexpr double ESCAPE_PEAKS =
    2.0; /* an unstable plant's states may stray so many times their peaks */

typedef struct {
    nnl_model_experiment *made;
    nnl_rehearsal *stage;
    nnl_rng rng;
    nnl_range *ranges; /* of the outputs */
    nnl_dataset states;
    size_t row;
    double strength; /* falls with each escape */
    nnl_matrix gain;
    double *levels, *z, *last_states, *dither, *command;
    nnl_arena *arena;
} experimenter;

static double draw_log(experimenter *self, double low, double high) {
    return exp(nnl_rng_uniform(&self->rng, log(low), log(high)));
}

static size_t whole_samples(double delay, double sample_time) {
    return (size_t)fmin(floor(delay / sample_time + 1e-9), LONGEST_DELAY + 1);
}

/* Whole samples of dead time only shift the records, so the regulator need not fight them. */
static bool take_out_delays(nnl_model_experiment *self, nnl_arena *arena) {
    nnl_rig *rig = &self->rig;
    const nnl_layout *layout = rig->plant->layout;
    nnl_actuator *actuators = NNL_COPY(arena, nnl_actuator, rig->actuators, layout->n_inputs);
    nnl_sensor *sensors = NNL_COPY(arena, nnl_sensor, rig->sensors, layout->n_signals);
    double earliest = INFINITY;
    for (size_t i = 0; i < self->outline.n_signals; i++) {
        earliest = fmin(earliest, sensors[self->outline.signals[i]].delay);
    }
    const size_t common = whole_samples(earliest, rig->sample_time);
    for (size_t i = 0; i < layout->n_signals; i++) {
        sensors[i].delay = fmax(sensors[i].delay - (double)common * rig->sample_time, 0);
    }
    bool is_bearable = true;
    self->delays = NNL_NEW(arena, size_t, layout->n_inputs);
    for (size_t i = 0; i < layout->n_inputs; i++) {
        const size_t own = whole_samples(actuators[i].delay, rig->sample_time);
        actuators[i].delay = fmax(actuators[i].delay - (double)own * rig->sample_time, 0);
        self->delays[i] = own + common;
        is_bearable &= self->delays[i] <= LONGEST_DELAY;
    }
    rig->actuators = actuators;
    rig->sensors = sensors;
    return is_bearable;
}

static bool has_escaped(const experimenter *self) {
    const nnl_outline *outline = &self->made->outline;
    const nnl_rig *rig = &self->made->rig;
    const double *signals = self->stage->signals;
    bool is_out = false;
    for (size_t o = 0; o < rig->plant->layout->n_outputs; o++) {
        const double margin = ESCAPE_MARGIN * outline->pace.spans[o];
        const double y = signals[outline->signals[o]];
        is_out |= !(y > self->ranges[o].low - margin && y < self->ranges[o].high + margin);
    }
    for (size_t i = 0; i < outline->n_states; i++) {
        const size_t state = outline->states[i];
        const double home = outline->home.signals[state];
        const double room = outline->pace.peaks[i] + fabs(rig->initial[state] - home);
        is_out |=
            signals[state] < rig->limits[state].low || signals[state] > rig->limits[state].high;
        is_out |= outline->radius > 1 + 1e-6 && room > 0 &&
                  fabs(signals[state] - home) > ESCAPE_PEAKS * room;
    }
    return is_out;
}

/* Half the time the gain is designed where the plant now is, in case home's does not suit there. */
static void choose_goal(experimenter *self) {
    const nnl_outline *outline = &self->made->outline;
    const nnl_point here = {self->stage->signals, self->stage->applied};
    nnl_arena *brief = nnl_arena_within(self->arena);
    nnl_pace pace = outline->pace;
    pace.weight *= draw_log(self, 0.5, 50);
    const nnl_linear local = nnl_outline_slopes(outline, &self->made->rig, here, brief);
    nnl_matrix gain = nnl_pace_gain(&pace, &local, brief);
    if (!nnl_matrix_is_finite(gain) || nnl_rng_uniform(&self->rng, 0, 1) < 0.5) {
        gain = nnl_pace_gain(&pace, &outline->system, brief);
    }
    nnl_matrix_place(self->gain, 0, 0, gain);
    nnl_arena_free(brief);
    for (size_t o = 0; o < pace.n_outputs; o++) {
        const double margin = LEVEL_MARGIN * pace.spans[o];
        const double level = nnl_rng_uniform(&self->rng, self->ranges[o].low - margin,
                                             self->ranges[o].high + margin);
        self->levels[o] += sqrt(self->strength) * (level - self->levels[o]);
    }
}

/* Returns for how many samples the new steps hold. */
static size_t choose_dither(experimenter *self, double *change) {
    const nnl_outline *outline = &self->made->outline;
    const double size = self->strength * draw_log(self, 0.05, 1);
    for (size_t i = 0; i < self->gain.rows; i++) {
        const nnl_actuator *actuator = &self->made->rig.actuators[i];
        const double reach =
            fmin(outline->pace.peaks[outline->n_states + i] + 2 * actuator->dead_zone,
                 (actuator->max - actuator->min) / 2);
        const double level = size * reach * nnl_rng_uniform(&self->rng, -1, 1);
        change[i] = level - self->dither[i];
        self->dither[i] = level;
    }
    return (size_t)draw_log(self, 1 + outline->pace.time / 10, 2 + outline->pace.time);
}

/* Adds the regulator's move to the one in `command`, and records the sample. */
static bool play_sample(experimenter *self) {
    const nnl_outline *outline = &self->made->outline;
    const nnl_dataset *records = &self->made->records;
    nnl_rehearsal *stage = self->stage;
    for (size_t i = 0; i < outline->n_states; i++) {
        const double x = self->states.targets[i][self->row] = stage->signals[outline->states[i]];
        self->z[i] = stage->k > 0 ? x - self->last_states[i] : 0;
        self->last_states[i] = x;
    }
    for (size_t o = 0; o < outline->pace.n_outputs; o++) {
        self->z[outline->n_states + o] = stage->signals[outline->signals[o]] - self->levels[o];
    }
    for (size_t i = 0; i < records->n_inputs; i++) {
        self->command[i] +=
            stage->applied[i] - nnl_dot(self->gain.columns, nnl_row(self->gain, i), self->z);
    }
    nnl_rehearsal_apply(stage, self->command);
    for (size_t i = 0; i < records->n_inputs; i++) {
        records->inputs[i][self->row] = stage->applied[i];
        self->command[i] = 0;
    }
    for (size_t i = 0; i < records->n_targets; i++) {
        records->targets[i][self->row] = stage->measured[outline->signals[i]];
    }
    self->row++;
    return nnl_rehearsal_advance(stage) && !has_escaped(self);
}

/* Plays until row `end` or an escape, and gives the rows that are worth keeping. */
static size_t play_record(experimenter *self, nnl_point from, size_t end) {
    const nnl_outline *outline = &self->made->outline;
    nnl_rehearsal *stage = self->stage;
    nnl_rehearsal_start(stage, from, (nnl_rng){nnl_rng_next(&self->rng)});
    memset(self->dither, 0, self->gain.rows * sizeof *self->dither);
    memcpy(self->levels, stage->references, outline->pace.n_outputs * sizeof *self->levels);
    for (size_t next_goal = 0, next_dither = 0; self->row < end;) {
        if (stage->k == next_goal) {
            choose_goal(self);
            next_goal += (size_t)(outline->pace.time * draw_log(self, 1.5, 8));
            self->strength = nnl_min(1, 1.04 * self->strength);
        }
        if (stage->k == next_dither) {
            next_dither += choose_dither(self, self->command);
        }
        if (!play_sample(self)) {
            self->strength *= 0.8;
            return stage->k > 2 ? stage->k - 2 : 0;
        }
    }
    return stage->k;
}

/* Records start in turn at home and where the scenario does, which may lie far from there. */
static void play_all(experimenter *self) {
    nnl_model_experiment *made = self->made;
    const nnl_point starts[] = {
        made->outline.home, {(double *)made->rig.initial, made->rig.plant->operating_point.inputs}};
    const size_t rows = made->records.rows;
    nnl_stretch *stretches = nullptr;
    size_t count = 0;
    for (size_t tries = 0; self->row + SHORTEST_RECORD < rows && tries < rows / SHORTEST_RECORD;
         tries++) {
        const size_t first = self->row;
        const size_t end = first + rows / 4 < rows ? first + rows / 4 : rows;
        const size_t kept = play_record(self, starts[tries % 2], end);
        self->row = first + (kept >= SHORTEST_RECORD ? kept : 0);
        if (self->row > first) {
            *NNL_PUSH(self->arena, nnl_stretch, stretches, count) = (nnl_stretch){first, kept, 0};
        }
    }
    made->records.stretches = stretches;
    made->records.n_stretches = count;
}

nnl_status nnl_model_experiment_run(const nnl_design *task, nnl_rng rng, nnl_model_experiment *self,
                                    nnl_error *err) {
    nnl_arena *arena = task->arena;
    const nnl_outline *outline = &self->outline;
    const char *name = task->made->type->info.name;
    const size_t m = task->layout->n_inputs;
    const size_t p = task->layout->n_outputs;
    *self = (nnl_model_experiment){.rig = *task->rig};
    NNL_TRY(nnl_outline_find(task, &self->outline, err));
    if (!take_out_delays(self, arena)) {
        return NNL_FAIL(err, task->node->at,
                        "%s takes a dead time of at most %d samples; lengthen sample_time", name,
                        LONGEST_DELAY);
    }
    const size_t rows =
        (size_t)nnl_clamp(TIMES_IN_ALL * outline->pace.time, FEWEST_ROWS, MOST_ROWS);
    self->records = nnl_dataset_new(rows, m, outline->n_signals, arena);
    experimenter run = {
        .made = self,
        .stage = nnl_rehearsal_new(&self->rig, arena),
        .rng = rng,
        .ranges = NNL_NEW(arena, nnl_range, p),
        .states = nnl_dataset_new(rows, 0, outline->n_states, arena),
        .strength = 1,
        .gain = nnl_matrix_new(m, outline->n_states + p, arena),
        .levels = NNL_NEW(arena, double, p),
        .z = NNL_NEW(arena, double, outline->n_states + p),
        .last_states = NNL_NEW(arena, double, outline->n_states),
        .dither = NNL_NEW(arena, double, m),
        .command = NNL_NEW(arena, double, m),
        .arena = arena,
    };
    for (size_t o = 0; o < p; o++) {
        run.ranges[o] = nnl_working_range(task->rig, o);
    }
    play_all(&run);
    if (nnl_dataset_scored_rows(&self->records) < rows / 4) {
        return NNL_FAIL(
            err, task->node->at,
            "%s could not keep the plant near the reference's range for its experiment; "
            "widen the actuator's limits, shorten sample_time, or give a model file",
            name);
    }
    self->states = nnl_scaling_fit(run.states.targets, outline->n_states, &self->records,
                                   NNL_STANDARDISED, arena);
    return NNL_OK;
}

nnl_samples nnl_model_experiment_samples(const nnl_model_experiment *self, nnl_arena *arena) {
    const nnl_layout *layout = self->rig.plant->layout;
    const char **names = NNL_NEW(arena, const char *, layout->n_inputs + layout->n_outputs);
    double **inputs = NNL_NEW(arena, double *, layout->n_inputs);
    size_t longest = 0;
    for (size_t i = 0; i < layout->n_inputs; i++) {
        names[i] = layout->inputs[i].name;
        inputs[i] = NNL_NEW(arena, double, self->records.rows + self->delays[i]);
        memcpy(inputs[i], self->records.inputs[i], self->records.rows * sizeof(double));
        inputs[i] += self->delays[i];
        longest = self->delays[i] > longest ? self->delays[i] : longest;
    }
    for (size_t o = 0; o < layout->n_outputs; o++) {
        names[layout->n_inputs + o] = nnl_layout_output(layout, o)->name;
    }
    nnl_stretch *stretches = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < self->records.n_stretches; i++) {
        const nnl_stretch record = self->records.stretches[i];
        if (record.count > longest) {
            *NNL_PUSH(arena, nnl_stretch, stretches, count) =
                (nnl_stretch){record.first, record.count - longest, 0};
        }
    }
    return (nnl_samples){.data = {self->records.rows, layout->n_inputs, layout->n_outputs, inputs,
                                  self->records.targets, stretches, count},
                         .input_names = names,
                         .target_names = names + layout->n_inputs};
}
