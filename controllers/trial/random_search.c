/* Augmented random search (Mania, Guy and Recht 2018): tries the weights moved both ways along
 * random directions, and steps along those that did best. */
#include "controllers/trial/practice.h"
#include "controllers/trial/shapes.h"
#include "core/math/gaussian.h"
#include <gsl/gsl_sort_double.h>

typedef struct {
    nnl_game_keys game;
    size_t hidden, directions;
    double spread, rate;
} settings;

static const nnl_param params[] = {
    NNL_WHOLE(settings, hidden, 0, 0, NNL_POLICY_MOST_HIDDEN, NNL_HIDDEN_HELP),
    NNL_WHOLE(settings, directions, 4, 1, 1000, "Tried in each round; the better half is used"),
    NNL_REAL(settings, spread, 0.3, NNL_BETWEEN(1e-6, 100), "", "The deviation of a tried weight"),
    NNL_REAL(settings, rate, 0.3, NNL_BETWEEN(1e-6, 100), "",
             "The first step; it falls to a third of this"),
    NNL_GAME_PARAMS(50000),
    {0},
};

typedef struct {
    const settings *given;
    double *weights;
} search;

static double try_weights(const search *self, nnl_practice *practice, const double *direction,
                          double distance, nnl_start start) {
    const nnl_policy *policy = practice->game->policy;
    double *moved = NNL_COPY(practice->arena, double, self->weights, policy->n_weights);
    nnl_add_scaled(policy->n_weights, distance, direction, moved);
    nnl_frozen frozen = {policy, moved};
    const nnl_agent agent = nnl_frozen_agent(&frozen);
    return nnl_practice_play(practice, &agent, start);
}

static void play_round(void *context, nnl_practice *practice) {
    const search *self = context;
    const nnl_policy *policy = practice->game->policy;
    nnl_arena *arena = practice->arena;
    const size_t count = self->given->directions;
    const nnl_matrix directions = nnl_matrix_new(count, policy->n_weights, arena);
    double *gains = NNL_NEW(arena, double, count);
    double *better = NNL_NEW(arena, double, count);
    for (size_t k = 0; k < count; k++) {
        double *direction = nnl_row(directions, k);
        for (size_t i = 0; i < policy->n_weights; i++) {
            direction[i] = nnl_rng_gaussian(&practice->rng, 1);
        }
        nnl_clear_biases(&policy->net, direction);
        const nnl_start start = nnl_practice_draw(practice);
        double losses[2];
        for (size_t side = 0; side < 2; side++) {
            const double distance = side ? -self->given->spread : self->given->spread;
            losses[side] = try_weights(self, practice, direction, distance, start);
            if (nnl_practice_is_over(practice)) {
                /* What survived is the result. */
                nnl_add_scaled(policy->n_weights,
                               practice->game->keys->until == NNL_UNTIL_SURVIVAL ? distance : 0,
                               direction, self->weights);
                return;
            }
        }
        gains[k] = losses[1] - losses[0];
        better[k] = fmin(losses[0], losses[1]);
    }
    const size_t used = (count + 1) / 2;
    size_t *best = NNL_NEW(arena, size_t, used);
    gsl_sort_smallest_index(best, used, better, 1, count);
    double squares = 0;
    for (size_t k = 0; k < used; k++) {
        squares += gains[best[k]] * gains[best[k]];
    }
    const double rate = self->given->rate / (1 + 2 * nnl_practice_progress(practice));
    for (size_t k = 0; squares > 0 && k < used; k++) {
        nnl_add_scaled(policy->n_weights, rate * gains[best[k]] / sqrt(squares),
                       nnl_row(directions, best[k]), self->weights);
    }
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    nnl_game game;
    NNL_TRY(nnl_game_design(&given->game, task, &game, err));
    search self = {given, nnl_shape_network(&game, given->hidden)};
    return nnl_practice_train(&game, (nnl_learner){&self, play_round, self.weights}, err);
}

const nnl_controller_type nnl_controller_random_search = {
    .info = {"random_search", "A linear or small network policy, found by random trials of weights",
             params, sizeof(settings)},
    .design = design,
};
