/* One episode of a game, on the nominal plant, through the rig's actuators and sensors. */
#ifndef NNL_CONTROLLERS_TRIAL_EPISODE_H
#define NNL_CONTROLLERS_TRIAL_EPISODE_H

#include "controllers/trial/game.h"

/* From one decision to the next. */
typedef struct {
    const double *z, *next;
    const double *applied; /* the mean input after the actuator's limits, as a smooth action */
    double reward;         /* -1 on failure, and otherwise -(1 - discount) times the loss */
    bool failed, is_last;
} nnl_move;

typedef struct {
    void *self;
    void (*act)(void *self, const double *z, double *action);
    void (*learn)(void *self, const nnl_move *move); /* optional */
} nnl_agent;

/* An agent that follows a policy, and neither explores nor learns. */
typedef struct {
    const nnl_policy *policy;
    const double *weights;
} nnl_frozen;

nnl_agent nnl_frozen_agent(nnl_frozen *frozen);

typedef struct {
    size_t steps;
    bool failed;
    /* The mean of e / (1 + e), where e^2 is the game's cost. Failure adds 1, and each decision
     * that it cuts off counts as 1. */
    double loss;
} nnl_episode;

nnl_episode nnl_episode_play(const nnl_game *game, const nnl_agent *agent, nnl_start start,
                             nnl_rng noise);

#endif
