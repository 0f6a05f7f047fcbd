#include "controllers/indirect_mrac/rollouts.h"

#include <string.h>

enum { ROLLOUTS = 6, STEPS = 4, LONGEST_HOLD = 250 };

static constexpr double MARGIN = 0.1;      /* of the working range, beyond its ends */
static constexpr double KICK = 0.3;        /* of an input's deviation, for one sample */
static constexpr double LATE_WEIGHT = 3.0; /* of errors in a step's last third, against offsets */
static constexpr double RUNAWAY = 30.0;    /* deviations of a state */

static void draw_setpoints(const nnl_rollouts *self, size_t output, double start, nnl_rng *rng,
                           double *row) {
    const nnl_channel *channel = &self->law->predictor.measured[output];
    const nnl_filter *model = self->law->guide.outputs[output].model;
    const nnl_range range = nnl_working_range(self->task->rig, output);
    const double margin = MARGIN * (range.high - range.low);
    double state[NNL_FILTER_MOST_ORDER];
    double level = 0;
    if (model) {
        nnl_filter_rest(model, nnl_channel_unscale(channel, start), state);
    }
    for (size_t k = 0; k < self->length; k++) {
        if (k % self->hold == 0) {
            /* The ends are likelier, as the largest steps are the hardest. */
            const double place = (1 + sin(nnl_rng_uniform(rng, -NNL_PI / 2, NNL_PI / 2))) / 2;
            level = range.low - margin + place * (range.high - range.low + 2 * margin);
        }
        /* Where the set point will be if the reference holds, as the law's guide foresees it. */
        double ahead[NNL_FILTER_MOST_ORDER];
        nnl_put(ahead, state, model ? model->order : 0);
        for (size_t j = 0; j < NNL_SETPOINT_FEATURES; j++) {
            *row++ = nnl_channel_scale(
                channel, model ? nnl_filter_output(model, ahead, level / model->gain) : level);
            if (model) {
                nnl_filter_advance(model, ahead, level / model->gain);
            }
        }
        if (model) {
            nnl_filter_advance(model, state, level / model->gain);
        }
    }
}

nnl_rollouts nnl_rollouts_new(const nnl_design *task, const nnl_plant_model *model,
                              const nnl_indirect_mrac *law) {
    nnl_arena *arena = task->arena;
    const nnl_state_space *net = &model->member.net;
    const size_t p = task->layout->n_outputs;
    const double hold =
        nnl_clamp(fmax(7 * model->pace.time, nnl_model_settling(task->rig)), 15, LONGEST_HOLD);
    const nnl_rollouts self = {
        .task = task,
        .model = model,
        .law = law,
        .hold = (size_t)hold,
        .length = STEPS * (size_t)hold,
        .count = ROLLOUTS,
        .setpoints = NNL_NEW(arena, nnl_matrix, ROLLOUTS),
        .kicks = nnl_matrix_new((size_t)ROLLOUTS * STEPS, task->layout->n_inputs, arena),
        .move_weight = model->pace.weight,
        .arena = arena,
    };
    nnl_rng rng = nnl_rng_branch(nnl_design_rng(task), 1);
    double *start = NNL_NEW(arena, double, net->output.n_out);
    nnl_state_space_output(net, model->member.starts, nullptr, start, nullptr,
                           NNL_NEW(arena, double, nnl_state_space_work_size(net)));
    for (size_t i = 0; i < self.count; i++) {
        self.setpoints[i] = nnl_matrix_new(p, self.length * NNL_SETPOINT_FEATURES, arena);
        for (size_t o = 0; o < p; o++) {
            draw_setpoints(&self, o, start[o], &rng, nnl_row(self.setpoints[i], o));
        }
    }
    for (size_t i = 0; i < self.kicks.rows * self.kicks.columns; i++) {
        self.kicks.values[i] = nnl_rng_uniform(&rng, -KICK, KICK);
    }
    return self;
}

/* One rollout under way. The network's first inputs are z = (x, u_last). */
typedef struct {
    const nnl_rollouts *all;
    const double *weights;
    nnl_marks *marks;
    size_t n, m, n_weights; /* with no weights, no slopes are carried */
    double *values, *deltas, *pick, *u, *y, *slopes, *work, *row;
    nnl_matrix dz, next; /* the slopes of z in the weights, now and a sample on */
} rollout;

/* to += factors . from */
static void chain(const rollout *self, const double *factors, size_t count, nnl_matrix from,
                  double *to) {
    for (size_t j = 0; j < count; j++) {
        nnl_add_scaled(self->n_weights, factors[j], nnl_row(from, j), to);
    }
}

static void act(const rollout *self) {
    const nnl_indirect_mrac *law = self->all->law;
    const double *answer = nnl_mlp_forward(&law->net, self->weights, self->values);
    for (size_t i = 0; i < self->m; i++) {
        const nnl_actuator *actuator = &self->all->task->rig->actuators[i];
        const nnl_channel *channel = &law->predictor.inputs[i];
        const double last = self->values[self->n + i];
        const double most = actuator->rate * self->all->task->rig->sample_time / channel->spread;
        const double low = fmax(nnl_channel_scale(channel, actuator->min), channel->low);
        const double high = fmin(nnl_channel_scale(channel, actuator->max), channel->high);
        const double paced = nnl_clamp(answer[i], last - most, last + most);
        const double scale = sqrt(self->all->move_weight) / self->all->model->pace.reaches[i];
        double *du = nnl_row(self->next, self->n + i);
        self->u[i] = nnl_clamp(paced, low, high);
        memset(du, 0, self->n_weights * sizeof *du);
        if (self->n_weights > 0 && self->u[i] == answer[i]) {
            self->pick[i] = 1;
            nnl_mlp_backward(&law->net, self->weights, self->values, self->pick, self->deltas, du);
            self->pick[i] = 0;
            chain(self, self->deltas, self->n + self->m, self->dz, du);
        } else if (self->u[i] == paced) {
            nnl_put(du, nnl_row(self->dz, self->n + i), self->n_weights);
        }
        for (size_t j = 0; j < self->n_weights; j++) {
            self->row[j] = scale * (du[j] - nnl_row(self->dz, self->n + i)[j]);
        }
        nnl_marks_add(self->marks, scale * (self->u[i] - last), self->row);
    }
}

/* `setpoints` is the first output's on the next sample. */
static void advance(rollout *self, const double *kicks, const double *setpoints, size_t stride,
                    double weight) {
    const nnl_plant_model *model = self->all->model;
    const size_t n = self->n;
    nnl_put(self->values + n, self->u, self->m);
    nnl_put(nnl_row(self->dz, n), nnl_row(self->next, n), self->m * self->n_weights);
    nnl_add_scaled(kicks ? self->m : 0, 1, kicks, self->u);
    nnl_state_space_advance(&model->member.net, self->values, self->u, self->values, self->slopes,
                            self->work);
    memset(self->next.values, 0, n * self->n_weights * sizeof(double));
    for (size_t i = 0; i < n; i++) {
        if (fabs(self->values[i]) < RUNAWAY) {
            chain(self, self->slopes + i * (n + self->m), n + self->m, self->dz,
                  nnl_row(self->next, i));
        }
        self->values[i] = nnl_clamp(self->values[i], -RUNAWAY, RUNAWAY);
    }
    nnl_put(self->dz.values, self->next.values, n * self->n_weights);
    nnl_state_space_output(&model->member.net, self->values, nullptr, self->y, self->slopes,
                           self->work);
    for (size_t o = 0; o < model->pace.n_outputs; o++) {
        const double scale = weight / model->pace.spans[o];
        memset(self->row, 0, self->n_weights * sizeof *self->row);
        for (size_t j = 0; j < n; j++) {
            nnl_add_scaled(self->n_weights, scale * self->slopes[o * n + j], nnl_row(self->dz, j),
                           self->row);
        }
        nnl_marks_add(self->marks, scale * (self->y[o] - setpoints[o * stride]), self->row);
    }
}

static void roll(rollout *self, size_t index) {
    const nnl_rollouts *all = self->all;
    const nnl_matrix setpoints = all->setpoints[index];
    double *features = self->values + self->n + self->m;
    memset(nnl_put(self->values, all->model->member.starts, self->n), 0, self->m * sizeof(double));
    memset(self->dz.values, 0, self->dz.rows * self->n_weights * sizeof(double));
    for (size_t k = 0; k < all->length; k++) {
        const double *now = setpoints.values + k * NNL_SETPOINT_FEATURES;
        for (size_t o = 0; o < setpoints.rows; o++) {
            nnl_setpoint_features(now + o * setpoints.columns, all->law->magnification,
                                  features + o * NNL_SETPOINT_FEATURES);
        }
        act(self);
        const bool is_kicked = k % all->hold == all->hold / 3;
        advance(self, is_kicked ? nnl_row(all->kicks, index * STEPS + k / all->hold) : nullptr,
                now + 1, setpoints.columns, 3 * (k % all->hold) > 2 * all->hold ? LATE_WEIGHT : 1);
    }
}

static void examine(void *context, const double *weights, nnl_marks *marks) {
    const nnl_rollouts *all = context;
    const nnl_state_space *net = &all->model->member.net;
    nnl_arena *arena = nnl_arena_within(all->arena);
    const size_t n_values = nnl_mlp_values(&all->law->net);
    const size_t n_weights = nnl_marks_want_slopes(marks) ? nnl_mlp_weights(&all->law->net, 2) : 0;
    const size_t m = all->task->layout->n_inputs;
    rollout self = {
        .all = all,
        .weights = weights,
        .marks = marks,
        .n = net->advance.n_out,
        .m = m,
        .n_weights = n_weights,
        .values = NNL_NEW(arena, double, n_values),
        .deltas = NNL_NEW(arena, double, n_values),
        .pick = NNL_NEW(arena, double, m),
        .u = NNL_NEW(arena, double, m),
        .y = NNL_NEW(arena, double, net->output.n_out),
        .slopes =
            NNL_NEW(arena, double, (net->advance.n_out + net->output.n_out) * net->advance.n_in),
        .work = NNL_NEW(arena, double, nnl_state_space_work_size(net)),
        .row = NNL_NEW(arena, double, n_weights),
        .dz = nnl_matrix_new(net->advance.n_in, n_weights, arena),
        .next = nnl_matrix_new(net->advance.n_in, n_weights, arena),
    };
    for (size_t i = 0; i < all->count; i++) {
        roll(&self, i);
    }
    nnl_arena_free(arena);
}

nnl_exam nnl_rollouts_exam(nnl_rollouts *self) {
    return (nnl_exam){examine, self};
}
