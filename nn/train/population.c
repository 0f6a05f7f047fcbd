/* The searches as trainers. An epoch is one generation, in a box around the first weights. */
#include "nn/search/genetic.h"
#include "nn/search/swarm.h"
#include "nn/train/trainer.h"

enum { MOST_WEIGHTS = 10000, PATIENCE = 200 };

/* The search's settings come first, so that its own table fits this struct. */
typedef struct {
    union {
        nnl_genetic_settings genetic;
        nnl_swarm_settings swarm;
    } search;
    double reach;
} settings;

#define REACH                                                 \
    NNL_REAL(settings, reach, 10, NNL_BETWEEN(1e-9, 1e9), "", \
             "How far each weight may move from its start")

static const nnl_param genetic_params[] = {NNL_GENETIC_PARAMS, REACH, {0}};
static const nnl_param swarm_params[] = {NNL_SWARM_PARAMS, REACH, {0}};

typedef struct {
    const nnl_objective *objective;
    const nnl_training *task;
} training;

static void score(void *context, nnl_matrix points, double *costs) {
    const training *self = context;
    for (size_t i = 0; i < points.rows; i++) {
        costs[i] = nnl_training_is_interrupted(self->task) && i > 0
                       ? INFINITY
                       : self->objective->loss(self->objective->self, nnl_row(points, i));
    }
}

static bool end_epoch(void *context, const double *best, double cost) {
    return nnl_training_epoch(((const training *)context)->task, best, cost);
}

static nnl_search around(const double *weights, double reach, training *self) {
    const size_t n = self->objective->size;
    double *low = NNL_NEW(self->task->arena, double, n);
    double *high = NNL_NEW(self->task->arena, double, n);
    for (size_t j = 0; j < n; j++) {
        low[j] = weights[j] - reach;
        high[j] = weights[j] + reach;
    }
    /* Weights drawn from all over the box would saturate every unit. */
    return (nnl_search){.size = n,
                        .low = low,
                        .high = high,
                        .start = weights,
                        .scatter = 0.1,
                        .context = self,
                        .score = score,
                        .goes_on = end_epoch};
}

static void train_genetic(const void *config, const nnl_objective *objective, double *weights,
                          const nnl_training *task) {
    const settings *given = config;
    training self = {objective, task};
    const nnl_search search = around(weights, given->reach, &self);
    nnl_genetic_search(&given->search.genetic, &search, task->rng, task->arena);
    nnl_training_stop(task, NNL_STOP_CONVERGED);
}

static void train_swarm(const void *config, const nnl_objective *objective, double *weights,
                        const nnl_training *task) {
    const settings *given = config;
    training self = {objective, task};
    const nnl_search search = around(weights, given->reach, &self);
    nnl_swarm_search(&given->search.swarm, &search, task->rng, task->arena);
    nnl_training_stop(task, NNL_STOP_CONVERGED);
}

const nnl_trainer_type nnl_trainer_genetic = {
    .info = {"genetic", "A genetic algorithm, which needs no slopes", genetic_params,
             sizeof(settings)},
    .most_weights = MOST_WEIGHTS,
    .patience = PATIENCE,
    .train = train_genetic,
};

const nnl_trainer_type nnl_trainer_swarm = {
    .info = {"swarm", "A particle swarm, which needs no slopes", swarm_params, sizeof(settings)},
    .most_weights = MOST_WEIGHTS,
    .patience = PATIENCE,
    .train = train_swarm,
};
