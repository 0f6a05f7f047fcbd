/* The natural policy gradient (Kakade 2001) of a Gaussian policy, with advantages from a fitted
 * value function (Schulman and others 2016). */
#include "controllers/trial/practice.h"
#include "controllers/trial/regression.h"
#include "controllers/trial/shapes.h"
#include "core/math/gaussian.h"
#include <string.h>

enum { CRITIC_PASSES = 3 };

typedef struct {
    nnl_game_keys game;
    size_t hidden, batch;
    double exploration, rate, trace;
} settings;

static const nnl_param params[] = {
    NNL_WHOLE(settings, hidden, 0, 0, NNL_POLICY_MOST_HIDDEN, NNL_HIDDEN_HELP),
    NNL_WHOLE(settings, batch, 600, 10, 1e5, "Decisions for each step of the weights"),
    NNL_REAL(settings, exploration, 0.3, NNL_BETWEEN(1e-4, 10), "",
             "The deviation of an action, in halves of the input's range"),
    NNL_REAL(settings, rate, 0.4, NNL_BETWEEN(1e-4, 10), "",
             "The RMS change of the action in the first step, in those deviations; it falls to a "
             "third of this"),
    NNL_REAL(settings, trace, 0.9, NNL_BETWEEN(0, 1), "",
             "lambda of the advantages; 1 is REINFORCE with a baseline"),
    NNL_GAME_PARAMS(30000),
    {0},
};

typedef struct {
    double z[NNL_POLICY_MOST_STATES], next[NNL_POLICY_MOST_STATES];
    double noise[NNL_POLICY_MOST_INPUTS];
    double reward, value, advantage;
    bool failed, is_last;
} record;

typedef struct {
    const settings *given;
    const nnl_game *game;
    double *weights, *critic;
    size_t n_features;

    nnl_practice *practice;
    double noise[NNL_POLICY_MOST_INPUTS];
    record *records; /* of this round */
    size_t n_records;
} learner;

static void act(void *context, const double *z, double *action) {
    learner *self = context;
    nnl_policy_decide(self->game->policy, self->weights, z, action);
    for (size_t i = 0; i < self->game->n_inputs; i++) {
        self->noise[i] = nnl_rng_gaussian(&self->practice->rng, self->given->exploration);
        action[i] += self->noise[i];
    }
}

static void remember(void *context, const nnl_move *move) {
    learner *self = context;
    record *added = NNL_PUSH(self->practice->arena, record, self->records, self->n_records);
    *added = (record){.reward = move->reward, .failed = move->failed, .is_last = move->is_last};
    memcpy(added->z, move->z, self->game->n_states * sizeof *added->z);
    memcpy(added->next, move->next, self->game->n_states * sizeof *added->next);
    memcpy(added->noise, self->noise, sizeof self->noise);
}

/* 1, and the quadratic terms of z / sqrt(1 + |z|^2), which level off as values do. */
static void features_of(const learner *self, const double *z, double *features) {
    const size_t n = self->game->n_states;
    const double shrink = 1 / sqrt(1 + nnl_dot(n, z, z));
    double shrunk[NNL_POLICY_MOST_STATES];
    for (size_t i = 0; i < n; i++) {
        shrunk[i] = shrink * z[i];
    }
    features[0] = 1;
    nnl_quadratic_terms(n, shrunk, features + 1);
}

/* A = delta + discount lambda A', with delta = reward + discount V' - V. */
static void find_advantages(const learner *self, nnl_matrix features, double *scratch) {
    const double discount = self->game->discount;
    for (size_t k = self->n_records; k-- > 0;) {
        record *now = &self->records[k];
        now->value = nnl_dot(self->n_features, self->critic, nnl_row(features, k));
        double ahead = 0;
        if (!now->is_last) {
            ahead = now[1].value + self->given->trace * now[1].advantage;
        } else if (!now->failed) {
            features_of(self, now->next, scratch);
            ahead = nnl_dot(self->n_features, self->critic, scratch);
        }
        now->advantage = now->reward + discount * ahead - now->value;
    }
}

static void fit_critic(const learner *self, nnl_arena *arena) {
    const size_t n = self->n_features;
    const nnl_matrix features = nnl_matrix_new(self->n_records, n, arena);
    const nnl_matrix moments = nnl_matrix_new(n, n, arena);
    double *scratch = NNL_NEW(arena, double, n);
    for (size_t k = 0; k < self->n_records; k++) {
        features_of(self, self->records[k].z, nnl_row(features, k));
        nnl_add_outer(moments, 1, nnl_row(features, k), nnl_row(features, k));
    }
    find_advantages(self, features, scratch);
    for (size_t pass = 0; pass < CRITIC_PASSES; pass++) {
        const nnl_matrix pull = nnl_matrix_new(n, 1, arena);
        for (size_t k = 0; k < self->n_records; k++) {
            nnl_add_scaled(n, self->records[k].advantage, nnl_row(features, k), pull.values);
        }
        const nnl_matrix change = nnl_solve_normal(moments, pull, 0.01, arena);
        if (nnl_matrix_is_finite(change)) {
            nnl_add_scaled(n, 1, change.values, self->critic);
        }
        find_advantages(self, features, scratch);
    }
}

/* With J the action's slopes in the weights: g = sum of A J' noise, F = sum of J'J, and the step is
 * along F^-1 g. */
static void improve_policy(const learner *self, double rate, nnl_arena *arena) {
    const nnl_mlp *net = &self->game->policy->net;
    const size_t n = self->game->policy->n_weights;
    const nnl_matrix fisher = nnl_matrix_new(n, n, arena);
    const nnl_matrix gradient = nnl_matrix_new(n, 1, arena);
    double *slopes = NNL_NEW(arena, double, n);
    for (size_t k = 0; k < self->n_records; k++) {
        const record *now = &self->records[k];
        double values[NNL_POLICY_MOST_VALUES];
        double deltas[NNL_POLICY_MOST_VALUES];
        memcpy(values, now->z, sizeof now->z);
        nnl_mlp_forward(net, self->weights, values);
        for (size_t i = 0; i < self->game->n_inputs; i++) {
            double unit[NNL_POLICY_MOST_INPUTS] = {0};
            unit[i] = 1;
            nnl_mlp_backward(net, self->weights, values, unit, deltas, slopes);
            nnl_clear_biases(net, slopes);
            nnl_add_scaled(n, now->advantage * now->noise[i], slopes, gradient.values);
            nnl_add_outer(fisher, 1, slopes, slopes);
        }
    }
    double trace = 0;
    for (size_t i = 0; i < n; i++) {
        trace += nnl_row(fisher, i)[i];
    }
    /* Damped, so that a direction which the batch barely saw does not take the whole step. */
    const nnl_matrix step = nnl_matrix_solve(
        nnl_matrix_sum(fisher, 0.02 * trace / (double)n, nnl_matrix_identity(n, arena), arena),
        gradient, arena);
    const double size = sqrt(nnl_dot(n, step.values, gradient.values) / (double)self->n_records);
    if (size > 0 && isfinite(size)) {
        nnl_add_scaled(n, rate * self->given->exploration / size, step.values, self->weights);
    }
}

static void play_round(void *context, nnl_practice *practice) {
    learner *self = context;
    const nnl_agent agent = {self, act, remember};
    self->practice = practice;
    self->records = nullptr;
    self->n_records = 0;
    do {
        nnl_practice_play(practice, &agent, nnl_practice_draw(practice));
    } while (self->n_records < self->given->batch && !nnl_practice_is_over(practice));
    if (self->n_records >= self->given->batch) {
        fit_critic(self, practice->arena);
        improve_policy(self, self->given->rate / (1 + 2 * nnl_practice_progress(practice)),
                       practice->arena);
    }
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    nnl_game game;
    NNL_TRY(nnl_game_design(&given->game, task, &game, err));
    learner self = {
        .given = given,
        .game = &game,
        .weights = nnl_shape_network(&game, given->hidden),
        .n_features = 1 + nnl_quadratic_count(game.n_states),
    };
    self.critic = NNL_NEW(task->arena, double, self.n_features);
    return nnl_practice_train(&game, (nnl_learner){&self, play_round, self.weights}, err);
}

const nnl_controller_type nnl_controller_policy_gradient = {
    .info = {"policy_gradient",
             "A linear or small network policy, learned by the natural gradient of its reward",
             params, sizeof(settings)},
    .design = design,
};
