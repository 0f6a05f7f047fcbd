#include "controllers/trial/episode.h"

#include <string.h>

typedef struct {
    const nnl_game *game;
    nnl_rehearsal *stage;
    const nnl_agent *agent;
    double measured[NNL_POLICY_MOST_STATES];
    nnl_sample sample;
    nnl_policy_memory policy;
    double z[NNL_POLICY_MOST_STATES], applied[NNL_POLICY_MOST_INPUTS]; /* of the open decision */
    nnl_episode episode;
} player;

static void act_frozen(void *context, const double *z, double *action) {
    const nnl_frozen *self = context;
    nnl_policy_decide(self->policy, self->weights, z, action);
}

nnl_agent nnl_frozen_agent(nnl_frozen *frozen) {
    return (nnl_agent){frozen, act_frozen, nullptr};
}

/* Closes the open decision at the state that was just observed. */
static void settle(player *self, bool failed) {
    const nnl_game *game = self->game;
    const bool is_smooth = game->policy->kind == NNL_POLICY_SMOOTH;
    const double error =
        sqrt(nnl_game_cost(game, self->policy.z, is_smooth ? self->applied : nullptr));
    const double loss = failed ? 1 : game->keys->cost * (1 - 1 / (1 + error));
    self->episode.steps++;
    self->episode.failed = failed;
    self->episode.loss += loss;
    if (self->agent->learn) {
        const nnl_move move = {
            .z = self->z,
            .next = self->policy.z,
            .applied = self->applied,
            .reward = failed ? -1 : -(1 - game->discount) * loss,
            .failed = failed,
            .is_last = failed || self->episode.steps == game->length,
        };
        self->agent->learn(self->agent->self, &move);
    }
}

static void measure(player *self) {
    const nnl_controller *made = self->game->task->made;
    for (size_t i = 0; i < made->n_reads; i++) {
        self->measured[i] = self->stage->measured[made->reads[i]];
    }
}

static bool is_within(size_t n, const double *values, const nnl_range *limits) {
    bool within = true;
    for (size_t i = 0; i < n; i++) {
        within &= values[i] >= limits[i].low && values[i] <= limits[i].high;
    }
    return within;
}

/* False on failure. */
static bool play_sample(player *self) {
    const nnl_policy *policy = self->game->policy;
    const nnl_range *limits = self->game->task->rig->limits;
    const size_t n_signals = self->game->task->layout->n_signals;
    nnl_rehearsal *stage = self->stage;
    double u[NNL_POLICY_MOST_INPUTS];
    nnl_policy_command(policy, &self->policy, u);
    nnl_rehearsal_apply(stage, u);
    for (size_t i = 0; i < self->game->n_inputs; i++) {
        self->applied[i] += 2 * (stage->applied[i] - self->policy.u_ref[i]) /
                            ((policy->high[i] - policy->low[i]) * (double)policy->hold);
    }
    nnl_state_remember(&policy->frame.reader, self->policy.x, &self->sample, stage->applied);
    if (!nnl_rehearsal_advance(stage) || !nnl_all_finite(n_signals, stage->signals)) {
        return false;
    }
    measure(self);
    nnl_policy_observe(policy, &self->policy, &self->sample);
    return is_within(n_signals, stage->signals, limits) &&
           is_within(self->game->n_inputs, stage->applied, limits + n_signals);
}

static void play_decision(player *self) {
    memcpy(self->z, self->policy.z, sizeof self->z);
    memset(self->applied, 0, sizeof self->applied);
    self->agent->act(self->agent->self, self->z, self->policy.action);
    bool holds = nnl_all_finite(self->game->n_inputs, self->policy.action);
    for (size_t k = 0; holds && k < self->game->policy->hold; k++) {
        holds = play_sample(self);
    }
    settle(self, !holds);
}

nnl_episode nnl_episode_play(const nnl_game *game, const nnl_agent *agent, nnl_start start,
                             nnl_rng noise) {
    player self = {.game = game, .stage = game->stage, .agent = agent};
    self.sample = (nnl_sample){.measured = self.measured, .setpoint = start.setpoint};
    double *inputs = game->task->rig->plant->operating_point.inputs;
    nnl_rehearsal_start(self.stage, (nnl_point){start.signals, inputs}, noise);
    measure(&self);
    nnl_state_start(&game->policy->frame.reader, self.policy.x, &self.sample, inputs);
    nnl_policy_observe(game->policy, &self.policy, &self.sample);
    nnl_episode *episode = &self.episode;
    while (!episode->failed && episode->steps < game->length) {
        play_decision(&self);
    }
    const double cut_off = (double)(game->length - episode->steps);
    episode->loss = (episode->loss + cut_off) / (double)game->length + episode->failed;
    /* NOLINTNEXTLINE(*StackAddressEscape): this is a copy, and holds no pointer */
    return *episode;
}
