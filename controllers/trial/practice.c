#include "controllers/trial/practice.h"

#include "core/text.h"
#include <string.h>

enum { TESTS = 8, TEST_STARTS = 8, MOST_POINTS = 5000 };
enum { STARTS, LEARNING, NOISE }; /* branches of the design's stream */

typedef struct {
    nnl_practice practice;
    nnl_learner learner;
    nnl_start starts[TEST_STARTS];
    double *best;
    double best_loss;
    size_t best_failures, best_episode;
    nnl_learning_curve losses;
} course;

double nnl_practice_progress(const nnl_practice *self) {
    const nnl_game_keys *keys = self->game->keys;
    return fmin(1, fmax((double)self->steps / (double)keys->steps,
                        (double)self->episodes / (double)keys->episodes));
}

bool nnl_practice_is_over(const nnl_practice *self) {
    return nnl_practice_progress(self) >= 1 ||
           (self->has_survived && self->game->keys->until == NNL_UNTIL_SURVIVAL);
}

static size_t n_shares(const nnl_game *game) {
    return game->n_states + game->task->layout->n_outputs;
}

nnl_start nnl_practice_draw(nnl_practice *self) {
    double *shares = NNL_NEW(self->arena, double, n_shares(self->game));
    for (size_t i = 0; i < n_shares(self->game); i++) {
        shares[i] = nnl_rng_uniform(&self->rng, 0, 1);
    }
    nnl_start_place(self->game, shares, self->start);
    return self->start;
}

double nnl_practice_play(nnl_practice *self, const nnl_agent *agent, nnl_start start) {
    const nnl_design *task = self->game->task;
    const nnl_episode episode =
        nnl_episode_play(self->game, agent, start, (nnl_rng){nnl_rng_next(&self->rng)});
    self->steps += episode.steps;
    self->episodes++;
    self->has_survived |= !episode.failed;
    if (self->episodes < MOST_POINTS || self->episodes % (self->episodes / MOST_POINTS * 10) == 0 ||
        nnl_practice_is_over(self)) {
        const double time =
            (double)(episode.steps * self->game->policy->hold) * task->rig->sample_time;
        nnl_learning_curve_add(&self->lengths, (double)self->episodes, time, task->arena);
    }
    return episode.loss;
}

/* A Latin hypercube, whose second half mirrors the first. */
static void place_tests(course *self, nnl_rng rng) {
    enum { HALF = TEST_STARTS / 2 };
    const nnl_game *game = self->practice.game;
    const nnl_matrix shares = nnl_matrix_new(TEST_STARTS, n_shares(game), game->task->arena);
    for (size_t i = 0; i < shares.columns; i++) {
        uint32_t order[HALF] = {0};
        nnl_permutation(order, HALF, &rng);
        for (size_t k = 0; k < HALF; k++) {
            const double share = (order[k] + 0.5) / TEST_STARTS;
            nnl_row(shares, k)[i] = nnl_rng_next(&rng) & 1U ? share : 1 - share;
            nnl_row(shares, HALF + k)[i] = 1 - nnl_row(shares, k)[i];
        }
    }
    for (size_t k = 0; k < TEST_STARTS; k++) {
        self->starts[k] = nnl_start_new(game);
        nnl_start_place(game, nnl_row(shares, k), self->starts[k]);
    }
}

/* Every test has the same starts and noise, so that policies can be compared. */
static void test(course *self) {
    const nnl_game *game = self->practice.game;
    nnl_frozen frozen = {game->policy, self->learner.weights};
    const nnl_agent agent = nnl_frozen_agent(&frozen);
    const nnl_rng noise = nnl_rng_branch(nnl_design_rng(game->task), NOISE);
    double loss = 0;
    size_t failures = 0;
    for (size_t k = 0; k < TEST_STARTS; k++) {
        const nnl_episode episode =
            nnl_episode_play(game, &agent, self->starts[k], nnl_rng_branch(noise, k));
        loss += episode.loss / TEST_STARTS;
        failures += episode.failed;
    }
    nnl_learning_curve_add(&self->losses, (double)self->practice.episodes, loss, game->task->arena);
    if (loss <= self->best_loss && nnl_all_finite(game->policy->n_weights, frozen.weights)) {
        memcpy(self->best, frozen.weights, game->policy->n_weights * sizeof *self->best);
        self->best_loss = loss;
        self->best_failures = failures;
        self->best_episode = self->practice.episodes;
    }
}

static nnl_status play_round(void *context, nnl_arena *arena, nnl_error *err) {
    course *self = context;
    (void)err;
    self->practice.arena = arena;
    self->learner.round(self->learner.self, &self->practice);
    return NNL_OK;
}

static void report(const course *self) {
    const nnl_practice *practice = &self->practice;
    const nnl_design *task = practice->game->task;
    nnl_design_curve(task, practice->lengths);
    nnl_design_curve(task, self->losses);
    nnl_design_note(task, nnl_format(task->arena,
                                     "trained on the nominal plant for %zu episodes and %zu "
                                     "decisions, and then frozen",
                                     practice->episodes, practice->steps));
    if (practice->game->keys->until == NNL_UNTIL_SPENT) {
        nnl_design_note(task, nnl_format(task->arena,
                                         "kept the policy after episode %zu, which failed on %zu "
                                         "of %d test starts",
                                         self->best_episode, self->best_failures, TEST_STARTS));
    } else if (!practice->has_survived) {
        nnl_design_note(task, "every episode failed");
    }
}

static nnl_status train(const nnl_game *game, nnl_learner learner, double *best, nnl_error *err) {
    const nnl_design *task = game->task;
    const bool selects = game->keys->until == NNL_UNTIL_SPENT;
    course self = {
        .practice =
            {
                .game = game,
                .rng = nnl_rng_branch(nnl_design_rng(task), LEARNING),
                .start = nnl_start_new(game),
                .lengths = {.axis = "episodes", .name = "time survived", .is_scattered = true},
            },
        .learner = learner,
        .best = best,
        .best_loss = INFINITY,
        .losses = {.axis = "episodes", .name = "test loss", .is_logarithmic = true},
    };
    place_tests(&self, nnl_rng_branch(nnl_design_rng(task), STARTS));
    for (double tested = 0; !nnl_practice_is_over(&self.practice);) {
        NNL_TRY(nnl_arena_run_briefly(task->arena, play_round, &self, err));
        const double due = floor(TESTS * nnl_practice_progress(&self.practice));
        if (selects && due > tested) {
            test(&self);
            tested = due;
        }
    }
    if (!selects) {
        memcpy(best, learner.weights, game->policy->n_weights * sizeof *best);
    }
    report(&self);
    return NNL_OK;
}

nnl_status nnl_practice_train(const nnl_game *game, nnl_learner learner, nnl_error *err) {
    const nnl_design *task = game->task;
    double *weights = NNL_NEW(task->arena, double, game->policy->n_weights);
    game->policy->weights = weights;
    task->made->law = &nnl_policy_law;
    task->made->constants = game->policy;
    task->made->memory_size = sizeof(nnl_policy_memory);
    return nnl_design_trains(task, "policy", weights, game->policy->n_weights)
               ? train(game, learner, weights, err)
               : NNL_OK;
}
