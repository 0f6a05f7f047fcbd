#include "controllers/trial/game.h"

#include "controllers/state_feedback.h"
#include "controllers/trial/survey.h"
#include "core/text.h"

static constexpr double MOST_SAMPLES = 1e8; /* of all training */
static constexpr double MOST_LENGTH = 1e6;
static constexpr double MINOR_WEIGHT = 0.02;

const char *const nnl_game_endings[] = {"spent", "survival", nullptr};

static nnl_status check_limits(const nnl_design *task, nnl_error *err) {
    const nnl_layout *layout = task->layout;
    const char *name = task->made->type->info.name;
    if (layout->n_states > NNL_POLICY_MOST_STATES || layout->n_inputs > NNL_POLICY_MOST_INPUTS) {
        return NNL_FAIL(err, task->node->at,
                        "%s learns for at most %d states and %d inputs; try lqr or nn_mpc", name,
                        NNL_POLICY_MOST_STATES, NNL_POLICY_MOST_INPUTS);
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        if (!isfinite(task->rig->actuators[i].max - task->rig->actuators[i].min)) {
            return NNL_FAIL(err, task->node->at,
                            "%s tries actions up to the limits of '%s'; give both, as in actuator: "
                            "{min: -10, max: 10}",
                            name, layout->inputs[i].name);
        }
    }
    bool can_fail = false;
    for (size_t i = 0; i < layout->n_signals; i++) {
        const nnl_range limit = task->rig->limits[i];
        const double centre = task->rig->plant->operating_point.signals[i];
        if (centre < limit.low || centre > limit.high) {
            return NNL_FAIL(err, task->node->at,
                            "%s practises about the operating point, where %s = %g is outside its "
                            "limits; give a plant.operating_point within them",
                            name, layout->signals[i].name, centre);
        }
        can_fail |= isfinite(limit.low) || isfinite(limit.high);
    }
    return can_fail ? NNL_OK
                    : NNL_FAIL(err, task->node->at,
                               "%s learns from failure, and nothing here can fail; add the ranges "
                               "that signals must keep, as in limits: {%s: [-1, 1]}",
                               name, nnl_layout_output(layout, 0)->name);
}

static nnl_status read_by_state(const nnl_game *self, const nnl_node *node, const char *what,
                                nnl_range range, double *values, nnl_error *err) {
    const nnl_design *task = self->task;
    return nnl_read_each_real(node, what,
                              nnl_layout_signal_names(task->layout, self->n_states, task->arena),
                              range, values, task->arena, err);
}

/* The operating point, the equilibria of all set points, and the scenario's own start. */
static nnl_range span_of_run(const nnl_game *self, size_t state) {
    const nnl_state_feedback *frame = &self->policy->frame;
    const nnl_rig *rig = self->task->rig;
    nnl_range span = {frame->x0[state], frame->x0[state]};
    for (size_t j = 0; j < frame->n_outputs; j++) {
        const double slope = frame->equilibria[state * frame->n_outputs + j];
        const double down = slope * (rig->references[j].range.low - frame->y0[j]);
        const double up = slope * (rig->references[j].range.high - frame->y0[j]);
        span.low += fmin(0, fmin(down, up));
        span.high += fmax(0, fmax(down, up));
    }
    return nnl_range_with(span, rig->initial[state]);
}

static nnl_status read_region(nnl_game *self, nnl_error *err) {
    const nnl_design *task = self->task;
    double *given = NNL_NEW(task->arena, double, self->n_states);
    for (size_t i = 0; i < self->n_states; i++) {
        given[i] = NAN;
    }
    NNL_TRY(
        read_by_state(self, self->keys->starts, "starts", (nnl_range)NNL_NONNEGATIVE, given, err));
    self->region = NNL_NEW(task->arena, nnl_range, self->n_states);
    for (size_t i = 0; i < self->n_states; i++) {
        const double centre = self->policy->frame.x0[i];
        const nnl_range limit = task->rig->limits[i];
        const double share = isfinite(nnl_trial_room(task, i)) ? 0.5 : 0.1;
        const double spread = isnan(given[i]) ? share * self->policy->scales[i] : given[i];
        const nnl_range span = isnan(given[i]) ? span_of_run(self, i) : (nnl_range){centre, centre};
        self->region[i] = (nnl_range){fmax(limit.low, fmin(span.low, centre - spread)),
                                      fmin(limit.high, fmax(span.high, centre + spread))};
    }
    return NNL_OK;
}

static nnl_status read_costs(nnl_game *self, nnl_matrix c, const double *scales, nnl_error *err) {
    const nnl_design *task = self->task;
    self->outputs = nnl_matrix_new(c.rows, c.columns, task->arena);
    self->q = NNL_NEW(task->arena, double, self->n_states);
    self->r = NNL_NEW(task->arena, double, self->n_inputs);
    for (size_t i = 0; i < self->n_states; i++) {
        self->q[i] = task->layout->signals[i].role == NNL_VISIBLE ? MINOR_WEIGHT : 0;
        for (size_t j = 0; j < c.rows; j++) {
            nnl_row(self->outputs, j)[i] =
                nnl_row(c, j)[i] * scales[i] / scales[task->layout->outputs[j]];
        }
    }
    for (size_t i = 0; i < self->n_inputs; i++) {
        self->r[i] = MINOR_WEIGHT;
    }
    NNL_TRY(read_by_state(self, self->keys->q, "q", (nnl_range)NNL_NONNEGATIVE, self->q, err));
    return nnl_read_each_real(self->keys->r, "r", nnl_layout_input_names(task->layout),
                              (nnl_range)NNL_POSITIVE, self->r, task->arena, err);
}

static nnl_status read_times(nnl_game *self, const nnl_trial_survey *survey, nnl_error *err) {
    const nnl_game_keys *keys = self->keys;
    const double hold =
        keys->hold ? (double)keys->hold : fmax(1, floor((double)survey->fastest / 6));
    const double response = fmax((double)survey->slowest / hold, 3);
    const double length = isnan(keys->episode_time)
                              ? fmin(10 * response, 2000)
                              : round(keys->episode_time / (hold * self->task->rig->sample_time));
    if (length < 2 || length > MOST_LENGTH) {
        return NNL_FAIL(err, nnl_node_where(self->task->node, "episode_time"),
                        "an episode takes from 2 to %.0e decisions, and this one %g; change "
                        "episode_time or hold",
                        MOST_LENGTH, length);
    }
    if (hold * fmax((double)keys->steps, length) > MOST_SAMPLES) {
        return NNL_FAIL(err, self->task->node->at,
                        "training would take over %.0e samples, at %g for each decision; lower "
                        "steps or hold, or raise sample_time",
                        MOST_SAMPLES, hold);
    }
    self->policy->hold = (size_t)hold;
    self->length = (size_t)ceil(length);
    self->discount = isnan(keys->discount) ? 1 - 1 / (3 * response) : keys->discount;
    return NNL_OK;
}

static void note(const nnl_game *self) {
    const nnl_design *task = self->task;
    const char *scales = nullptr;
    const char *region = nullptr;
    for (size_t i = 0; i < self->n_states; i++) {
        const nnl_variable_info *state = &task->layout->signals[i];
        if (state->role == NNL_VISIBLE) {
            scales =
                nnl_join(task->arena, scales, ", ",
                         nnl_format(task->arena, "%s %.3g", state->name, self->policy->scales[i]));
            region = nnl_join(task->arena, region, ", ",
                              nnl_format(task->arena, "%s %.3g to %.3g", state->name,
                                         self->region[i].low, self->region[i].high));
        }
    }
    if (scales) {
        nnl_design_note(task, nnl_format(task->arena, "scales: %s", scales));
        nnl_design_note(task, nnl_format(task->arena, "episodes start at %s", region));
    }
    nnl_design_note(task,
                    nnl_format(task->arena, "episodes of %zu decisions; hold %zu, discount %.4g",
                               self->length, self->policy->hold, self->discount));
}

static nnl_status design_frame(nnl_game *self, nnl_linear *system, nnl_error *err) {
    const nnl_design *task = self->task;
    NNL_TRY(nnl_design_linearise(task, system, err));
    nnl_state_feedback_design(task, system,
                              nnl_matrix_new(self->n_inputs, self->n_states, task->arena));
    double *low = NNL_NEW(task->arena, double, self->n_inputs);
    double *high = NNL_NEW(task->arena, double, self->n_inputs);
    for (size_t i = 0; i < self->n_inputs; i++) {
        low[i] = task->rig->actuators[i].min;
        high[i] = task->rig->actuators[i].max;
    }
    *self->policy = (nnl_policy){
        .frame = *(const nnl_state_feedback *)task->made->constants,
        .low = low,
        .high = high,
    };
    return NNL_OK;
}

nnl_status nnl_game_design(const nnl_game_keys *keys, const nnl_design *task, nnl_game *game,
                           nnl_error *err) {
    *game = (nnl_game){
        .task = task,
        .keys = keys,
        .stage = nnl_rehearsal_new(task->rig, task->arena),
        .n_states = task->layout->n_states,
        .n_inputs = task->layout->n_inputs,
        .policy = NNL_NEW(task->arena, nnl_policy, 1),
    };
    nnl_linear system;
    NNL_TRY(design_frame(game, &system, err));
    NNL_TRY(check_limits(task, err));
    const nnl_trial_survey survey = nnl_trial_survey_of(task);
    NNL_TRY(
        read_by_state(game, keys->scales, "scales", (nnl_range)NNL_POSITIVE, survey.scales, err));
    for (size_t i = 0; i < game->n_states; i++) {
        const nnl_variable_info *state = &task->layout->signals[i];
        if (state->role == NNL_PAST_SIGNAL) {
            survey.scales[i] = survey.scales[state->source];
        }
    }
    (void)nnl_design_trains(task, "scales", survey.scales, game->n_states);
    game->policy->scales = survey.scales;
    NNL_TRY(read_region(game, err));
    NNL_TRY(read_costs(game, system.c, survey.scales, err));
    NNL_TRY(read_times(game, &survey, err));
    note(game);
    return NNL_OK;
}

double nnl_game_cost(const nnl_game *game, const double *z, const double *action) {
    double sum = 0;
    for (size_t j = 0; j < game->outputs.rows; j++) {
        const double error = nnl_dot(game->n_states, nnl_row(game->outputs, j), z);
        sum += error * error;
    }
    for (size_t i = 0; i < game->n_states; i++) {
        sum += game->q[i] * z[i] * z[i];
    }
    for (size_t i = 0; action && i < game->n_inputs; i++) {
        sum += game->r[i] * action[i] * action[i];
    }
    return sum;
}

nnl_start nnl_start_new(const nnl_game *game) {
    const nnl_design *task = game->task;
    return (nnl_start){NNL_NEW(task->arena, double, task->layout->n_signals),
                       NNL_NEW(task->arena, double, task->layout->n_outputs)};
}

static double along(nnl_range range, double share) {
    return range.low + share * (range.high - range.low);
}

void nnl_start_place(const nnl_game *game, const double *shares, nnl_start start) {
    const nnl_layout *layout = game->task->layout;
    const double *centre = game->task->rig->plant->operating_point.signals;
    for (size_t i = 0; i < game->n_states; i++) {
        const nnl_variable_info *state = &layout->signals[i];
        const bool follows = state->role == NNL_PAST_SIGNAL && state->source < i;
        start.signals[i] = state->role == NNL_VISIBLE ? along(game->region[i], shares[i])
                           : follows                  ? start.signals[state->source]
                                                      : centre[i];
    }
    for (size_t j = 0; j < layout->n_outputs; j++) {
        start.setpoint[j] = along(game->task->rig->references[j].range, shares[game->n_states + j]);
    }
}
