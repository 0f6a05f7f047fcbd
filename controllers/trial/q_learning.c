/* Watkins's Q(lambda) over layers of boxes. Each episode is learned backwards once it ends, and old
 * ones are replayed (Lin 1992). */
#include "controllers/trial/practice.h"
#include "controllers/trial/shapes.h"

enum { MOST_REMEMBERED = 1 << 18 };

typedef struct {
    nnl_game_keys game;
    const nnl_node *cuts;
    size_t tilings, levels, replays;
    double rate, exploration, trace, gap;
} settings;

static const nnl_param params[] = {
    NNL_WHOLE(settings, levels, 3, 2, 9, "Of each input, from one limit to the other"),
    NNL_NODE(settings, cuts, 0, NNL_CUTS_HELP),
    NNL_WHOLE(settings, tilings, 8, 1, NNL_MOST_TILINGS, NNL_TILINGS_HELP),
    NNL_REAL(settings, rate, 0.2, NNL_BETWEEN(1e-6, 1), "",
             "The share of its error that a value learns at first; it falls to a fifth of this"),
    NNL_REAL(settings, exploration, 0.2, NNL_BETWEEN(0, 1), "", "The share of random actions"),
    NNL_REAL(settings, trace, 0.7, NNL_BETWEEN(0, 1), "", "lambda; 0 is one-step Q-learning"),
    NNL_REAL(settings, gap, 0.5, NNL_BETWEEN(0, 0.99), "",
             "Lowers the values of worse actions, as advantage learning does; 0 is plain Q"),
    NNL_WHOLE(settings, replays, 4, 0, 100, "Old decisions learned again for each new one"),
    NNL_GAME_PARAMS(200000),
    {0},
};

/* A decision, or the state in which an episode ended. */
typedef struct {
    double reward;
    size_t choice;
    bool failed, is_end;
} record;

typedef struct {
    const settings *given;
    const nnl_game *game;
    double *weights;
    nnl_rng *rng;

    /* A ring. */
    record *records;
    uint32_t *boxes; /* of each record */
    size_t capacity, count;
} learner;

static uint32_t *boxes_of(const learner *self, size_t index) {
    return self->boxes + index % self->capacity * self->given->tilings;
}

static size_t draw_below(nnl_rng *rng, size_t count) {
    return (size_t)(nnl_rng_next(rng) % count);
}

static void act(void *context, const double *z, double *action) {
    const learner *self = context;
    const nnl_policy *policy = self->game->policy;
    double values[NNL_POLICY_MOST_CHOICES];
    nnl_tiles_find(&policy->tiles, z, boxes_of(self, self->count));
    nnl_tiles_read(&policy->tiles, self->weights, boxes_of(self, self->count), values);
    const size_t choice = nnl_rng_uniform(self->rng, 0, 1) < self->given->exploration
                              ? draw_below(self->rng, policy->tiles.width)
                              : nnl_policy_best(policy, values);
    self->records[self->count % self->capacity] = (record){.choice = choice};
    nnl_policy_choice(policy, choice, action);
}

static void remember(void *context, const nnl_move *move) {
    learner *self = context;
    record *now = &self->records[self->count++ % self->capacity];
    now->reward = move->reward;
    now->failed = move->failed;
    if (move->is_last) {
        nnl_tiles_find(&self->game->policy->tiles, move->next, boxes_of(self, self->count));
        self->records[self->count++ % self->capacity] = (record){.is_end = true};
    }
}

/* From record `last` back to `first`. The return follows the episode while its actions are still
 * the best, and otherwise stops at the best value. */
static void learn_backwards(const learner *self, size_t first, size_t last, double rate) {
    const nnl_policy *policy = self->game->policy;
    double ahead = 0;
    for (size_t k = last + 1; k-- > first;) {
        const record *now = &self->records[k % self->capacity];
        const uint32_t *boxes = boxes_of(self, k);
        double values[NNL_POLICY_MOST_CHOICES];
        nnl_tiles_read(&policy->tiles, self->weights, boxes, values);
        const double best = values[nnl_policy_best(policy, values)];
        if (k == last || now->is_end) {
            ahead = best;
            continue;
        }
        const double shortfall = best - values[now->choice];
        const double gain = now->reward + (now->failed ? 0 : self->game->discount * ahead);
        const double target = gain - self->given->gap * shortfall;
        nnl_tiles_add(&policy->tiles, self->weights, boxes, now->choice,
                      rate * (target - values[now->choice]));
        ahead = shortfall == 0 ? best + self->given->trace * (gain - best) : best;
    }
}

static void play_round(void *context, nnl_practice *practice) {
    enum { STRETCH = 16 };
    learner *self = context;
    const size_t first = self->count;
    self->rng = &practice->rng;
    nnl_practice_play(practice, &(nnl_agent){self, act, remember}, nnl_practice_draw(practice));
    const double rate = self->given->rate / (1 + 4 * nnl_practice_progress(practice));
    const size_t oldest = self->count > self->capacity ? self->count - self->capacity : 0;
    learn_backwards(self, first > oldest ? first : oldest, self->count - 1, rate);
    for (size_t done = 0; done < self->given->replays * (self->count - first); done += STRETCH) {
        const size_t last = oldest + draw_below(self->rng, self->count - oldest);
        learn_backwards(self, last > oldest + STRETCH ? last - STRETCH : oldest, last, rate);
    }
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    nnl_game game;
    NNL_TRY(nnl_game_design(&given->game, task, &game, err));
    const double choices = pow((double)given->levels, (double)game.n_inputs);
    if (choices > NNL_POLICY_MOST_CHOICES) {
        return NNL_FAIL(err, nnl_node_where(task->node, "levels"),
                        "the inputs' levels make %g combinations, and at most %d fit; lower levels",
                        choices, NNL_POLICY_MOST_CHOICES);
    }
    learner self = {
        .given = given,
        .game = &game,
        .capacity = (size_t)fmin((double)(given->game.steps + game.length), MOST_REMEMBERED),
    };
    game.policy->kind = NNL_POLICY_CHOOSE;
    game.policy->n_levels = given->levels;
    NNL_TRY(
        nnl_shape_boxes(&game, given->cuts, given->tilings, (size_t)choices, &self.weights, err));
    nnl_arena *scratch = nnl_arena_within(task->arena);
    self.records = NNL_NEW(scratch, record, self.capacity);
    self.boxes = NNL_NEW(scratch, uint32_t, self.capacity * given->tilings);
    const nnl_status status =
        nnl_practice_train(&game, (nnl_learner){&self, play_round, self.weights}, err);
    nnl_arena_free(scratch);
    return status;
}

const nnl_controller_type nnl_controller_q_learning = {
    .info = {"q_learning", "The best of a few input levels, by values that are learned over boxes",
             params, sizeof(settings)},
    .design = design,
};
