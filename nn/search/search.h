/* A search without slopes for the lowest cost in a box of numbers, by a population of points. */
#ifndef NNL_NN_SEARCH_SEARCH_H
#define NNL_NN_SEARCH_SEARCH_H

#include "core/math/matrix.h"
#include "core/step/random.h"

enum { NNL_MOST_POPULATION = 2000, NNL_MOST_IDLE_GENERATIONS = 300 };

typedef struct {
    size_t size;
    const double *low, *high; /* finite; no point outside them is ever scored */
    /* Optional. It is the first point, and the others begin within `scatter` of it, as a share of
     * half the box. Without it they begin anywhere. */
    const double *start;
    double scatter;

    void *context;
    /* A cost for each row. NaN counts as infinite. */
    void (*score)(void *context, nnl_matrix points, double *costs);
    /* Is told the best so far after each generation, the first included. The search also ends after
     * NNL_MOST_IDLE_GENERATIONS that find nothing better. */
    bool (*goes_on)(void *context, const double *best, double cost);
} nnl_search;

typedef struct {
    double *point;
    double cost;
    size_t generations, idle_generations;
} nnl_search_result;

/* The rest is for the methods. */

/* Draws the first generation. */
nnl_search_result nnl_search_begin(const nnl_search *search, nnl_matrix points, nnl_rng *rng,
                                   nnl_arena *arena);

/* Scores a generation, and notes its best in `result`. False means stop. */
bool nnl_search_score(const nnl_search *search, nnl_matrix points, double *costs,
                      nnl_search_result *result);

#endif
