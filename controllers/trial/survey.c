#include "controllers/trial/survey.h"

enum { MOST_SAMPLES = 20000, RANDOM_TESTS = 12 };

static constexpr double RESPONSE = 0.63; /* of a signal's scale */

typedef struct {
    const nnl_design *task;
    const nnl_nominal *plant;
    double *signals, *inputs;
    size_t length;
} bench;

double nnl_trial_room(const nnl_design *task, size_t signal) {
    const nnl_range limit = task->rig->limits[signal];
    const double centre = task->rig->plant->operating_point.signals[signal];
    /* A plant may rest on a limit, as an empty tank does. */
    return fmin(limit.high > centre ? limit.high - centre : INFINITY,
                limit.low < centre ? centre - limit.low : INFINITY);
}

static double departure(const bench *self, size_t signal) {
    return fabs(self->signals[signal] - self->plant->operating_point.signals[signal]);
}

static bool is_watched(const nnl_design *task, size_t signal) {
    return isfinite(nnl_trial_room(task, signal)) ||
           nnl_layout_output_of(task->layout, signal) != NNL_NONE;
}

/* An output without limits is given twice the furthest that it starts or is sent from the
 * operating point. */
static double room_of(const nnl_design *task, size_t signal) {
    const size_t output = nnl_layout_output_of(task->layout, signal);
    const double room = nnl_trial_room(task, signal);
    if (isfinite(room) || output == NNL_NONE) {
        return room;
    }
    const double centre = task->rig->plant->operating_point.signals[signal];
    const nnl_range range = task->rig->references[output].range;
    const double furthest = fmax(fabs(task->rig->initial[signal] - centre),
                                 fmax(range.high - centre, centre - range.low));
    return furthest > 0 ? 2 * furthest : INFINITY;
}

/* Holds one input at one end, whatever the limits, until each watched signal has crossed its mark.
 * `peaks` grow to what was reached, and `times` fall to the first crossing. */
static void push(const bench *self, size_t test, const double *marks, double *peaks,
                 size_t *times) {
    const nnl_layout *layout = self->task->layout;
    const nnl_actuator *actuator = &self->task->rig->actuators[test / 2];
    for (size_t i = 0; i < layout->n_inputs; i++) {
        self->inputs[i] = self->plant->operating_point.inputs[i];
    }
    self->inputs[test / 2] = test % 2 ? actuator->min : actuator->max;
    self->plant->reset(self->plant->self, self->plant->operating_point.signals);
    bool waits = true;
    for (size_t k = 1; waits && k <= self->length &&
                       self->plant->step(self->plant->self, self->inputs, self->signals);
         k++) {
        waits = false;
        for (size_t i = 0; i < layout->n_signals; i++) {
            peaks[i] = fmax(peaks[i], departure(self, i));
            if (marks[i] > 0 && departure(self, i) >= marks[i] && (times[i] == 0 || k < times[i])) {
                times[i] = k;
            }
            waits |= peaks[i] < marks[i];
        }
    }
}

/* The peaks of all signals, under random inputs, until a watched signal leaves its scale. */
static void shake(const bench *self, const nnl_trial_survey *survey, nnl_rng *rng, double *peaks) {
    const nnl_layout *layout = self->task->layout;
    const nnl_actuator *actuators = self->task->rig->actuators;
    self->plant->reset(self->plant->self, self->plant->operating_point.signals);
    bool inside = true;
    for (size_t k = 0; inside && k < 4 * survey->slowest; k++) {
        for (size_t i = 0; i < layout->n_inputs; i++) {
            if (k == 0 || nnl_rng_uniform(rng, 0, (double)survey->fastest) < 2) {
                self->inputs[i] = nnl_rng_next(rng) & 1U ? actuators[i].min : actuators[i].max;
            }
        }
        inside = self->plant->step(self->plant->self, self->inputs, self->signals);
        for (size_t i = 0; inside && i < layout->n_signals; i++) {
            inside = survey->scales[i] == 0 || departure(self, i) <= survey->scales[i] || k == 0;
        }
        for (size_t i = 0; inside && i < layout->n_signals; i++) {
            peaks[i] = fmax(peaks[i], departure(self, i));
        }
    }
}

/* A watched signal's scale is its room, or what the input can reach if that is less. */
static void survey_watched(const bench *self, nnl_trial_survey *survey) {
    const nnl_design *task = self->task;
    const size_t n = task->layout->n_signals;
    double *marks = NNL_NEW(task->arena, double, n);
    double *peaks = NNL_NEW(task->arena, double, n);
    size_t *times = NNL_NEW(task->arena, size_t, n);
    for (size_t i = 0; i < n; i++) {
        marks[i] = is_watched(task, i) ? room_of(task, i) : 0;
    }
    for (size_t test = 0; test < 2 * task->layout->n_inputs; test++) {
        push(self, test, marks, peaks, times);
    }
    for (size_t i = 0; i < n; i++) {
        survey->scales[i] = fmin(marks[i], peaks[i]);
        marks[i] = RESPONSE * survey->scales[i];
        peaks[i] = 0;
        times[i] = 0;
    }
    for (size_t test = 0; test < 2 * task->layout->n_inputs; test++) {
        push(self, test, marks, peaks, times);
    }
    for (size_t i = 0; i < n; i++) {
        if (times[i] > survey->slowest && nnl_layout_output_of(task->layout, i) != NNL_NONE) {
            survey->slowest = times[i];
        }
        if (times[i] > 0 && times[i] < survey->fastest) {
            survey->fastest = times[i];
        }
    }
}

nnl_trial_survey nnl_trial_survey_of(const nnl_design *task) {
    const nnl_layout *layout = task->layout;
    const bench self = {
        .task = task,
        .plant = task->rig->plant,
        .signals = NNL_NEW(task->arena, double, layout->n_signals),
        .inputs = NNL_NEW(task->arena, double, layout->n_inputs),
        .length = (size_t)fmin(ceil(task->rig->duration / task->rig->sample_time), MOST_SAMPLES),
    };
    nnl_trial_survey survey = {NNL_NEW(task->arena, double, layout->n_signals), 1, self.length};
    survey_watched(&self, &survey);
    double *peaks = NNL_NEW(task->arena, double, layout->n_signals);
    nnl_rng rng = {1}; /* the scales belong to the plant, and not to a seed */
    for (size_t test = 0; test < RANDOM_TESTS; test++) {
        shake(&self, &survey, &rng, peaks);
    }
    for (size_t i = 0; i < layout->n_signals; i++) {
        if (survey.scales[i] == 0) {
            survey.scales[i] = peaks[i] > 0 ? peaks[i] : 1;
        }
    }
    return survey;
}
