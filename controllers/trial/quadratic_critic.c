/* Value iteration on J(z, a) = [z a] H [z a]' (Al-Tamimi, Lewis and Abu-Khalaf 2007):
 *
 *     J(z, a) <- cost(z, a) + discount min over a' of J(z', a')
 *
 * The fit is linear in its target, so one regression of the quadratic terms of z' on those of
 * (z, a) serves every iteration. On a linear plant the actor becomes the discounted LQR. */
#include "controllers/trial/adhdp.h"
#include "controllers/trial/regression.h"
#include "controllers/trial/shapes.h"
#include "core/math/gaussian.h"
#include <string.h>

enum { MOST_SIZE = NNL_POLICY_MOST_STATES + NNL_POLICY_MOST_INPUTS, ROWS_FOR_A_TERM = 12 };

static constexpr double MEMORY = 0.8; /* the weight of the rounds before, which met other states */

typedef struct {
    const nnl_game *game;
    double exploration;
    double *weights;
    nnl_rng *rng;
    /* Features are the terms of (z, a) and 1, which takes up noise. Targets are the terms of z' and
     * the cost. */
    nnl_matrix moments, products;
    double *features, *targets;
    size_t n_rows;
} learner;

static void act(void *context, const double *z, double *action) {
    const learner *self = context;
    nnl_policy_decide(self->game->policy, self->weights, z, action);
    for (size_t i = 0; i < self->game->n_inputs; i++) {
        action[i] += nnl_rng_gaussian(self->rng, self->exploration);
    }
}

static void remember(void *context, const nnl_move *move) {
    learner *self = context;
    const size_t n = self->game->n_states;
    const size_t size = n + self->game->n_inputs;
    self->n_rows++;
    if (move->failed) {
        return;
    }
    double joint[MOST_SIZE];
    memcpy(joint, move->z, n * sizeof *joint);
    memcpy(joint + n, move->applied, self->game->n_inputs * sizeof *joint);
    nnl_quadratic_terms(size, joint, self->features);
    self->features[self->moments.rows - 1] = 1;
    nnl_quadratic_terms(n, move->next, self->targets);
    self->targets[self->products.columns - 1] = nnl_game_cost(self->game, move->z, move->applied);
    /* Far from the equilibrium the plant is least linear, and the terms are largest. */
    const double weight = pow(0.05 + nnl_dot(n, move->z, move->z), -2);
    nnl_add_outer(self->moments, weight, self->features, self->features);
    nnl_add_outer(self->products, weight, self->features, self->targets);
}

/* Minimises over the actions, last first, in the terms of a quadratic form. Each action's row then
 * gives its best value from the variables before it. False if there is no minimum. */
static bool minimise(size_t n, size_t size, double *terms) {
    for (size_t k = size; k-- > n;) {
        double *row = terms + nnl_quadratic_count(k);
        if (!(row[k] > 0)) {
            return false;
        }
        for (size_t i = 0; i < k; i++) {
            for (size_t j = 0; j <= i; j++) {
                terms[nnl_quadratic_count(i) + j] -= row[i] * row[j] / ((i == j ? 4 : 2) * row[k]);
            }
        }
        for (size_t i = 0; i < k; i++) {
            row[i] /= -2 * row[k];
        }
    }
    return nnl_all_finite(nnl_quadratic_count(size), terms);
}

static void set_actor(const learner *self, const double *terms) {
    const size_t n = self->game->n_states;
    const size_t m = self->game->n_inputs;
    for (size_t j = 0; j < m; j++) {
        const double *row = terms + nnl_quadratic_count(n + j);
        for (size_t i = 0; i < n; i++) {
            self->weights[i * m + j] = row[i] + nnl_dot(j, row + n, self->weights + i * m);
        }
    }
}

/* From J = 0, for four horizons or until the critic has no minimum. */
static void iterate(const learner *self, nnl_arena *arena) {
    const nnl_game *game = self->game;
    const size_t size = game->n_states + game->n_inputs;
    const size_t n_values = nnl_quadratic_count(game->n_states);
    const nnl_matrix fit = nnl_solve_normal(self->moments, self->products, 1e-9, arena);
    double *terms = NNL_NEW(arena, double, fit.rows);
    double *values = NNL_NEW(arena, double, n_values);
    for (size_t pass = 0; (double)pass < 4 / (1 - game->discount); pass++) {
        for (size_t i = 0; i < fit.rows; i++) {
            const double *row = nnl_row(fit, i);
            terms[i] = row[n_values] + game->discount * nnl_dot(n_values, row, values);
        }
        if (!minimise(game->n_states, size, terms)) {
            return;
        }
        memcpy(values, terms, n_values * sizeof *values);
        set_actor(self, terms);
    }
}

static void fade(nnl_matrix sum) {
    for (size_t i = 0; i < sum.rows * sum.columns; i++) {
        sum.values[i] *= MEMORY;
    }
}

static void play_round(void *context, nnl_practice *practice) {
    learner *self = context;
    self->rng = &practice->rng;
    self->n_rows = 0;
    fade(self->moments);
    fade(self->products);
    do {
        nnl_practice_play(practice, &(nnl_agent){self, act, remember}, nnl_practice_draw(practice));
    } while (self->n_rows < ROWS_FOR_A_TERM * self->moments.rows &&
             !nnl_practice_is_over(practice));
    iterate(self, practice->arena);
}

nnl_learner nnl_quadratic_critic_new(const nnl_game *game, double exploration) {
    nnl_arena *arena = game->task->arena;
    const size_t n_features = nnl_quadratic_count(game->n_states + game->n_inputs) + 1;
    const size_t n_targets = nnl_quadratic_count(game->n_states) + 1;
    const learner self = {
        .game = game,
        .exploration = exploration,
        .weights = nnl_shape_network(game, 0),
        .moments = nnl_matrix_new(n_features, n_features, arena),
        .products = nnl_matrix_new(n_features, n_targets, arena),
        .features = NNL_NEW(arena, double, n_features),
        .targets = NNL_NEW(arena, double, n_targets),
    };
    return (nnl_learner){NNL_COPY(arena, learner, &self, 1), play_round, self.weights};
}
