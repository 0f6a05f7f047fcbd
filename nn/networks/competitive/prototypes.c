#include "nn/networks/competitive/prototypes.h"

#include <string.h>

enum { STEPS_PER_UNIT = 500, FEWEST_EPOCHS = 20, SEEDING_ROWS = 5000, CANDIDATES = 6 };

static constexpr double LAST_FADING = 0.01;

void nnl_prototypes_lay_out(nnl_network *net, nnl_prototypes shape, nnl_arena *arena) {
    shape.size = net->n_inputs;
    net->shape = NNL_COPY(arena, nnl_prototypes, &shape, 1);
    net->n_weights = net->n_trained = shape.count * net->n_inputs;
}

/* NOLINTEND(readability-non-const-parameter) */

nnl_centres nnl_prototypes_centres(const nnl_network *net, nnl_arena *arena) {
    const nnl_prototypes *shape = net->shape;
    (void)arena;
    return (nnl_centres){{shape->count, net->n_inputs, net->weights}, shape->grid_columns};
}

/* An index, with a chance in proportion to its value. */
static size_t draw(size_t count, const double *chances, double total, nnl_rng *rng) {
    double left = nnl_rng_uniform(rng, 0, total);
    size_t index = 0;
    while (index + 1 < count && left >= chances[index]) {
        left -= chances[index++];
    }
    return index;
}

/* Each row's squared distance to the nearest seed, once `seed` is one; and their sum. */
static double gaps_with(nnl_matrix rows, const double *seed, const double *gaps, double *result) {
    double total = 0;
    for (size_t row = 0; row < rows.rows; row++) {
        const nnl_winner own = nnl_nearest_prototype(1, rows.columns, seed, nnl_row(rows, row));
        total += result[row] =
            gaps ? nnl_min(gaps[row], own.squared_distance) : own.squared_distance;
    }
    return total;
}

/* Greedy k-means++ (Arthur and Vassilvitskii 2007): of a few rows drawn by their squared distance
 * from the seeds so far, the one that leaves the least. The rows are shuffled, so the first will
 * do. */
void nnl_prototypes_seed(const nnl_training *task, const double *members, nnl_matrix points) {
    const size_t room = task->data->rows < SEEDING_ROWS ? task->data->rows : SEEDING_ROWS;
    nnl_matrix rows = {0, points.columns, NNL_NEW(task->arena, double, room *points.columns)};
    for (size_t row = 0; row < task->data->rows && rows.rows < room; row++) {
        if (!members || members[row] != 0) {
            nnl_dataset_input_row(task->data, row, nnl_row(rows, rows.rows++));
        }
    }
    double *gaps = NNL_NEW(task->arena, double, 2 * rows.rows);
    double total = 0;
    for (size_t unit = 0; unit < points.rows; unit++) {
        const double *best = rows.values;
        double least = INFINITY;
        for (size_t i = 0; unit > 0 && i < CANDIDATES; i++) {
            const double *candidate = nnl_row(rows, draw(rows.rows, gaps, total, task->rng));
            const double left = gaps_with(rows, candidate, gaps, gaps + rows.rows);
            best = left < least ? candidate : best;
            least = nnl_min(least, left);
        }
        total = gaps_with(rows, best, unit > 0 ? gaps : nullptr, gaps);
        memcpy(nnl_row(points, unit), best, points.columns * sizeof *best);
    }
}

void nnl_prototypes_learn(nnl_network *net, const nnl_training *task, nnl_prototype_rule rule,
                          void *context) {
    const size_t rows = task->data->rows;
    const size_t wanted = FEWEST_EPOCHS + STEPS_PER_UNIT * nnl_prototypes_count(net) / rows;
    const size_t epochs = wanted < task->epochs ? wanted : task->epochs;
    const double step = 1 / ((double)epochs * (double)rows);
    const double decay = pow(LAST_FADING, step);
    uint32_t *order = NNL_NEW(task->arena, uint32_t, rows);
    nnl_lesson lesson = {.x = NNL_NEW(task->arena, double, net->n_inputs), .fading = 1};
    for (size_t epoch = 1; epoch <= epochs; epoch++) {
        nnl_permutation(order, rows, task->rng);
        lesson.is_last_epoch = epoch == epochs;
        for (size_t i = 0; i < rows; i++) {
            lesson.row = order[i];
            nnl_dataset_input_row(task->data, lesson.row, lesson.x);
            rule(net, &lesson, context);
            lesson.progress += step;
            lesson.fading *= decay;
        }
        if (!nnl_training_epoch(task, net->weights, NNL_UNKNOWN_LOSS)) {
            return;
        }
    }
    nnl_training_stop(task, NNL_STOP_DESIGNED);
}
