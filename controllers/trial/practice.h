/* Training by episodes: the rounds of a learner, tests of its policy, and its learning curve. */
#ifndef NNL_CONTROLLERS_TRIAL_PRACTICE_H
#define NNL_CONTROLLERS_TRIAL_PRACTICE_H

#include "controllers/trial/episode.h"

typedef struct {
    const nnl_game *game;
    nnl_rng rng;
    nnl_arena *arena; /* lasts for one round */

    /* The rest is the practice's own. */
    nnl_start start;
    size_t steps, episodes;
    bool has_survived;
    nnl_learning_curve lengths;
} nnl_practice;

typedef struct {
    void *self;
    /* Plays at least one episode, and improves `weights`. */
    void (*round)(void *self, nnl_practice *practice);
    double *weights; /* of the game's policy */
} nnl_learner;

/* Trains, and finishes the design. */
nnl_status nnl_practice_train(const nnl_game *game, nnl_learner learner, nnl_error *err);

/* A new random start, which lasts until the next. */
nnl_start nnl_practice_draw(nnl_practice *self);

/* Plays a training episode, and gives its loss. */
double nnl_practice_play(nnl_practice *self, const nnl_agent *agent, nnl_start start);

/* From 0 to 1. */
double nnl_practice_progress(const nnl_practice *self);
bool nnl_practice_is_over(const nnl_practice *self);

#endif
