/* Particle swarm optimisation. */
#ifndef NNL_NN_SEARCH_SWARM_H
#define NNL_NN_SEARCH_SWARM_H

#include "core/config/param.h"
#include "nn/search/search.h"

typedef struct {
    size_t population, neighbours;
    double inertia, cognitive, social;
} nnl_swarm_settings;

/* Rows for the table of any struct that starts with these settings. The coefficients are those of
 * Clerc and Kennedy's constriction (2002). */
#define NNL_SWARM_PARAMS                                                                \
    NNL_WHOLE(nnl_swarm_settings, population, 60, 2, NNL_MOST_POPULATION, "Particles"), \
        NNL_WHOLE(nnl_swarm_settings, neighbours, 10, 1, NNL_MOST_POPULATION,           \
                  "Those that a particle hears, on each side of it in a ring"),         \
        NNL_REAL(nnl_swarm_settings, inertia, 0.7298, NNL_BETWEEN(0, 1), "",            \
                 "The share of its velocity that a particle keeps"),                    \
        NNL_REAL(nnl_swarm_settings, cognitive, 1.4962, NNL_BETWEEN(0, 10), "",         \
                 "The pull to its own best point"),                                     \
        NNL_REAL(nnl_swarm_settings, social, 1.4962, NNL_BETWEEN(0, 10), "",            \
                 "The pull to its neighbours' best point")

nnl_search_result nnl_swarm_search(const nnl_swarm_settings *settings, const nnl_search *search,
                                   nnl_rng *rng, nnl_arena *arena);

#endif
