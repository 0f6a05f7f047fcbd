/* The associative search and adaptive critic elements (Barto, Sutton and Anderson 1983), with a
 * search element for each input. With x the boxes that hold the state:
 *
 *     P(a = 1) = 1 / (1 + exp(-W x)),   surprise = reward + discount V x' - V x
 *     W += actor_rate surprise E,       E = actor_trace E + (1 - actor_trace) x a / 2
 *     V += critic_rate surprise Z,      Z = critic_trace Z + (1 - critic_trace) x          */
#include "controllers/trial/practice.h"
#include "controllers/trial/shapes.h"

static constexpr double FORGOTTEN = 1e-3; /* a trace below this share of its start */

typedef struct {
    nnl_game_keys game;
    const nnl_node *cuts;
    size_t tilings;
    double actor_rate, critic_rate, actor_trace, critic_trace;
} settings;

static const nnl_param params[] = {
    NNL_NODE(settings, cuts, 0, NNL_CUTS_HELP),
    NNL_WHOLE(settings, tilings, 8, 1, NNL_MOST_TILINGS, NNL_TILINGS_HELP),
    NNL_REAL(settings, actor_rate, 100, NNL_BETWEEN(0, 1e6), "", "Of the search element"),
    NNL_REAL(settings, critic_rate, 0.5, NNL_BETWEEN(0, 2), "", "Of the critic"),
    NNL_REAL(settings, actor_trace, 0.8, NNL_BETWEEN(0, 0.99), "",
             "The share of an action's eligibility that outlasts a decision"),
    NNL_REAL(settings, critic_trace, 0.8, NNL_BETWEEN(0, 0.99), "", "The same for the critic"),
    NNL_GAME_PARAMS(80000),
    {0},
};

typedef struct {
    uint32_t boxes[NNL_MOST_TILINGS];
    double action[NNL_POLICY_MOST_INPUTS];
} visit;

typedef struct {
    const settings *given;
    const nnl_game *game;
    double *actor;
    double *critic; /* laid out like the actor, in the first weight of each box */
    nnl_rng *rng;
    visit *visits; /* a ring, which stands for the traces */
    size_t capacity, count;
} learner;

static visit *visit_at(const learner *self, size_t index) {
    return &self->visits[index % self->capacity];
}

static double value_at(const learner *self, const uint32_t *boxes) {
    double values[NNL_POLICY_MOST_INPUTS];
    nnl_tiles_read(&self->game->policy->tiles, self->critic, boxes, values);
    return values[0];
}

static void act(void *context, const double *z, double *action) {
    const learner *self = context;
    const nnl_tiles *tiles = &self->game->policy->tiles;
    visit *now = visit_at(self, self->count);
    if (self->count == 0) {
        nnl_tiles_find(tiles, z, now->boxes);
    }
    nnl_tiles_read(tiles, self->actor, now->boxes, action);
    for (size_t i = 0; i < tiles->width; i++) {
        const double chance = 1 / (1 + exp(-nnl_clamp(action[i], -50, 50)));
        now->action[i] = action[i] = nnl_rng_uniform(self->rng, 0, 1) < chance ? 1 : -1;
    }
}

static void learn(void *context, const nnl_move *move) {
    learner *self = context;
    const settings *given = self->given;
    const nnl_tiles *tiles = &self->game->policy->tiles;
    uint32_t *next = visit_at(self, self->count + 1)->boxes;
    nnl_tiles_find(tiles, move->next, next);
    const double surprise = move->reward - value_at(self, visit_at(self, self->count)->boxes) +
                            (move->failed ? 0 : self->game->discount * value_at(self, next));
    double to_actor = given->actor_rate * surprise * (1 - given->actor_trace) / 2;
    double to_critic = given->critic_rate * surprise * (1 - given->critic_trace);
    for (size_t age = 0; age <= self->count && age + 1 < self->capacity; age++) {
        const visit *past = visit_at(self, self->count - age);
        for (size_t i = 0; i < tiles->width; i++) {
            nnl_tiles_add(tiles, self->actor, past->boxes, i, to_actor * past->action[i]);
        }
        nnl_tiles_add(tiles, self->critic, past->boxes, 0, to_critic);
        to_actor *= given->actor_trace;
        to_critic *= given->critic_trace;
    }
    self->count++;
}

static void play_round(void *context, nnl_practice *practice) {
    learner *self = context;
    self->rng = &practice->rng;
    self->count = 0;
    nnl_practice_play(practice, &(nnl_agent){self, act, learn}, nnl_practice_draw(practice));
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    nnl_game game;
    NNL_TRY(nnl_game_design(&given->game, task, &game, err));
    const double slowest = fmax(fmax(given->actor_trace, given->critic_trace), FORGOTTEN);
    learner self = {
        .given = given,
        .game = &game,
        .capacity = 1 + (size_t)ceil(log(FORGOTTEN) / log(slowest)),
    };
    game.policy->kind = NNL_POLICY_SWITCH;
    NNL_TRY(nnl_shape_boxes(&game, given->cuts, given->tilings, game.n_inputs, &self.actor, err));
    self.critic = NNL_NEW(task->arena, double, game.policy->n_weights);
    self.visits = NNL_NEW(task->arena, visit, self.capacity);
    return nnl_practice_train(&game, (nnl_learner){&self, play_round, self.actor}, err);
}

const nnl_controller_type nnl_controller_ase_ace = {
    .info = {"ase_ace", "Switches each input between its limits, as an adaptive critic taught it",
             params, sizeof(settings)},
    .design = design,
};
