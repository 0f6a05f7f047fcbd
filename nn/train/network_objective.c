#include "nn/train/network_objective.h"

#include "core/step/random.h"
#include "nn/train/least_squares.h"
#include <string.h>

enum { ROWS = NNL_BLOCK_ROWS };

typedef struct scratch {
    struct scratch *twin; /* for errors at other weights; it shares `errors` */
    double *network, *weights;
    double *errors;           /* [output * ROWS + row] */
    double *x, *y, *jacobian; /* of one row */
    double *block;            /* [weight * ROWS + row] */
} scratch;

typedef struct {
    const nnl_network *net;
    const nnl_dataset *data;
    /* For each_row(), once it is used: */
    scratch *work;
    double *gradient;
    uint32_t *order;
    nnl_arena *arena;
} problem;

static void *new_work(const void *object, bool for_slopes, nnl_arena *arena) {
    const nnl_network *net = ((const problem *)object)->net;
    const size_t n = for_slopes ? net->n_trained : 0;
    scratch work = {
        .network = nnl_network_work(net, arena),
        .weights = NNL_NEW(arena, double, net->n_trained < net->n_weights ? net->n_weights : 0),
        .errors = NNL_NEW(arena, double, net->n_outputs *ROWS),
        .x = NNL_NEW(arena, double, net->n_inputs),
        .y = NNL_NEW(arena, double, net->n_outputs),
        .jacobian = NNL_NEW(arena, double, net->n_outputs *n),
        .block = NNL_NEW(arena, double, n <= NNL_MOST_JACOBIAN_WEIGHTS ? n * ROWS : 0),
    };
    if (for_slopes) {
        work.twin = new_work(object, false, arena);
        work.twin->errors = work.errors;
    }
    return NNL_COPY(arena, scratch, &work, 1);
}

static const double *all_weights(const nnl_network *net, const double *trained,
                                 const scratch *work) {
    if (net->n_trained == net->n_weights) {
        return trained;
    }
    memcpy(work->weights, net->weights, net->n_weights * sizeof *trained);
    return memcpy(work->weights, trained, net->n_trained * sizeof *trained);
}

/* Evaluates the rows, and turns their outputs into errors; those before `scored` count for nothing.
 */
NNL_CLONED static double block_errors(const problem *self, const double *weights, nnl_rows rows,
                                      size_t scored, const scratch *work) {
    const nnl_network *net = self->net;
    const size_t skipped = scored > rows.first ? scored - rows.first : 0;
    const bool has_targets = !net->type->is_unsupervised;
    nnl_network_evaluate_block(net, weights, rows, work->errors, work->network);
    double squares = 0;
    for (size_t i = has_targets ? 0 : net->n_outputs - 1; i < net->n_outputs; i++) {
        double *errors = work->errors + i * ROWS;
        const double *targets = has_targets ? self->data->targets[i] + rows.first : errors;
        const double weight = has_targets;
        NNL_SIMD_SUM(squares)
        for (size_t row = skipped; row < rows.count; row++) {
            errors[row] -= weight * targets[row];
            squares += errors[row] * errors[row];
        }
    }
    return squares;
}

static double errors(const void *object, const double *trained, nnl_stretch stretch, void *room) {
    const problem *self = object;
    const scratch *work = room;
    const double *weights = all_weights(self->net, trained, work);
    const size_t end = stretch.first + stretch.count;
    double squares = 0;
    nnl_network_rest(self->net, work->network);
    for (size_t first = stretch.first; first < end; first += ROWS) {
        squares += block_errors(self, weights, nnl_rows_from(self->data, first, end),
                                stretch.first + stretch.unscored, work);
    }
    return squares;
}

/* Leaves the row's errors in work->y and their slopes in work->jacobian. */
static double differentiate_row(const problem *self, const double *weights, size_t row,
                                const scratch *work) {
    const nnl_network *net = self->net;
    nnl_dataset_input_row(self->data, row, work->x);
    net->type->differentiate(net, weights, work->x, work->y, work->jacobian, work->network);
    for (size_t i = 0; i < net->n_outputs; i++) {
        work->y[i] -= self->data->targets[i][row];
    }
    return nnl_dot(net->n_outputs, work->y, work->y);
}

NNL_CLONED static void add_row_gradient(const nnl_network *net, const scratch *work, double factor,
                                        double *sum) {
    for (size_t i = 0; i < net->n_outputs; i++) {
        const double *slopes = work->jacobian + i * net->n_trained;
        const double error = factor * work->y[i];
        NNL_SIMD
        for (size_t j = 0; j < net->n_trained; j++) {
            sum[j] += error * slopes[j];
        }
    }
}

static double add_gradient(const void *object, const double *trained, nnl_stretch stretch,
                           void *room, double *sum) {
    const problem *self = object;
    const nnl_network *net = self->net;
    const nnl_network_type *type = net->type;
    const scratch *work = room;
    const double *weights = all_weights(net, trained, work);
    nnl_network_rest(net, work->network);
    if (type->gradient && !net->takes_gradient_forwards) {
        return type->gradient(net, weights, self->data, stretch, sum, work->network);
    }
    double squares = 0;
    for (size_t i = 0; i < stretch.count; i++) {
        const double own = differentiate_row(self, weights, stretch.first + i, work);
        if (i >= stretch.unscored) {
            add_row_gradient(net, work, 1, sum);
            squares += own;
        }
    }
    return squares;
}

/* For a network without `differentiate_block`. The rows' errors are in work->errors. */
static void add_rows(const problem *self, const double *weights, nnl_rows rows, size_t scored,
                     const scratch *work, const nnl_gram *sum) {
    const nnl_network *net = self->net;
    double errors[ROWS];
    size_t filled = 0;
    for (size_t row = 0; row < rows.count; row++) {
        differentiate_row(self, weights, rows.first + row, work);
        for (size_t output = 0; rows.first + row >= scored && output < net->n_outputs; output++) {
            for (size_t j = 0; j < net->n_trained; j++) {
                work->block[j * ROWS + filled] = work->jacobian[output * net->n_trained + j];
            }
            errors[filled++] = work->errors[output * ROWS + row];
            if (filled == ROWS || (row + 1 == rows.count && output + 1 == net->n_outputs)) {
                nnl_gram_add(sum, work->block, errors, filled);
                filled = 0;
            }
        }
    }
}

static double add_jacobian(const void *object, const double *trained, const double *trial,
                           nnl_stretch stretch, void *room, const nnl_gram *sum) {
    const problem *self = object;
    const nnl_network *net = self->net;
    const scratch *work = room;
    const bool by_blocks = net->type->differentiate_block != nullptr;
    /* The errors have their own weights and state, unless the slopes can start from theirs. */
    const scratch *for_errors = trial || !by_blocks ? work->twin : work;
    const double *weights = all_weights(net, trained, work);
    const double *error_weights = all_weights(net, trial ? trial : trained, for_errors);
    const size_t scored = stretch.first + stretch.unscored;
    const size_t end = stretch.first + stretch.count;
    double squares = 0;
    nnl_network_rest(net, work->network);
    nnl_network_rest(net, for_errors->network);
    for (size_t first = by_blocks ? scored : stretch.first; first < end; first += ROWS) {
        const nnl_rows rows = nnl_rows_from(self->data, first, end);
        if (by_blocks && trial) {
            nnl_network_evaluate_block(net, weights, rows, work->errors, work->network);
        }
        squares += block_errors(self, error_weights, rows, scored, for_errors);
        if (!by_blocks) {
            add_rows(self, weights, rows, scored, work, sum);
        }
        for (size_t i = 0; by_blocks && i < net->n_outputs; i++) {
            net->type->differentiate_block(net, weights, rows, i, work->block, work->network);
            nnl_gram_add(sum, work->block, work->errors + i * ROWS, rows.count);
        }
    }
    return squares;
}

static double each_row(void *engine, double *trained, unsigned long long seed, nnl_row_step step,
                       void *context) {
    problem *self = (problem *)nnl_least_squares_of(engine)->self;
    const nnl_network *net = self->net;
    const nnl_dataset *data = self->data;
    if (!self->work) {
        self->work = new_work(self, true, self->arena);
        self->gradient = NNL_NEW(self->arena, double, net->n_trained);
        self->order = NNL_NEW(self->arena, uint32_t, data->rows);
    }
    nnl_permutation(self->order, data->rows, net->type->is_recurrent ? nullptr : &(nnl_rng){seed});
    double squares = 0;
    for (const nnl_stretch *stretch = data->stretches;
         stretch < data->stretches + data->n_stretches; stretch++) {
        nnl_network_rest(net, self->work->network);
        for (size_t i = 0; i < stretch->count; i++) {
            const double own = differentiate_row(self, all_weights(net, trained, self->work),
                                                 self->order[stretch->first + i], self->work);
            if (i >= stretch->unscored) {
                memset(self->gradient, 0, net->n_trained * sizeof *self->gradient);
                add_row_gradient(net, self->work, 2 / (double)net->n_outputs, self->gradient);
                step(context, self->gradient, trained);
                squares += own;
            }
        }
    }
    return squares / (double)(nnl_dataset_scored_rows(data) * net->n_outputs);
}

nnl_objective nnl_network_objective(const nnl_network *net, const nnl_dataset *data, size_t threads,
                                    nnl_arena *arena) {
    const bool has_slopes = nnl_network_has_slopes(net);
    const problem self = {.net = net, .data = data, .arena = arena};
    const nnl_least_squares least_squares = {
        .size = net->n_trained,
        .errors_per_row = net->type->is_unsupervised ? 1 : net->n_outputs,
        .stretches = data->stretches,
        .n_stretches = data->n_stretches,
        .is_shuffled = !net->type->is_recurrent,
        .self = NNL_COPY(arena, problem, &self, 1),
        .new_work = new_work,
        .errors = errors,
        .add_gradient = has_slopes ? add_gradient : nullptr,
        .add_jacobian =
            has_slopes && net->n_trained <= NNL_MOST_JACOBIAN_WEIGHTS ? add_jacobian : nullptr,
    };
    nnl_objective objective = nnl_least_squares_objective(&least_squares, threads, arena);
    objective.each_row = has_slopes ? each_row : nullptr;
    return objective;
}
