#include "controllers/trial/shapes.h"

#include <string.h>

static constexpr double MOST_WEIGHTS = 4e6;

/* In scales. Many states get fewer cuts, since boxes multiply. */
static nnl_vector default_cuts(const nnl_game *game) {
    static const double fine[] = {-0.5, -0.12, 0.12, 0.5};
    static const double coarse[] = {-0.2, 0.2};
    static const double finest[] = {-0.7, -0.35, -0.15, -0.04, 0.04, 0.15, 0.35, 0.7};
    const size_t n = game->n_states;
    const size_t count = n <= 2 ? NNL_COUNT(finest) : n <= 5 ? NNL_COUNT(fine) : NNL_COUNT(coarse);
    return (nnl_vector){count, NNL_COPY(game->task->arena, double,
                                        n <= 2   ? finest
                                        : n <= 5 ? fine
                                                 : coarse,
                                        count)};
}

static nnl_status read_cuts(const nnl_game *game, const nnl_node *node, size_t state,
                            nnl_vector *cuts, nnl_error *err) {
    NNL_TRY(nnl_read_vector(node, "cuts", (nnl_range)NNL_ANY, cuts, game->task->arena, err));
    for (size_t k = 0; k < cuts->count; k++) {
        cuts->values[k] /= game->policy->scales[state];
        if (k > 0 && !(cuts->values[k] > cuts->values[k - 1])) {
            return NNL_FAIL(err, node->at, "cuts must rise, as in [-0.8, 0.8]");
        }
    }
    return NNL_OK;
}

nnl_status nnl_shape_boxes(const nnl_game *game, const nnl_node *cuts, size_t tilings, size_t width,
                           double **weights, nnl_error *err) {
    const nnl_design *task = game->task;
    nnl_arena *arena = task->arena;
    if (tilings & (tilings - 1)) {
        return NNL_FAIL(err, nnl_node_where(task->node, "tilings"),
                        "tilings must be 1, 2, 4, 8, 16 or 32");
    }
    if (cuts && cuts->kind != NNL_MAP) {
        return NNL_FAIL(err, cuts->at,
                        "cuts takes a list for each state by name, as in {%s: [-1, 1]}",
                        task->layout->signals[0].name);
    }
    const nnl_node **each = nullptr;
    NNL_TRY(nnl_read_each(cuts, "cuts",
                          nnl_layout_signal_names(task->layout, game->n_states, arena), &each,
                          arena, err));
    size_t *n_cuts = NNL_NEW(arena, size_t, game->n_states);
    double *knots = nullptr;
    size_t n_knots = 0;
    double count = (double)(tilings * width);
    for (size_t i = 0; i < game->n_states; i++) {
        nnl_vector own = default_cuts(game);
        if (each[i]) {
            NNL_TRY(read_cuts(game, each[i], i, &own, err));
        }
        *NNL_PUSH(arena, double, knots, n_knots) = (own.count ? own.values[0] : 0) - 1;
        for (size_t k = 0; k < own.count; k++) {
            *NNL_PUSH(arena, double, knots, n_knots) = own.values[k];
        }
        *NNL_PUSH(arena, double, knots, n_knots) = (own.count ? own.values[own.count - 1] : 0) + 1;
        n_cuts[i] = own.count;
        count *= (double)(own.count + 1);
    }
    if (count > MOST_WEIGHTS) {
        return NNL_FAIL(err, task->node->at,
                        "the boxes would hold %.3g weights, and at most %.0e fit; give fewer cuts "
                        "or tilings, or use adhdp",
                        count, MOST_WEIGHTS);
    }
    nnl_design_scales(task, "cuts", knots, n_knots);
    game->policy->tiles = (nnl_tiles){game->n_states, tilings, width, n_cuts, knots};
    game->policy->n_weights = nnl_tiles_weights(&game->policy->tiles);
    *weights = NNL_NEW(arena, double, game->policy->n_weights);
    return NNL_OK;
}

double *nnl_shape_network(const nnl_game *game, size_t hidden) {
    nnl_arena *arena = game->task->arena;
    nnl_policy *policy = game->policy;
    const size_t sizes[] = {game->n_states, hidden ? hidden : game->n_inputs, game->n_inputs};
    policy->net = (nnl_mlp){.n_layers = hidden ? 2 : 1, .sizes = NNL_COPY(arena, size_t, sizes, 3)};
    policy->n_weights = nnl_mlp_weights(&policy->net, policy->net.n_layers);
    double *weights = NNL_NEW(arena, double, policy->n_weights);
    if (hidden) {
        nnl_rng rng = nnl_design_rng(game->task);
        for (size_t i = 0; i < game->n_states * hidden; i++) {
            weights[i] = nnl_rng_uniform(&rng, -1, 1);
        }
    }
    return weights;
}

void nnl_clear_biases(const nnl_mlp *net, double *weights) {
    for (size_t i = 0; i < net->n_layers; i++) {
        const nnl_layer layer = nnl_mlp_layer(net, i);
        memset(weights + layer.first_weight + layer.n_inputs * layer.n_units, 0,
               layer.n_units * sizeof *weights);
    }
}
