/* Si and Wang's (2001) actor and critic. At each step the critic descends
 * (discount J - J_before + reward)^2 / 2, and then the actor descends J^2 / 2.
 *
 * Their units are tanh(sum / 2). Ours are tanh(sum), so a layer of them holds half their weights,
 * and learns at a quarter of their rate. */
#include "controllers/trial/adhdp.h"
#include "controllers/trial/shapes.h"
#include <string.h>

enum { CRITIC_PASSES = 50, ACTOR_PASSES = 100, STALL_EPISODES = 6, STALL_STEPS = 5 };

static constexpr double CRITIC_GOAL = 0.05;
static constexpr double ACTOR_GOAL = 0.005;
static constexpr double LARGEST_WEIGHT = 1.5;

typedef struct {
    nnl_mlp shape;
    double *weights, *gradient;
    double values[NNL_POLICY_MOST_VALUES], deltas[NNL_POLICY_MOST_VALUES];
} network;

typedef struct {
    const nnl_game *game;
    network actor, critic;
    double worth;                               /* J of the last decision */
    size_t steps;                               /* in this episode */
    size_t lengths[STALL_EPISODES], n_episodes; /* since the weights were drawn */
} learner;

static double unit_of(const nnl_layer *layer) {
    return layer->activation == NNL_TANH ? 0.5 : 1;
}

static size_t size_of(const nnl_layer *layer) {
    return layer->n_inputs * layer->n_units;
}

static void draw(const network *net, nnl_rng *rng) {
    for (size_t index = 0; index < net->shape.n_layers; index++) {
        const nnl_layer layer = nnl_mlp_layer(&net->shape, index);
        for (size_t i = 0; i < size_of(&layer); i++) {
            net->weights[layer.first_weight + i] = unit_of(&layer) * nnl_rng_uniform(rng, -1, 1);
        }
    }
}

static void backward(network *net, const double *slopes) {
    nnl_mlp_backward(&net->shape, net->weights, net->values, slopes, net->deltas, net->gradient);
}

static void descend(network *net, const double *slopes, double rate) {
    backward(net, slopes);
    for (size_t index = 0; index < net->shape.n_layers; index++) {
        const nnl_layer layer = nnl_mlp_layer(&net->shape, index);
        nnl_add_scaled(size_of(&layer), -rate * unit_of(&layer) * unit_of(&layer),
                       net->gradient + layer.first_weight, net->weights + layer.first_weight);
    }
}

static void normalise(const network *net) {
    for (size_t index = 0; index < net->shape.n_layers; index++) {
        const nnl_layer layer = nnl_mlp_layer(&net->shape, index);
        const nnl_matrix own = {1, size_of(&layer), net->weights + layer.first_weight};
        const double largest = nnl_matrix_size(own) / unit_of(&layer);
        for (size_t i = 0; largest > LARGEST_WEIGHT && i < own.columns; i++) {
            own.values[i] /= largest;
        }
    }
}

static double criticise(learner *self) {
    return *nnl_mlp_forward(&self->critic.shape, self->critic.weights, self->critic.values);
}

/* J of the actor's action at z. */
static double evaluate(learner *self, const double *z) {
    const size_t n = self->game->n_states;
    memcpy(self->actor.values, z, n * sizeof *z);
    memcpy(self->critic.values, z, n * sizeof *z);
    memcpy(self->critic.values + n,
           nnl_mlp_forward(&self->actor.shape, self->actor.weights, self->actor.values),
           self->game->n_inputs * sizeof *z);
    return criticise(self);
}

static void act(void *context, const double *z, double *action) {
    learner *self = context;
    if (self->steps == 0) {
        self->worth = evaluate(self, z);
    }
    for (size_t i = 0; i < self->game->n_inputs; i++) {
        action[i] = self->critic.values[self->game->n_states + i] >= 0 ? 1 : -1;
    }
}

static void learn(void *context, const nnl_move *move) {
    learner *self = context;
    const double discount = self->game->discount;
    const double rate = fmax(0.3 - 0.05 * floor((double)++self->steps / 5), 0.005);
    double worth = evaluate(self, move->next);
    for (size_t pass = 0; pass < CRITIC_PASSES; pass++) {
        const double error = discount * worth - self->worth + move->reward;
        if (error * error / 2 <= CRITIC_GOAL) {
            break;
        }
        descend(&self->critic, &(double){discount * error}, rate);
        worth = criticise(self);
    }
    normalise(&self->critic);
    for (size_t pass = 0; pass < ACTOR_PASSES && worth * worth / 2 > ACTOR_GOAL; pass++) {
        backward(&self->critic, &worth);
        descend(&self->actor, self->critic.deltas + self->game->n_states, rate);
        worth = evaluate(self, move->next);
    }
    self->worth = worth;
}

static bool has_stalled(const learner *self) {
    bool alike = self->n_episodes >= STALL_EPISODES;
    for (size_t i = 0; alike && i < STALL_EPISODES; i++) {
        alike = self->lengths[i] < self->game->length;
        for (size_t j = 0; j < STALL_EPISODES; j++) {
            alike &= self->lengths[i] <= self->lengths[j] + STALL_STEPS;
        }
    }
    return alike;
}

static void play_round(void *context, nnl_practice *practice) {
    learner *self = context;
    if (self->n_episodes == 0 || has_stalled(self)) {
        draw(&self->actor, &practice->rng);
        draw(&self->critic, &practice->rng);
        self->n_episodes = 0;
    }
    self->steps = 0;
    nnl_practice_play(practice, &(nnl_agent){self, act, learn}, nnl_practice_draw(practice));
    self->lengths[self->n_episodes++ % STALL_EPISODES] = self->steps;
}

nnl_learner nnl_network_critic_new(const nnl_game *game, size_t hidden) {
    static const nnl_activation bounded[] = {NNL_TANH, NNL_TANH};
    nnl_arena *arena = game->task->arena;
    learner *self = NNL_NEW(arena, learner, 1);
    self->game = game;
    self->actor.weights = nnl_shape_network(game, hidden);
    game->policy->kind = NNL_POLICY_SWITCH;
    game->policy->net.activations = bounded;
    self->actor.shape = game->policy->net;
    self->actor.gradient = NNL_NEW(arena, double, game->policy->n_weights);

    const size_t sizes[] = {game->n_states + game->n_inputs, hidden, 1};
    self->critic.shape = (nnl_mlp){.n_layers = 2, .sizes = NNL_COPY(arena, size_t, sizes, 3)};
    const size_t count = nnl_mlp_weights(&self->critic.shape, 2);
    self->critic.weights = NNL_NEW(arena, double, count);
    self->critic.gradient = NNL_NEW(arena, double, count);
    return (nnl_learner){self, play_round, self->actor.weights};
}
