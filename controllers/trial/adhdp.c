/* Action-dependent heuristic dynamic programming: a critic learns the worth J(z, a) of an action,
 * and the actor follows its slope, so neither needs a model. */
#include "controllers/trial/adhdp.h"

enum { QUADRATIC, NETWORK };

typedef struct {
    nnl_game_keys game;
    int critic;
    size_t hidden;
    double exploration;
} settings;

static const char *const critics[] = {"quadratic", "network", nullptr};

static const nnl_param params[] = {
    NNL_CHOICE(settings, critic, critics,
               "quadratic learns a linear actor by least squares; network is Si and Wang's, and "
               "switches each input between its limits"),
    NNL_WHOLE(settings, hidden, 6, 1, NNL_POLICY_MOST_HIDDEN,
              "With a network critic: its hidden units, and the actor's"),
    NNL_REAL(settings, exploration, 0.2, NNL_BETWEEN(1e-4, 10), "",
             "With a quadratic critic: the deviation of an action, in halves of the input's range"),
    NNL_GAME_PARAMS(10000),
    {0},
};

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    if (given->critic == QUADRATIC && given->game.cost == 0) {
        return NNL_FAIL(err, nnl_node_where(task->node, "cost"),
                        "a quadratic critic cannot learn from failure alone; add critic: network, "
                        "or leave out cost");
    }
    nnl_game game;
    NNL_TRY(nnl_game_design(&given->game, task, &game, err));
    return nnl_practice_train(&game,
                              given->critic == NETWORK
                                  ? nnl_network_critic_new(&game, given->hidden)
                                  : nnl_quadratic_critic_new(&game, given->exploration),
                              err);
}

const nnl_controller_type nnl_controller_adhdp = {
    .info = {"adhdp", "An actor that follows the slope of a critic of states and actions", params,
             sizeof(settings)},
    .design = design,
};
