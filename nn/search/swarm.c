/* v = inertia v + cognitive r1 (own best - x) + social r2 (neighbours' best - x),  then  x += v,
 * with r1 and r2 drawn from [0, 1] for each number. */
#include "nn/search/swarm.h"

#include <string.h>

typedef struct {
    const nnl_swarm_settings *settings;
    const nnl_search *search;
    nnl_matrix places, velocities, bests;
    double *best_costs;
} swarm;

static size_t leader_of(const swarm *self, size_t particle) {
    const size_t count = self->places.rows;
    const size_t side =
        self->settings->neighbours < count / 2 ? self->settings->neighbours : count / 2;
    size_t leader = particle;
    for (size_t i = particle + count - side; i <= particle + count + side; i++) {
        leader = self->best_costs[i % count] < self->best_costs[leader] ? i % count : leader;
    }
    return leader;
}

static void fly(const swarm *self, size_t particle, nnl_rng *rng) {
    const nnl_swarm_settings *settings = self->settings;
    const double *own = nnl_row(self->bests, particle);
    const double *heard = nnl_row(self->bests, leader_of(self, particle));
    double *x = nnl_row(self->places, particle);
    double *v = nnl_row(self->velocities, particle);
    for (size_t j = 0; j < self->search->size; j++) {
        v[j] *= settings->inertia;
        v[j] += nnl_rng_uniform(rng, 0, settings->cognitive) * (own[j] - x[j]);
        v[j] += nnl_rng_uniform(rng, 0, settings->social) * (heard[j] - x[j]);
        const double wanted = x[j] + v[j];
        x[j] = nnl_clamp(wanted, self->search->low[j], self->search->high[j]);
        v[j] *= x[j] == wanted ? 1 : -0.5; /* it bounces, or the swarm would stick to the wall */
    }
}

nnl_search_result nnl_swarm_search(const nnl_swarm_settings *settings, const nnl_search *search,
                                   nnl_rng *rng, nnl_arena *arena) {
    const size_t count = settings->population;
    const swarm self = {
        .settings = settings,
        .search = search,
        .places = nnl_matrix_new(count, search->size, arena),
        .velocities = nnl_matrix_new(count, search->size, arena),
        .bests = nnl_matrix_new(count, search->size, arena),
        .best_costs = NNL_NEW(arena, double, count),
    };
    double *costs = NNL_NEW(arena, double, count);
    nnl_search_result result = nnl_search_begin(search, self.places, rng, arena);
    while (nnl_search_score(search, self.places, costs, &result)) {
        for (size_t i = 0; i < count; i++) {
            if (result.generations == 1 || costs[i] <= self.best_costs[i]) {
                memcpy(nnl_row(self.bests, i), nnl_row(self.places, i),
                       search->size * sizeof(double));
                self.best_costs[i] = costs[i];
            }
        }
        for (size_t i = 0; i < count; i++) {
            fly(&self, i, rng);
        }
    }
    return result;
}
