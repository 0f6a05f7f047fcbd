/* The task that every learner by trial is set: what it sees and may do, where episodes start, how
 * long they last and what they cost. */
#ifndef NNL_CONTROLLERS_TRIAL_GAME_H
#define NNL_CONTROLLERS_TRIAL_GAME_H

#include "controllers/rehearsal.h"
#include "controllers/step/policy.h"

enum { NNL_UNTIL_SPENT, NNL_UNTIL_SURVIVAL };

/* The first member of each learner's settings. */
typedef struct {
    size_t steps, episodes, hold;
    int until;
    double episode_time, discount, cost;
    const nnl_node *starts, *scales, *q, *r;
} nnl_game_keys;

extern const char *const nnl_game_endings[];

/* clang-format off */
#define NNL_GAME_PARAMS(default_steps) \
    NNL_WHOLE(nnl_game_keys, steps, default_steps, 1, 1e7, \
              "Decisions to learn from; the episode in progress is finished"), \
    NNL_WHOLE(nnl_game_keys, episodes, 1e6, 1, 1e6, "Training also ends after so many"), \
    NNL_CHOICE(nnl_game_keys, until, nnl_game_endings, \
               "spent keeps the policy that tested best; survival stops at the first episode " \
               "that does not fail"), \
    NNL_REAL(nnl_game_keys, episode_time, NNL_AUTO, NNL_POSITIVE, "time", \
             "Of an episode; default: ten times the outputs' response to full input"), \
    NNL_NODE(nnl_game_keys, starts, 0, \
             "How far from the operating point episodes start, by state, as in {x: 0.5}"), \
    NNL_NODE(nnl_game_keys, scales, 0, \
             "What counts as a large error, by state; default: from limits and random inputs"), \
    NNL_WHOLE(nnl_game_keys, hold, NNL_AUTO, 1, 1e6, \
              "Samples for which an action is held; default: from the fastest limited signal"), \
    NNL_REAL(nnl_game_keys, discount, NNL_AUTO, NNL_BETWEEN(0, 0.9999), "", \
             "For each decision; default: a horizon of three response times"), \
    NNL_REAL(nnl_game_keys, cost, 1, NNL_BETWEEN(0, 1), "", \
             "The weight of errors against failure; 0 learns from failure alone"), \
    NNL_NODE(nnl_game_keys, q, 0, \
             "Weights of the scaled states, on top of 1 for each output; default 0.02"), \
    NNL_NODE(nnl_game_keys, r, 0, "Weights of the scaled inputs; default 0.02")
/* clang-format on */

typedef struct {
    const nnl_design *task;
    const nnl_game_keys *keys;
    nnl_rehearsal *stage;
    size_t n_states, n_inputs;
    nnl_policy *policy; /* the learner gives it a kind, and tiles or a network */

    nnl_range *region; /* of the starts, for each state */
    size_t length;     /* of an episode, in decisions */
    double discount;
    nnl_matrix outputs; /* a row for each: its scaled error is this times z */
    double *q, *r;
} nnl_game;

nnl_status nnl_game_design(const nnl_game_keys *keys, const nnl_design *task, nnl_game *game,
                           nnl_error *err);

/* The squared scaled errors of the outputs, plus q z^2 and r a^2. */
double nnl_game_cost(const nnl_game *game, const double *z, const double *action);

typedef struct {
    double *signals, *setpoint;
} nnl_start;

nnl_start nnl_start_new(const nnl_game *game);

/* `shares` has a number in [0, 1] for each state and then each output. */
void nnl_start_place(const nnl_game *game, const double *shares, nnl_start start);

#endif
