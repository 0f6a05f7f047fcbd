/* A genetic algorithm on real numbers. */
#ifndef NNL_NN_SEARCH_GENETIC_H
#define NNL_NN_SEARCH_GENETIC_H

#include "core/config/param.h"
#include "nn/search/search.h"

typedef struct {
    size_t population;
    double crossover, mutation;
} nnl_genetic_settings;

/* Rows for the table of any struct that starts with these settings. */
#define NNL_GENETIC_PARAMS                                                        \
    NNL_WHOLE(nnl_genetic_settings, population, 60, 4, NNL_MOST_POPULATION,       \
              "Members, and children in each generation"),                        \
        NNL_REAL(nnl_genetic_settings, crossover, 0.9, NNL_BETWEEN(0, 1), "",     \
                 "The chance that a child has more than one parent"),             \
        NNL_REAL(nnl_genetic_settings, mutation, NNL_AUTO, NNL_BETWEEN(0, 1), "", \
                 "The chance that a gene mutates; default: one gene in every other child")

nnl_search_result nnl_genetic_search(const nnl_genetic_settings *settings, const nnl_search *search,
                                     nnl_rng *rng, nnl_arena *arena);

#endif
