/* Kohonen's self-organising map. Every unit moves towards the row, less so with its distance d from
 * the winner on the grid:
 *     w += rate exp(-d^2 / (2 radius^2)) (x - w) */
#include "nn/networks/competitive/prototypes.h"

enum { DEFAULT_UNITS = 64 };

static constexpr double REACH = 4.0; /* radii, past which the pull is under 0.04% and is left out */

typedef struct {
    nnl_vector grid;
    size_t hidden;
    double rate, radius, final_radius;
} settings;

static const nnl_param params[] = {
    NNL_VECTOR(settings, grid, NNL_AUTO, NNL_BETWEEN(1, NNL_MOST_PROTOTYPES),
               "[rows, columns] of units; default [8, 8]"),
    NNL_WHOLE(settings, hidden, NNL_AUTO, 1, NNL_MOST_PROTOTYPES,
              "Units, on the squarest grid that has so many; instead of grid"),
    NNL_REAL(settings, rate, 0.5, NNL_BETWEEN(0, 1), "", "At the start; it falls to a hundredth"),
    NNL_REAL(settings, radius, NNL_AUTO, NNL_BETWEEN(0.01, 1e6), "",
             "Of the neighbourhood at the start, in grid steps; default: half the longer side"),
    NNL_REAL(settings, final_radius, 0.5, NNL_BETWEEN(0.01, 1e6), "", "The same at the end"),
    {0},
};

static nnl_vector squarest_grid(size_t units, nnl_arena *arena) {
    size_t rows = (size_t)sqrt((double)units);
    while (units % rows != 0) {
        rows--;
    }
    const double sides[] = {(double)rows, (double)units / (double)rows};
    return (nnl_vector){2, NNL_COPY(arena, double, sides, 2)};
}

static nnl_status create(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    static const char *const names[] = {"unit", "row", "column", "distance"};
    settings *given = net->settings;
    if (given->grid.count == 0) {
        given->grid = squarest_grid(given->hidden > 0 ? given->hidden : DEFAULT_UNITS, arena);
    }
    const double *sides = given->grid.values;
    if (given->grid.count != 2 || sides[0] != floor(sides[0]) || sides[1] != floor(sides[1])) {
        return NNL_FAIL(err, net->at, "grid takes two whole numbers, as in [8, 8] or [1, 20]");
    }
    const size_t units = (size_t)(sides[0] * sides[1]);
    if (units > NNL_MOST_PROTOTYPES) {
        return NNL_FAIL(err, net->at,
                        "this grid has %zu units, and the limit is %d; make it smaller", units,
                        NNL_MOST_PROTOTYPES);
    }
    if (given->hidden > 0 && given->hidden != units) {
        return NNL_FAIL(err, net->at,
                        "this grid has %zu units, but hidden is %zu; give only one of them", units,
                        given->hidden);
    }
    nnl_prototypes_lay_out(net, (nnl_prototypes){.count = units, .grid_columns = (size_t)sides[1]},
                           arena);
    net->output_names = names;
    net->n_outputs = NNL_COUNT(names);
    net->keeps_last_weights = true; /* the distance says nothing of order */
    return NNL_OK;
}

/* The rows are shuffled. */
static nnl_status start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    (void)err;
    for (size_t unit = 0; unit < nnl_prototypes_count(net); unit++) {
        nnl_dataset_input_row(task->data, unit % task->data->rows,
                              net->weights + unit * net->n_inputs);
    }
    return NNL_OK;
}

typedef struct {
    size_t rows, columns, longer;
    double first_radius;
    double *pulls; /* by steps along one side; the Gaussian is the product of two */
} map;

static size_t steps_between(size_t a, size_t b) {
    return a > b ? a - b : b - a;
}

static void learn_row(nnl_network *net, const nnl_lesson *lesson, void *context) {
    const settings *given = net->settings;
    const map *self = context;
    const double radius =
        self->first_radius * pow(given->final_radius / self->first_radius, lesson->progress);
    const size_t reach = (size_t)nnl_min(REACH * radius, (double)(self->longer - 1));
    const double ratio = exp(-0.5 / (radius * radius));
    double factor = ratio; /* pulls[d] = ratio^(d^2), and d^2 grows by the odd numbers */
    for (size_t d = 1; d <= reach; d++) {
        self->pulls[d] = self->pulls[d - 1] * factor;
        factor *= ratio * ratio;
    }
    const size_t winner = nnl_prototypes_winner(net, net->weights, lesson->x).unit;
    const size_t row = winner / self->columns;
    const size_t column = winner % self->columns;
    for (size_t i = row > reach ? row - reach : 0; i <= row + reach && i < self->rows; i++) {
        const double rate = given->rate * lesson->fading * self->pulls[steps_between(i, row)];
        for (size_t j = column > reach ? column - reach : 0;
             j <= column + reach && j < self->columns; j++) {
            nnl_prototypes_pull(net, i * self->columns + j,
                                rate * self->pulls[steps_between(j, column)], lesson->x);
        }
    }
}

static nnl_status learn(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const settings *given = net->settings;
    const double *sides = given->grid.values;
    const double longer = nnl_max(sides[0], sides[1]);
    map self = {
        .rows = (size_t)sides[0],
        .columns = (size_t)sides[1],
        .longer = (size_t)longer,
        .first_radius = isnan(given->radius) ? longer / 2 : given->radius,
        .pulls = NNL_NEW(task->arena, double, (size_t)longer),
    };
    (void)err;
    self.pulls[0] = 1;
    nnl_prototypes_learn(net, task, learn_row, &self);
    return NNL_OK;
}

const nnl_network_type nnl_network_som = {
    .info = {"som",
             "Kohonen's self-organising map: a grid of prototypes that keeps neighbours near",
             params, sizeof(settings)},
    .is_unsupervised = true,
    .create = create,
    .start = start,
    .learn = learn,
    .evaluate = nnl_prototypes_forward,
    .centres = nnl_prototypes_centres,
};
