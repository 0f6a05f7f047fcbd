#include "controllers/nn_str/rehearsal.h"

#include "controllers/step/guard.h"
#include <string.h>

#define ACTIVITY_WEIGHT                                                      \
    0.1 /* of a move of one input scale, beside an error of one output scale \
         */
static constexpr double MODEL_WEIGHT =
    3.0; /* of errors from a reference model, which asks to be followed closely */
static constexpr double LOST = 30.0; /* output scales */
static constexpr double WORTHWHILE =
    0.98; /* a choice leaves its default only to lower the cost by this factor */

enum { MOST = NNL_STR_MOST_SIGNALS, LONGEST_HOLD = 4000, PLAIN_STAGES = 3, PASSES = 2 };

/* The level is a share of the output's scale, and the load of the input's. */
static const struct {
    double level, gain, load;
} stages[] = {{1, 1, 0},    {-1, 1, 0},    {1, 1, 0},      {-0.4, 1, 0},
              {0.4, 1, 0},  {0.4, 1, 0.2}, {-0.3, 2, 0.2}, {0.7, 2, 0},
              {-0.8, 2, 0}, {0.1, 0.7, 0}, {0.8, 0.7, 0},  {-0.6, 0.7, 0}};

/* Each choice's first value, step and bounds. The response's depend on the plant. */
static const struct {
    double first, factor, low, high;
} grid[NNL_STR_CHOICES] = {
    [NNL_STR_RESPONSE] = {1, 1.6, 0.03, INFINITY}, [NNL_STR_OBSERVER] = {2, 2.5, 0.1, 40},
    [NNL_STR_LEVEL_BEND] = {0.3, 4, 0.07, 1.3},    [NNL_STR_DRIVE_BEND] = {0.03, 10, 0.002, 0.4},
    [NNL_STR_AGILITY] = {10, 8, 0.1, 700},         [NNL_STR_REACH] = {30, 6, 0.1, 200},
    [NNL_STR_DAMPING] = {1, 2, 0.4, 4.1},
};

typedef struct {
    const nnl_design *task;
    const nnl_str_survey *survey;
    size_t hold;           /* samples in a stage */
    double *inputs, *seen; /* every sample's, for the delays */
    double *signals;
} theatre;

typedef struct {
    double cost;
    bool holds; /* through the stages in which the plant is unchanged */
} verdict;

/* One of `width` signals at a fractional sample; before the first it is the first. */
static double recalled(const double *log, size_t width, double sample) {
    const double at = fmax(sample, 0);
    const double fraction = at - floor(at);
    const double *before = log + (size_t)at * width;
    return fraction > 0 ? *before + fraction * (before[width] - *before) : *before;
}

static void measure(const theatre *self, size_t k, nnl_rng *rng, double *measured) {
    const nnl_rig *rig = self->task->rig;
    const nnl_layout *layout = self->task->layout;
    const size_t p = layout->n_outputs;
    for (size_t i = 0; i < p; i++) {
        const nnl_sensor *sensor = &rig->sensors[layout->outputs[i]];
        const double noise = hypot(sensor->noise, sensor->resolution / sqrt(12));
        self->seen[k * p + i] = self->signals[layout->outputs[i]];
        measured[i] = recalled(self->seen + i, p, (double)k - sensor->delay / rig->sample_time) +
                      noise * sqrt(3) * nnl_rng_uniform(rng, -1, 1);
    }
}

/* Limits `u` in place and advances the plant. Returns the moves' cost, or NaN if it diverged. */
static double actuate(const theatre *self, const nnl_str *law, size_t k, double *u) {
    const nnl_rig *rig = self->task->rig;
    const size_t m = self->task->layout->n_inputs;
    const size_t stage = k / self->hold;
    double felt[MOST];
    double cost = 0;
    for (size_t j = 0; j < m; j++) {
        const nnl_str_input *input = &law->inputs[j];
        const nnl_actuator *actuator = &rig->actuators[j];
        const double last = self->inputs[k * m + j];
        u[j] = nnl_limit_input(u[j], last, input->min, input->max, input->most_move);
        self->inputs[(k + 1) * m + j] = u[j];
        cost += ACTIVITY_WEIGHT * fabs(u[j] - last) / input->scale;
        double late =
            recalled(self->inputs + j, m, (double)(k + 1) - actuator->delay / rig->sample_time);
        late -= nnl_clamp(late, -actuator->dead_zone, actuator->dead_zone);
        felt[j] = input->centre + stages[stage].gain * (late - input->centre) +
                  stages[stage].load * input->scale;
        /* Beyond the actuator's range the plant's equations may mean nothing. */
        felt[j] = nnl_clamp(felt[j], input->min, input->max);
    }
    return rig->plant->step(rig->plant->self, felt, self->signals) ? cost : NAN;
}

/* Writes the references, advances their models, and returns the errors' cost, or NaN if lost. */
static double follow(const theatre *self, const nnl_str *law, size_t k,
                     double models[][NNL_FILTER_MOST_ORDER], double *references) {
    const nnl_layout *layout = self->task->layout;
    double cost = 0;
    for (size_t i = 0; i < layout->n_outputs; i++) {
        const nnl_str_output *output = &law->outputs[i];
        const nnl_range range = self->task->rig->references[i].range;
        const double level = (i % 2 ? -0.7 : 1) * stages[k / self->hold].level;
        /* A reference that never moves is nudged, or nothing would show the loop's speed. */
        const double swing = range.high > range.low ? (range.high - range.low) / 2
                                                    : 0.2 * output->scale / output->model.gain;
        references[i] = (range.low + range.high) / 2 + level * swing;
        const double wanted = nnl_filter_output(&output->model, models[i], references[i]);
        const double y = self->signals[layout->outputs[i]];
        const double error = fabs(nnl_difference(y, wanted, output->is_angle)) / output->scale;
        nnl_filter_advance(&output->model, models[i], references[i]);
        /* An error that lasts counts for more than one that no law could avoid. */
        const double lasting = k % self->hold > self->hold / 2 ? 2 : 1;
        const double weight = lasting * (output->model.order > 0 ? MODEL_WEIGHT : 1);
        cost += error < LOST ? weight * error : NAN;
    }
    return cost;
}

/* What happens there is mostly luck, and must not outweigh all the rest. */
static bool is_just_after_gain_change(const theatre *self, size_t k) {
    const size_t stage = k / self->hold;
    return stage > 0 && stages[stage].gain != stages[stage - 1].gain &&
           k % self->hold < self->hold / 4;
}

/* Gives up once the cost passes `bound`. */
static verdict perform(const theatre *self, const nnl_str *law, void *memory, double bound) {
    const nnl_rig *rig = self->task->rig;
    const nnl_layout *layout = self->task->layout;
    const size_t length = self->hold * NNL_COUNT(stages);
    double models[MOST][NNL_FILTER_MOST_ORDER] = {};
    double measured[MOST];
    double references[MOST];
    double u[MOST];
    nnl_rng rng = {1};
    const nnl_sample sample = {.measured = measured, .setpoint = references};
    memcpy(self->signals, rig->initial, layout->n_signals * sizeof *self->signals);
    rig->plant->reset(rig->plant->self, self->signals);
    for (size_t i = 0; i < layout->n_outputs; i++) {
        nnl_filter_rest(&law->outputs[i].model, self->signals[layout->outputs[i]], models[i]);
    }
    double cost = 0;
    for (size_t k = 0; k < length && cost < bound; k++) {
        measure(self, k, &rng, measured);
        double added = follow(self, law, k, models, references);
        if (k == 0) {
            nnl_str_law.reset(law, memory, &sample, self->inputs, &rng);
        }
        nnl_str_law.step(law, memory, &sample, u);
        added += actuate(self, law, k, u);
        nnl_str_law.update(law, memory, &sample, u);
        if (!isfinite(added)) {
            return (verdict){cost + LOST * (double)(length - k), k >= PLAIN_STAGES * self->hold};
        }
        cost += is_just_after_gain_change(self, k) ? 0.1 * added : added;
    }
    return (verdict){cost, true};
}

typedef struct {
    theatre stage;
    void *memory;
    nnl_str_tuning best;
    verdict record;
    double margin; /* a tuning is taken if it costs less than this times the record */
} search;

static bool improves(search *self, nnl_str_tuning tuning) {
    const nnl_design *task = self->stage.task;
    const nnl_str law = nnl_str_build(task, self->stage.survey, &tuning, task->arena);
    const double bound = self->margin * self->record.cost;
    const size_t size = nnl_str_memory_size(&law);
    self->memory = self->memory ? memset(self->memory, 0, size) : nnl_alloc(task->arena, 1, size);
    const verdict result = perform(&self->stage, &law, self->memory, bound);
    if (!(result.cost < bound)) {
        return false;
    }
    self->best = tuning;
    self->record = result;
    return true;
}

/* Steps one choice for as long as that helps. */
static bool slide(search *self, size_t choice, double factor) {
    for (bool moved = false;; moved = true) {
        nnl_str_tuning tuning = self->best;
        const double value = tuning.of[choice] *= factor;
        if (value < grid[choice].low || value > grid[choice].high || !improves(self, tuning)) {
            return moved;
        }
    }
}

static theatre set_stage(const nnl_design *task, const nnl_str_survey *survey) {
    const nnl_layout *layout = task->layout;
    const double time = fmax(survey->plant_time, 1.5 * survey->model_time);
    const double hold = 6 * time + 4 * (double)survey->model.orders.nk;
    theatre self = {task,    survey,  (size_t)nnl_clamp(hold, 40, LONGEST_HOLD),
                    nullptr, nullptr, nullptr};
    const size_t rows = self.hold * NNL_COUNT(stages) + 1;
    self.inputs = NNL_NEW(task->arena, double, rows * layout->n_inputs);
    self.seen = NNL_NEW(task->arena, double, rows * layout->n_outputs);
    self.signals = NNL_NEW(task->arena, double, layout->n_signals);
    memcpy(self.inputs, task->rig->plant->operating_point.inputs,
           layout->n_inputs * sizeof *self.inputs);
    return self;
}

bool nnl_str_rehearse(const nnl_design *task, const nnl_str_survey *survey, double response,
                      nnl_str_tuning *best) {
    search self = {
        .stage = set_stage(task, survey), .record = {INFINITY, false}, .margin = WORTHWHILE};
    nnl_str_tuning tuning;
    for (size_t i = 0; i < NNL_STR_CHOICES; i++) {
        tuning.of[i] = grid[i].first;
    }
    const bool is_free = isnan(response);
    tuning.of[NNL_STR_RESPONSE] = is_free ? 2 * survey->plant_time : response;
    self.best = tuning;
    do {
        improves(&self, tuning);
        tuning.of[NNL_STR_RESPONSE] /= 3;
    } while (is_free && tuning.of[NNL_STR_RESPONSE] > fmax(0.1, survey->plant_time / 200));

    bool moved = true;
    for (size_t pass = 0; moved && pass < PASSES; pass++) {
        moved = false;
        for (size_t i = NNL_STR_CHOICES; i-- > (is_free ? 0 : 1);) {
            moved |= slide(&self, i, 1 / grid[i].factor) || slide(&self, i, grid[i].factor);
        }
    }
    /* Long moves are what throw a nonlinear plant, so keep no more reach than is of use. */
    self.margin = 1 / WORTHWHILE;
    slide(&self, NNL_STR_REACH, 0.4);
    *best = self.best;
    return self.record.holds;
}
