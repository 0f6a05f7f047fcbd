/* Each member has one child in each generation, with a mate chosen by tournament, and gives way to
 * it unless it is worse. That keeps the best, and keeps the population varied. */
#include "nn/search/genetic.h"

#include <string.h>

enum { TOURNAMENT = 4, MUTATION_OCTAVES = 12 };

typedef struct {
    const nnl_search *search;
    nnl_matrix members;
    double *costs;
    nnl_rng *rng;
} population;

static size_t anyone(const population *self) {
    return nnl_rng_next(self->rng) % self->members.rows;
}

static size_t tournament(const population *self) {
    size_t winner = anyone(self);
    for (int i = 1; i < TOURNAMENT; i++) {
        const size_t rival = anyone(self);
        winner = self->costs[rival] < self->costs[winner] ? rival : winner;
    }
    return winner;
}

static bool happens(const population *self, double chance) {
    return nnl_rng_uniform(self->rng, 0, 1) < chance;
}

/* Uniform crossover, which suits genes that act alone. */
static void swap_genes(const population *self, const double *mate, double *child) {
    for (size_t j = 0; j < self->search->size; j++) {
        child[j] = happens(self, 0.5) ? mate[j] : child[j];
    }
}

/* Arithmetic crossover, shifted by the difference of two other members so that the population does
 * not shrink. Its steps follow the population's shape, and so a valley in any direction. */
static void blend(const population *self, const double *mate, double *child) {
    const double *from = nnl_row(self->members, anyone(self));
    const double *to = nnl_row(self->members, anyone(self));
    const double share = nnl_rng_uniform(self->rng, 0.4, 0.9);
    for (size_t j = 0; j < self->search->size; j++) {
        child[j] += share * (mate[j] - child[j] + to[j] - from[j]);
    }
}

/* Every size of mutation, from a quarter of the box down, is as likely as any other. */
static void mutate(const population *self, double chance, double *child) {
    const nnl_search *search = self->search;
    for (size_t j = 0; j < search->size; j++) {
        if (happens(self, chance)) {
            const double size = exp2(-2 - nnl_rng_uniform(self->rng, 0, MUTATION_OCTAVES));
            child[j] += (happens(self, 0.5) ? size : -size) * (search->high[j] - search->low[j]);
        }
        child[j] = nnl_clamp(child[j], search->low[j], search->high[j]);
    }
}

nnl_search_result nnl_genetic_search(const nnl_genetic_settings *settings, const nnl_search *search,
                                     nnl_rng *rng, nnl_arena *arena) {
    const size_t count = settings->population;
    const size_t bytes = search->size * sizeof(double);
    const double mutation =
        isnan(settings->mutation) ? 0.5 / (double)search->size : settings->mutation;
    const population self = {search, nnl_matrix_new(count, search->size, arena),
                             NNL_NEW(arena, double, count), rng};
    const nnl_matrix children = nnl_matrix_new(count, search->size, arena);
    double *costs = NNL_NEW(arena, double, count);
    nnl_search_result result = nnl_search_begin(search, children, rng, arena);
    while (nnl_search_score(search, children, costs, &result)) {
        for (size_t i = 0; i < count; i++) {
            if (result.generations == 1 || costs[i] <= self.costs[i]) {
                memcpy(nnl_row(self.members, i), nnl_row(children, i), bytes);
                self.costs[i] = costs[i];
            }
        }
        for (size_t i = 0; i < count; i++) {
            double *child = memcpy(nnl_row(children, i), nnl_row(self.members, i), bytes);
            if (happens(&self, settings->crossover)) {
                const double *mate = nnl_row(self.members, tournament(&self));
                (happens(&self, 0.2) ? swap_genes : blend)(&self, mate, child);
            }
            mutate(&self, mutation, child);
        }
    }
    return result;
}
