/* Predictive control on an identified model: see controllers/step/mpc.h for the law. */
#include "controllers/audition.h"
#include "controllers/model/model.h"
#include "controllers/step/mpc.h"
#include "core/text.h"

enum { USUAL_KNOTS = 6, MOST_ENTRIES = 200, LONGEST_HORIZON = 5000 };

static constexpr double BOUND_PRICE = 1e3;  /* against an error of the same size */
static constexpr double STIFFNESS = 1e6;    /* of an input's bound, against all that it moves */
static constexpr double LIMIT_MARGIN = 0.1; /* of the way from a limit to the nearest set point */

typedef struct {
    const char *model;
    size_t horizon, moves, preview, iterations;
    const nnl_node *weights, *move_weight, *bounds;
    double lag;
} settings;

static const nnl_param params[] = {
    NNL_MODEL_PARAM(settings),
    NNL_WHOLE(settings, horizon, NNL_AUTO, 1, LONGEST_HORIZON,
              "Samples to predict; default: three response times and the dead time"),
    NNL_WHOLE(settings, moves, NNL_AUTO, 1, MOST_ENTRIES,
              "Free moves, after which the inputs hold and the cost ends with the horizon; "
              "default: a plan over all of it"),
    NNL_NODE(settings, weights, 0,
             "Of each output's squared error, in its own units; default: 1 / its span squared"),
    NNL_NODE(settings, move_weight, 0,
             "Of each input's squared move, in its own units; default: by rehearsal"),
    NNL_NODE(
        settings, bounds, 0,
        "Soft bounds by signal, as in {y: [0, 2]}; default: just inside the scenario's limits"),
    NNL_WHOLE(settings, preview, 0, 0, LONGEST_HORIZON,
              "Samples of the future reference that it may see"),
    NNL_WHOLE(settings, iterations, 4, 1, 100, "The most Gauss-Newton steps in a sample"),
    NNL_LAG_PARAM(settings),
    {0},
};

typedef struct {
    const settings *given;
    const nnl_design *task;
    const nnl_plant_model *model;
    nnl_mpc *law;
    double *weights, *move_weights; /* scaled; the second before `caution` */
    double caution, lag;
    nnl_range *bounds; /* scaled, for each bounded signal */
} builder;

/* An unstable mode may grow only tenfold in a forecast; the ending's cost stands for the rest. */
static size_t usual_horizon(const builder *self) {
    const double radius = nnl_matrix_radius(self->model->linear.a, self->task->arena);
    const double followed = radius > 1 ? 2.3 / log(radius) : INFINITY;
    const double own =
        fmax(nnl_clamp(3 * self->model->pace.time, 6, 60), (double)self->given->preview);
    return (size_t)fmax(fmin(own, followed), 3) + self->law->predictor.longest_delay;
}

/* Knots lie ever further apart, up to the last sample that the horizon can feel. */
static nnl_status choose_form(const builder *self, nnl_error *err) {
    const settings *given = self->given;
    const nnl_design *task = self->task;
    const size_t delay = self->law->predictor.longest_delay;
    const size_t horizon = given->horizon ? given->horizon : usual_horizon(self);
    if (horizon < delay + (given->moves ? given->moves : 1)) {
        return NNL_FAIL(err, nnl_node_where(task->node, "horizon"),
                        "a horizon of %zu samples ends before the moves take effect, after a dead "
                        "time of %zu; lengthen it",
                        horizon, delay);
    }
    const size_t felt = horizon - delay;
    const size_t wanted = given->preview > 0 ? 2 * USUAL_KNOTS : USUAL_KNOTS;
    const size_t count = given->moves ? given->moves : felt < wanted ? felt : wanted;
    if (count * task->layout->n_inputs > MOST_ENTRIES) {
        return NNL_FAIL(err, nnl_node_where(task->node, "moves"),
                        "a plan may have at most %d values; give fewer moves", MOST_ENTRIES);
    }
    size_t *knots = NNL_NEW(task->arena, size_t, count);
    for (size_t k = 1; k < count; k++) {
        const double share = pow((double)k / (double)(count - 1), 2);
        knots[k] = k + (given->moves ? 0 : (size_t)round(share * (double)(felt - count)));
    }
    self->law->form = (nnl_plan_form){count, knots, horizon, task->layout->n_outputs};
    return NNL_OK;
}

static nnl_status read_weights(builder *self, nnl_error *err) {
    const nnl_design *task = self->task;
    const nnl_plant_model *model = self->model;
    const size_t p = task->layout->n_outputs;
    const size_t m = task->layout->n_inputs;
    /* A move_weight alone is against plain squared errors, as in the textbooks. */
    const bool is_plain = self->given->move_weight || self->given->weights;
    double mean = 0;
    self->weights = NNL_NEW(task->arena, double, p);
    self->move_weights = NNL_NEW(task->arena, double, m);
    for (size_t o = 0; o < p; o++) {
        self->weights[o] =
            is_plain ? 1 : pow(model->pace.spans[o] * model->measured.spreads[o], -2);
    }
    NNL_TRY(nnl_read_each_real(self->given->weights, "weights",
                               nnl_layout_output_names(task->layout, task->arena),
                               (nnl_range)NNL_POSITIVE, self->weights, task->arena, err));
    for (size_t o = 0; o < p; o++) {
        self->weights[o] *= pow(model->measured.spreads[o], 2);
        mean += self->weights[o] * pow(model->pace.spans[o], 2) / (double)p;
    }
    for (size_t i = 0; i < m; i++) {
        self->move_weights[i] =
            mean * model->pace.weight / pow(model->pace.reaches[i] * model->inputs.spreads[i], 2);
    }
    NNL_TRY(nnl_read_each_real(self->given->move_weight, "move_weight",
                               nnl_layout_input_names(task->layout), (nnl_range)NNL_POSITIVE,
                               self->move_weights, task->arena, err));
    for (size_t i = 0; i < m; i++) {
        self->move_weights[i] *= pow(model->inputs.spreads[i], 2);
    }
    self->law->weights = self->weights;
    return NNL_OK;
}

static nnl_status read_bounds(builder *self, nnl_error *err) {
    const nnl_design *task = self->task;
    nnl_mpc *law = self->law;
    const size_t count = self->model->measured.count;
    const char **names = NNL_NEW(task->arena, const char *, count);
    size_t *bounded = NNL_NEW(task->arena, size_t, count);
    double *tolerances = NNL_NEW(task->arena, double, count);
    const nnl_node **each = nullptr;
    for (size_t i = 0; i < count; i++) {
        names[i] = task->layout->signals[self->model->signals[i]].name;
    }
    if (self->given->bounds && self->given->bounds->kind != NNL_MAP) {
        return NNL_FAIL(err, self->given->bounds->at,
                        "bounds takes ranges by name, as in {%s: [-1, 1]}", names[0]);
    }
    NNL_TRY(nnl_read_each(self->given->bounds, "bounds", NNL_NAMES(names, count), &each,
                          task->arena, err));
    self->bounds = NNL_NEW(task->arena, nnl_range, count);
    for (size_t i = 0; i < count; i++) {
        const nnl_channel *channel = &law->predictor.measured[i];
        nnl_range range = task->rig->limits[self->model->signals[i]];
        NNL_TRY(each[i] ? nnl_read_interval(each[i], "a bound", &range, task->arena, err) : NNL_OK);
        range = (nnl_range){nnl_channel_scale(channel, range.low),
                            nnl_channel_scale(channel, range.high)};
        if (!each[i]) {
            const nnl_range used = i < task->layout->n_outputs
                                       ? task->rig->references[i].range
                                       : (nnl_range){channel->centre, channel->centre};
            range.low = (1 - LIMIT_MARGIN) * range.low +
                        LIMIT_MARGIN * nnl_channel_scale(channel, used.low);
            range.high = (1 - LIMIT_MARGIN) * range.high +
                         LIMIT_MARGIN * nnl_channel_scale(channel, used.high);
        }
        if (isfinite(range.low) || isfinite(range.high)) {
            tolerances[law->n_bounded] = 0.02 * (channel->high - channel->low);
            self->bounds[law->n_bounded] = range;
            bounded[law->n_bounded++] = i;
            law->form.n_signals = i + 1 > law->form.n_signals ? i + 1 : law->form.n_signals;
        }
    }
    law->bounded = bounded;
    law->tolerances = tolerances;
    return NNL_OK;
}

/* The regulator's cost from the end of the horizon on, as rows whose squares sum to it. Returns
 * its size for one sample's move of the inputs. */
static double set_ending(const builder *self, const double *move_weights) {
    nnl_arena *arena = self->task->arena;
    const nnl_linear *system = &self->model->linear;
    const size_t n = system->a.rows;
    const size_t p = self->task->layout->n_outputs;
    double *sizes = NNL_NEW(arena, double, p + system->b.columns);
    for (size_t i = 0; i < p + system->b.columns; i++) {
        sizes[i] = 1 / sqrt(i < p ? self->weights[i] : move_weights[i - p]);
    }
    const nnl_pace pace = {.n_outputs = p, .spans = sizes, .reaches = sizes + p, .weight = 1};
    const nnl_matrix cost = nnl_pace_cost(&pace, system, arena);
    self->law->n_ending = 0;
    if (self->given->moves || !nnl_matrix_is_finite(cost)) {
        return 0;
    }
    double *values = NNL_NEW(arena, double, n + p);
    const nnl_matrix rows = nnl_matrix_eigenvectors(cost, values, arena);
    for (size_t i = 0; i < n + p && values[i] > 1e-12 * values[0]; i++, self->law->n_ending++) {
        for (size_t j = 0; j < n + p; j++) {
            nnl_row(rows, i)[j] *= sqrt(values[i]);
        }
    }
    self->law->ending = rows.values;
    self->law->n_moving = n;
    return values[0] * pow(nnl_matrix_size(system->b), 2);
}

static void set_hinges(const builder *self, double ending) {
    const nnl_design *task = self->task;
    nnl_mpc *law = self->law;
    const size_t m = task->layout->n_inputs;
    const size_t n = law->form.n_knots * m;
    const size_t of_inputs = law->has_rates ? 2 * n : n;
    const size_t count = of_inputs + law->form.horizon * law->n_bounded;
    const nnl_matrix table = nnl_matrix_new(3, count, task->arena);
    double heaviest = 0;
    for (size_t o = 0; o < task->layout->n_outputs; o++) {
        heaviest = fmax(heaviest, self->weights[o]);
    }
    for (size_t h = 0; h < of_inputs; h++) {
        const size_t knot = h % n / m;
        const nnl_actuator *actuator = &task->rig->actuators[h % m];
        const nnl_channel *channel = &law->predictor.inputs[h % m];
        const size_t gap = knot > 0 ? law->form.knots[knot] - law->form.knots[knot - 1] : 1;
        const double move = actuator->rate * task->rig->sample_time * (double)gap / channel->spread;
        nnl_row(table, 0)[h] = h < n ? nnl_channel_scale(channel, actuator->min) : -move;
        nnl_row(table, 1)[h] = h < n ? nnl_channel_scale(channel, actuator->max) : move;
        nnl_row(table, 2)[h] =
            STIFFNESS * (heaviest * (double)law->form.horizon + law->move_weights[h % m] + ending);
    }
    for (size_t h = of_inputs; h < count; h++) {
        const nnl_range range = self->bounds[(h - of_inputs) % law->n_bounded];
        nnl_row(table, 0)[h] = range.low;
        nnl_row(table, 1)[h] = range.high;
        nnl_row(table, 2)[h] = BOUND_PRICE * heaviest;
    }
    law->problem = (nnl_hinged){n,
                                nnl_forecast_width(&law->predictor, &law->form),
                                count,
                                nnl_row(table, 0),
                                nnl_row(table, 1),
                                nnl_row(table, 2)};
}

static void set_caution(void *context) {
    const builder *self = context;
    const size_t m = self->task->layout->n_inputs;
    const double *move_weights =
        nnl_matrix_scaled(self->caution, (nnl_matrix){1, m, self->move_weights}, self->task->arena)
            .values;
    self->law->move_weights = move_weights;
    set_hinges(self, set_ending(self, move_weights));
    self->task->made->memory_size = nnl_mpc_reals(self->law) * sizeof(nnl_real);
}

static void set_lag(void *context) {
    const builder *self = context;
    nnl_predictor_set_lag(&self->law->predictor, self->model, self->lag, self->task->arena);
}

static nnl_status rehearse(builder *self, nnl_error *err) {
    const double time = self->model->pace.time;
    nnl_audition audition;
    NNL_TRY(nnl_audition_prepare(self->task, &audition, err));
    const nnl_dial caution = {&self->caution, {1e-4, 1e6}, 4, set_caution, self};
    if (!self->given->move_weight) {
        nnl_audition_turn(&audition, caution);
    }
    if (isnan(self->given->lag)) {
        nnl_audition_turn(&audition, (nnl_dial){&self->lag, {1, 8 * time}, 2, set_lag, self});
    }
    if (!self->given->move_weight && self->lag != time) {
        nnl_audition_turn(&audition, caution);
    }
    return NNL_OK;
}

/* In the plant's own units. */
static void offer_and_note(const builder *self) {
    const nnl_design *task = self->task;
    const nnl_mpc *law = self->law;
    const nnl_matrix errors = nnl_matrix_new(1, task->layout->n_outputs, task->arena);
    const nnl_matrix moves = nnl_matrix_new(1, task->layout->n_inputs, task->arena);
    for (size_t o = 0; o < errors.columns; o++) {
        errors.values[o] = self->weights[o] / pow(self->model->measured.spreads[o], 2);
    }
    for (size_t i = 0; i < moves.columns; i++) {
        moves.values[i] = law->move_weights[i] / pow(self->model->inputs.spreads[i], 2);
    }
    nnl_design_offer(task, "weights", errors);
    nnl_design_offer(task, "move_weight", moves);
    nnl_design_offer_number(task, "lag", self->lag * task->rig->sample_time);
    const char *weights = nullptr;
    for (size_t i = 0; i < moves.columns; i++) {
        weights = nnl_join(task->arena, weights, ", ",
                           nnl_format(task->arena, "%.3g", moves.values[i] / errors.values[0]));
    }
    nnl_design_note(
        task,
        nnl_format(task->arena,
                   "horizon %zu with %zu knots, lag %.3g; move_weight %s against the error in %s",
                   law->form.horizon, law->form.n_knots, self->lag * task->rig->sample_time,
                   weights, nnl_layout_output(task->layout, 0)->name));
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    builder self = {given, task, .law = NNL_NEW(task->arena, nnl_mpc, 1), .caution = 1};
    nnl_mpc *law = self.law;
    NNL_TRY(nnl_design_model(task, given->model, &self.model, err));
    nnl_design_predictor(task, self.model, &law->predictor);
    law->guide = nnl_design_guide(task, given->preview);
    law->iterations = given->iterations;
    for (size_t i = 0; i < task->layout->n_inputs; i++) {
        law->has_rates |= isfinite(task->rig->actuators[i].rate);
    }
    NNL_TRY(choose_form(&self, err));
    NNL_TRY(read_weights(&self, err));
    NNL_TRY(read_bounds(&self, err));
    self.lag = isnan(given->lag) ? self.model->pace.time : given->lag / task->rig->sample_time;
    task->made->law = &nnl_mpc_law;
    task->made->constants = law;
    set_lag(&self);
    set_caution(&self);
    if (!given->move_weight || isnan(given->lag)) {
        NNL_TRY(rehearse(&self, err));
    }
    nnl_design_signal(task, "iterations", nullptr);
    offer_and_note(&self);
    return NNL_OK;
}

const nnl_controller_type nnl_controller_nn_mpc = {
    .info = {"nn_mpc",
             "Predictive control on an identified model, with bounds and no steady offset", params,
             sizeof(settings)},
    .design = design,
};
