#include "nn/search/search.h"

#include <string.h>

nnl_search_result nnl_search_begin(const nnl_search *search, nnl_matrix points, nnl_rng *rng,
                                   nnl_arena *arena) {
    for (size_t i = 0; i < points.rows; i++) {
        for (size_t j = 0; j < search->size; j++) {
            double low = search->low[j];
            double high = search->high[j];
            if (search->start) {
                const double centre = nnl_clamp(search->start[j], low, high);
                const double radius = i > 0 ? search->scatter * (high - low) / 2 : 0;
                low = nnl_max(low, centre - radius);
                high = nnl_min(high, centre + radius);
            }
            nnl_row(points, i)[j] = nnl_rng_uniform(rng, low, high);
        }
    }
    return (nnl_search_result){.point = NNL_COPY(arena, double, points.values, search->size),
                               .cost = INFINITY};
}

bool nnl_search_score(const nnl_search *search, nnl_matrix points, double *costs,
                      nnl_search_result *result) {
    search->score(search->context, points, costs);
    result->generations++;
    result->idle_generations++;
    for (size_t i = 0; i < points.rows; i++) {
        costs[i] = isnan(costs[i]) ? INFINITY : costs[i];
        if (costs[i] < result->cost) {
            memcpy(result->point, nnl_row(points, i), search->size * sizeof *result->point);
            result->cost = costs[i];
            result->idle_generations = 0;
        }
    }
    return search->goes_on(search->context, result->point, result->cost) &&
           result->idle_generations < NNL_MOST_IDLE_GENERATIONS;
}
