/* The state-feedback form, in scaled units. With (xt, ut) the target loop, d the network's outputs
 * and xm the closed-loop reference model:
 *
 *     e = measured - C xm,    x = xm + Lx e,    step = Ld e
 *     u = ut - K (x - xt) + G d,    xm+ = A x + B u_applied + E d
 *
 * G cancels d's steady effect on the outputs. The model takes the applied input, which hedges it:
 * what the actuator withholds never shows in e. */
#include "controllers/nn_mrac/algebra.h"
#include "controllers/nn_mrac/form.h"
#include "controllers/nn_mrac/observer.h"
#include "controllers/nn_mrac/target.h"
#include "core/text.h"

static constexpr double LADDER = 1.3;          /* between the horizons that are tried */
static constexpr double MOST_ACTIVITY = 0.008; /* of the input's usual move */

typedef struct {
    const nnl_mrac_settings *given;
    const nnl_mrac_plant *plant;
    nnl_mrac_observer observer;
    nnl_matrix gain, observer_gain;
    bool has_baseline;
    double horizon, learning_horizon, cost;
} candidate;

/* Reads the outputs and every measured state. */
static nnl_mrac_form blank_form(const candidate *self, size_t n_states) {
    const nnl_design *task = self->plant->task;
    nnl_mrac_form form = {.network_unit = 1};
    size_t count = 0;
    for (size_t i = 0; i < task->layout->n_signals; i++) {
        if (nnl_mrac_is_measured(task, i)) {
            *NNL_PUSH(task->arena, size_t, form.signals, count) = i;
        }
    }
    form.at = nnl_mrac_places_for(task->layout, n_states, count, self->observer.push.columns);
    return form;
}

/* Scaled. */
static nnl_matrix measured_outputs(const nnl_mrac_form *form, const nnl_mrac_plant *plant) {
    nnl_arena *arena = plant->task->arena;
    nnl_matrix y = ZEROS(0, form->at.size);
    for (size_t i = 0; i < plant->task->layout->n_outputs; i++) {
        y = ABOVE(y, nnl_mrac_deviation(form, plant, plant->task->layout->outputs[i]));
    }
    return TIMES(DIAGONAL(y.rows, plant->y_unit, -1), y);
}

/* `x`, with the states that are measured in place of their estimates. */
static nnl_matrix prefer_measured(const nnl_mrac_form *form, const nnl_mrac_plant *plant,
                                  nnl_matrix x) {
    nnl_arena *arena = plant->task->arena;
    x = SCALED(1, x);
    for (size_t i = 0; i < plant->task->layout->n_states; i++) {
        if (nnl_mrac_is_measured(plant->task, i)) {
            nnl_matrix_place(x, i, 0,
                             SCALED(1 / plant->x_unit[i], nnl_mrac_deviation(form, plant, i)));
        }
    }
    return x;
}

/* Fills in the command, the steps and the model's next state. `lead` is ut + K xt. */
static void write_feedback(const candidate *self, nnl_matrix lead, nnl_mrac_form *form) {
    const nnl_mrac_plant *plant = self->plant;
    const nnl_mrac_observer *observer = &self->observer;
    const nnl_linear *system = &plant->sampled;
    nnl_arena *arena = plant->task->arena;
    const size_t n = system->a.rows;
    const size_t m = system->b.columns;
    const size_t n_channels = observer->push.columns;
    const nnl_matrix xm = nnl_mrac_pick(form, NNL_MRAC_STATES, n, nullptr, arena);
    const nnl_matrix network = nnl_mrac_pick(form, form->at.network, n_channels, nullptr, arena);
    nnl_matrix measured = ZEROS(0, form->at.size);
    for (size_t i = 0; i < observer->n_signals; i++) {
        measured = ABOVE(measured, SCALED(1 / observer->units[i],
                                          nnl_mrac_deviation(form, plant, observer->signals[i])));
    }
    const nnl_matrix error =
        MINUS(measured, PLUS(TIMES(observer->c, xm), TIMES(observer->offset, network)));
    const nnl_matrix x = PLUS(xm, TIMES(ROWS(self->observer_gain, 0, n), error));
    form->steps = TIMES(ROWS(self->observer_gain, n, n_channels), error);
    const nnl_matrix d = PLUS(network, form->steps);

    const nnl_matrix settling = PLUS(MINUS(IDENTITY(n), system->a), TIMES(system->b, self->gain));
    const nnl_matrix steady =
        TIMES(system->c, nnl_matrix_solve(settling, BESIDE(system->b, observer->push), arena));
    const nnl_matrix cancel =
        nnl_matrix_fit(COLUMNS(steady, 0, m),
                       PLUS(COLUMNS(steady, m, n_channels), observer->output_offset), 0, arena);
    const nnl_matrix fed_back = self->has_baseline ? prefer_measured(form, plant, x) : x;
    const nnl_matrix u = MINUS(MINUS(lead, TIMES(self->gain, fed_back)), TIMES(cancel, d));
    const nnl_matrix applied =
        TIMES(DIAGONAL(m, plant->u_unit, -1),
              nnl_mrac_pick(form, form->at.applied, m, plant->centre.inputs, arena));
    const nnl_matrix driven = self->given->hedging == NNL_HEDGING_OFF ? u : applied;
    form->next =
        PLUS(PLUS(TIMES(system->a, x), TIMES(system->b, driven)), TIMES(observer->push, d));
    form->command = TIMES(DIAGONAL(m, plant->u_unit, 1), u);
    for (size_t i = 0; i < m; i++) {
        nnl_row(form->command, i)[0] += plant->centre.inputs[i];
    }
}

static void add_feature(nnl_mrac_form *form, const char *name, nnl_matrix deviation, double centre,
                        nnl_range range, nnl_arena *arena) {
    deviation.values[0] += centre;
    if (range.high > range.low) {
        *NNL_PUSH(arena, nnl_mrac_feature, form->features, form->n_features) = (nnl_mrac_feature){
            name, deviation, centre + (range.low + range.high) / 2, (range.high - range.low) / 2};
    }
}

/* The target's states or, for those that are not measured, its outputs and their rates; then its
 * inputs, through which a wrong input gain is learned. Slopes learned over the plant's own states
 * would add feedback that the design has not checked. */
static void choose_features(const nnl_mrac_plant *plant, const nnl_mrac_target *target,
                            nnl_matrix ut, nnl_mrac_form *form) {
    const nnl_design *task = plant->task;
    const nnl_layout *layout = task->layout;
    nnl_arena *arena = task->arena;
    const size_t n = plant->sampled.a.rows;
    const nnl_matrix middle = ZEROS(layout->n_outputs, 1);
    for (size_t i = 0; i < layout->n_outputs; i++) {
        middle.values[i] =
            (plant->middle[i] - plant->centre.signals[layout->outputs[i]]) / plant->y_unit[i];
    }
    const double *x_middle = TIMES(target->x_rest, middle).values;
    const nnl_matrix xt = nnl_mrac_pick(form, NNL_MRAC_STATES + n, n, nullptr, arena);
    bool lacks_states = false;
    for (size_t i = 0; i < layout->n_states; i++) {
        if (!nnl_mrac_is_measured(task, i)) {
            lacks_states |= plant->in_chain[i];
            continue;
        }
        const double unit = plant->x_unit[i];
        const double half =
            fmax(target->state_peaks[i] - 0.4 * nnl_matrix_size(ROWS(target->x_rest, i, 1)),
                 20 * nnl_mrac_plant_noise(plant, i) / unit);
        add_feature(form, layout->signals[i].name, SCALED(unit, ROWS(xt, i, 1)),
                    plant->centre.signals[i],
                    (nnl_range){unit * (x_middle[i] - half), unit * (x_middle[i] + half)}, arena);
    }
    for (size_t i = 0; (lacks_states || form->n_features == 0) && i < layout->n_outputs; i++) {
        const size_t signal = layout->outputs[i];
        const char *name = layout->signals[signal].name;
        const double unit = plant->y_unit[i];
        if (signal >= layout->n_states) {
            add_feature(
                form, name, TIMES(nnl_mrac_signal_row(plant, signal), xt),
                plant->centre.signals[signal],
                (nnl_range){unit * (middle.values[i] - 0.6), unit * (middle.values[i] + 0.6)},
                arena);
        }
        if (plant->degree > 1 && !layout->discrete) {
            const nnl_matrix slope =
                SCALED(unit, TIMES(ROWS(plant->scaled.c, i, 1), plant->scaled.a));
            const double half =
                unit / (task->rig->sample_time * fmax(target->horizon, plant->model_horizon));
            add_feature(form, nnl_format(arena, "%s'", name),
                        TIMES(BESIDE(slope, ZEROS(1, n - slope.columns)), xt), 0,
                        (nnl_range){-half, half}, arena);
        }
    }
    form->n_state_features = form->n_features;
    const double *u_middle = TIMES(target->u_rest, middle).values;
    for (size_t i = 0; i < layout->n_inputs; i++) {
        const double half = target->input_peaks[i];
        add_feature(form, "the model's input", ROWS(ut, i, 1), 0,
                    (nnl_range){u_middle[i] - half, u_middle[i] + half}, arena);
    }
}

static nnl_mrac_form whole_form(const candidate *self, const nnl_mrac_target *target) {
    const nnl_mrac_plant *plant = self->plant;
    const nnl_layout *layout = plant->task->layout;
    nnl_arena *arena = plant->task->arena;
    const size_t n = plant->sampled.a.rows;
    const size_t p = layout->n_outputs;
    nnl_mrac_form form = blank_form(self, n + target->a.rows);
    nnl_matrix r = nnl_mrac_pick(&form, form.at.setpoints, p, target->origin, arena);
    for (size_t i = 0; i < p; i++) {
        const nnl_reference_model *model = plant->task->rig->references[i].model;
        const double gain = model && !self->has_baseline ? model->filter.gain : 1;
        nnl_matrix_place(r, i, 0, SCALED(gain / plant->y_unit[i], ROWS(r, i, 1)));
    }
    const nnl_matrix xt = nnl_mrac_pick(&form, NNL_MRAC_STATES + n, target->a.rows, nullptr, arena);
    const nnl_matrix ut =
        MINUS(TIMES(target->u_rest, r), TIMES(target->gain, MINUS(xt, TIMES(target->x_rest, r))));
    write_feedback(self, PLUS(ut, TIMES(self->gain, ROWS(xt, 0, n))), &form);
    form.next = ABOVE(
        form.next, PLUS(PLUS(TIMES(target->a, xt), TIMES(target->b, ut)), TIMES(target->drive, r)));

    /* What is not measured starts at rest, and the dead time holds the input before the start. */
    const nnl_matrix y = measured_outputs(&form, plant);
    const nnl_matrix x = prefer_measured(&form, plant, TIMES(ROWS(plant->equilibria, 0, n), y));
    form.start = ABOVE(x, x);
    if (target->model_start.rows > 0) {
        form.start = ABOVE(form.start, TIMES(target->model_start, y));
    }
    form.model = TIMES(DIAGONAL(p, plant->y_unit, 1), TIMES(plant->sampled.c, ROWS(xt, 0, n)));
    for (size_t i = 0; i < p; i++) {
        nnl_row(form.model, i)[0] += plant->centre.signals[layout->outputs[i]];
    }
    choose_features(plant, target, ut, &form);
    form.channel_units = self->observer.channel_units;
    form.horizon = self->has_baseline ? self->learning_horizon : self->horizon;
    return form;
}

/* What a design must withstand, and how much of the noise it may pass to a scaled input. */
typedef struct {
    double lowest_gain, highest_gain, activity;
} demands;

/* Infinite if it does not meet the demands. */
static double cost_of(const candidate *self, demands asked) {
    const nnl_mrac_plant *plant = self->plant;
    nnl_arena *arena = plant->task->arena;
    if (!nnl_matrix_is_finite(self->gain) || !nnl_matrix_is_finite(self->observer_gain)) {
        return INFINITY;
    }
    nnl_mrac_form form = blank_form(self, plant->sampled.a.rows);
    write_feedback(self, ZEROS(self->gain.rows, form.at.size), &form);
    if (!nnl_mrac_is_stable(&form, plant, 1.3 * asked.highest_gain) ||
        !nnl_mrac_is_stable(&form, plant, asked.lowest_gain / (self->has_baseline ? 1.25 : 1.1))) {
        return INFINITY;
    }
    const nnl_mrac_score nominal = nnl_mrac_score_at(&form, plant, 1);
    return nominal.activity <= asked.activity && nominal.cost >= 0 ? nominal.cost : INFINITY;
}

/* The feedback may saturate for a large error, but not for a tenth of a unit. */
static bool suits_actuators(const nnl_mrac_plant *plant, double horizon) {
    const nnl_rig *rig = plant->task->rig;
    const double *moves = nnl_mrac_plant_reach(plant, horizon).inputs;
    for (size_t i = 0; i < plant->task->layout->n_inputs; i++) {
        const double slew = rig->actuators[i].rate * rig->sample_time / plant->u_unit[i];
        if (0.1 * moves[i] > nnl_mrac_plant_headroom(plant, i) || 0.3 * moves[i] > slew * horizon) {
            return false;
        }
    }
    return true;
}

static double shortest_horizon(const nnl_mrac_plant *plant) {
    /* With no model to set the pace, a long chain's inner states would leave the linear range. */
    const bool is_unpaced = plant->model_horizon == 0 && plant->degree > 2;
    const double pace = is_unpaced ? plant->longest / 150 : plant->model_horizon / 12;
    return fmax(1, fmax(pace, plant->delay / 3));
}

static double learning_horizon(const candidate *self, double ratio) {
    const double rate = self->given->rate * self->plant->task->rig->sample_time;
    return nnl_clamp(rate > 0 ? 1 / rate : ratio * self->horizon, 1, self->plant->longest);
}

/* For each ratio of the two horizons, the quickest pair that meets the demands; then the best. */
static void search(candidate trial, demands asked, candidate *best) {
    static const double ratios[] = {1, 0.5, 0.25, 2, 4};
    const nnl_mrac_plant *plant = trial.plant;
    const double rate = trial.given->rate;
    const size_t n_ratios = trial.has_baseline || rate > 0 ? 1 : NNL_COUNT(ratios);
    const double preference = best->cost < INFINITY ? 0.3 : 1; /* for what was found before */
    double to_beat = preference * best->cost;
    bool is_done[NNL_COUNT(ratios)] = {false};
    size_t n_done = 0;
    trial.horizon = shortest_horizon(plant);
    while (n_done < n_ratios && trial.horizon < plant->longest) {
        if (trial.has_baseline || suits_actuators(plant, trial.horizon)) {
            trial.gain = trial.has_baseline ? trial.gain : nnl_mrac_regulator(plant, trial.horizon);
            for (size_t i = 0; i < n_ratios; i++) {
                if (is_done[i]) {
                    continue;
                }
                trial.learning_horizon = learning_horizon(&trial, ratios[i]);
                trial.observer_gain =
                    nnl_mrac_observer_gain(&trial.observer, plant, trial.learning_horizon);
                trial.cost = cost_of(&trial, asked);
                is_done[i] = trial.cost < INFINITY;
                n_done += is_done[i];
                if (trial.cost < to_beat) {
                    *best = trial;
                    to_beat = trial.cost;
                }
            }
        }
        trial.horizon *= LADDER;
    }
}

/* The input's usual move is the target's, within the limits, or half of what they allow. */
static double allowed_activity(const nnl_mrac_plant *plant, const nnl_mrac_target *target) {
    double least = INFINITY;
    for (size_t i = 0; i < plant->task->layout->n_inputs; i++) {
        const double room = nnl_mrac_plant_headroom(plant, i);
        const double peak = fmin(target->input_peaks[i], plant->model_horizon > 0 ? 4 : INFINITY);
        const double slew =
            plant->task->rig->actuators[i].rate * plant->task->rig->sample_time / plant->u_unit[i];
        least = fmin(least, fmin(MOST_ACTIVITY * (isfinite(room) ? room : peak), slew / 4));
    }
    return least;
}

static void note_design(const candidate *best, const nnl_mrac_target *target, demands met) {
    const nnl_design *task = best->plant->task;
    const double period = task->rig->sample_time;
    if (!best->has_baseline) {
        const char *model =
            best->plant->model_horizon > 0
                ? "follows the reference model"
                : nnl_format(task->arena,
                             "no reference_model: follows the nominal LQR loop of time scale %.3g",
                             target->horizon * period);
        nnl_design_note(task, nnl_format(task->arena, "%s; LQR feedback of time scale %.3g", model,
                                         best->horizon * period));
    }
    const double rate = best->given->rate == 0 ? 0 : 1 / (best->learning_horizon * period);
    nnl_design_offer_number(task, "rate", rate);
    nnl_design_note(task, nnl_format(task->arena,
                                     "rate %.3g; the linearised loop is stable with %.2g to %.2g "
                                     "times the nominal input gain",
                                     rate, met.lowest_gain, met.highest_gain));
}

nnl_status nnl_mrac_state_form(const nnl_mrac_settings *given, const nnl_mrac_plant *plant,
                               nnl_matrix baseline_gain, nnl_mrac_form *form, nnl_error *err) {
    static const demands tiers[] = {{1 / 3.0, 3, 1}, {1 / 3.0, 3, 4}, {0.5, 2, 1},     {0.5, 2, 4},
                                    {0.7, 1.3, 4},   {0.7, 1.3, 50},  {1, 1, INFINITY}};
    const nnl_design *task = plant->task;
    nnl_arena *arena = task->arena;
    const size_t n = task->layout->n_states;
    const size_t m = task->layout->n_inputs;
    candidate chain = {given, plant, .has_baseline = baseline_gain.rows > 0};
    chain.observer = nnl_mrac_observer_new(plant, chain.has_baseline);
    if (chain.has_baseline) {
        chain.gain = BESIDE(TIMES(DIAGONAL(m, plant->u_unit, -1),
                                  TIMES(baseline_gain, DIAGONAL(n, plant->x_unit, 1))),
                            ZEROS(m, plant->sampled.a.rows - n));
    }
    candidate all = chain;
    all.observer = nnl_mrac_observer_new(plant, true);
    nnl_mrac_target target = chain.has_baseline
                                 ? nnl_mrac_target_under(plant, chain.gain)
                                 : nnl_mrac_target_design(plant, fmax(2, shortest_horizon(plant)));
    candidate best = {given, plant, .cost = INFINITY};
    demands asked = {0};
    for (size_t i = 0; i < NNL_COUNT(tiers) && best.cost == INFINITY; i++) {
        asked = tiers[i];
        /* A baseline's plant, or one that undershoots, takes more than its gentle target suggests.
         */
        const bool is_hard = chain.has_baseline || target.undershoot > 0.02;
        asked.activity *= (is_hard ? 5 : 1) * allowed_activity(plant, &target);
        search(chain, asked, &best);
        if (all.observer.n_signals > chain.observer.n_signals) {
            search(all, asked, &best);
        }
    }
    if (best.cost == INFINITY || !nnl_matrix_is_finite(target.gain)) {
        return NNL_FAIL(err, task->node->at, "nn_mrac finds no stable loop for this plant; %s",
                        chain.has_baseline
                            ? "the baseline must stabilise it with its dead time; change baseline "
                              "or rate, or leave them out"
                            : "an unstable mode is unmeasured, out of the input's reach, or too "
                              "quick for the dead time, sample time or actuator; measure more "
                              "states, or shorten sample_time");
    }
    /* With no model to follow, the target is no quicker than the feedback that must hold it. */
    if (!chain.has_baseline && plant->model_horizon == 0 && target.horizon < best.horizon) {
        target = nnl_mrac_target_design(plant, best.horizon);
    }
    if (given->rate == 0) {
        const size_t n_channels = best.observer.push.columns;
        nnl_matrix_place(best.observer_gain, best.observer_gain.rows - n_channels, 0,
                         ZEROS(n_channels, best.observer_gain.columns));
    }
    *form = whole_form(&best, &target);
    note_design(&best, &target, asked);
    return NNL_OK;
}
