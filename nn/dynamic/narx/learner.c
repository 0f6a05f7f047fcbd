/* In free run an output depends on the weights directly, and through the outputs before it:
 *
 *     dy(k)/dw = (dy/dw at fixed phi) + sum over lags l of (dy/dy(k-l)) dy(k-l)/dw */
#include "nn/dynamic/narx/learner.h"

#include "nn/train/least_squares.h"
#include <assert.h>
#include <string.h>

enum { ROWS = NNL_BLOCK_ROWS };

static size_t count_weights(const nnl_narx_model *model) {
    return model->network.n_trained + model->narx.lags.n_outputs * model->narx.lags.n_terms;
}

bool nnl_narx_is_trainable(const nnl_narx_model *model) {
    return nnl_network_has_slopes(&model->network) &&
           count_weights(model) <= NNL_MOST_RACING_WEIGHTS;
}

/* A model with arrays of its own, for `adopt`. */
static nnl_dynamic new_model(const nnl_narx_learner *self, nnl_arena *arena) {
    nnl_narx_model made = self->start;
    made.network.weights = NNL_COPY(arena, double, made.network.weights, made.network.n_weights);
    made.narx.linear = NNL_NEW(arena, double, made.narx.lags.n_outputs *made.narx.lags.n_terms);
    return nnl_narx_dynamic(self->blank, self->type, &made, arena);
}

static void adopt(const nnl_narx_learner *self, const double *weights, const nnl_dynamic *model) {
    const nnl_narx_model *own = model->self;
    const size_t n = own->narx.lags.n_terms;
    const double *change = weights + own->network.n_trained;
    double *linear = (double *)own->narx.linear;
    memcpy(own->network.weights, weights, own->network.n_trained * sizeof *weights);
    memcpy(linear, self->start.narx.linear, model->n_outputs * n * sizeof *linear);
    for (size_t o = 0; o < model->n_outputs; o++) {
        for (size_t i = 0; i < n; i++) {
            nnl_add_scaled(i + 1, self->sizes[o] * change[o * n + i], self->whitening + i * n,
                           linear + o * n);
        }
    }
}

static nnl_dynamic model_at(const void *self, const double *weights, nnl_arena *arena) {
    const nnl_dynamic model = new_model(self, arena);
    adopt(self, weights, &model);
    return model;
}

typedef struct {
    const nnl_narx_learner *learner;
    const nnl_dataset *pieces;
    size_t size;
} problem;

typedef struct {
    nnl_dynamic model;
    double *run;
    double *x, *u, *y, *phi, *white, *seen, *answer, *network;
    double *answer_in_weights, *answer_in_seen, *in_seen, *in_phi;
    /* dy/dw of the last na + 1 rows, in a ring. */
    double *slopes;
    double *block;
} scratch;

static void *new_work(const void *object, bool for_slopes, nnl_arena *arena) {
    const problem *self = object;
    const nnl_narx *narx = &self->learner->start.narx;
    const nnl_network *net = &self->learner->start.network;
    const nnl_lags *lags = &narx->lags;
    scratch *work = NNL_NEW(arena, scratch, 1);
    work->model = new_model(self->learner, arena);
    work->run = nnl_dynamic_work(&work->model, arena);
    if (for_slopes) {
        work->x = NNL_NEW(arena, double, lags->n_states);
        work->u = NNL_NEW(arena, double, lags->n_inputs);
        work->y = NNL_NEW(arena, double, lags->n_outputs);
        work->phi = NNL_NEW(arena, double, lags->n_terms);
        work->white = NNL_NEW(arena, double, lags->n_terms);
        work->seen = NNL_NEW(arena, double, net->n_inputs);
        work->answer = NNL_NEW(arena, double, net->n_outputs);
        work->network = nnl_network_work(net, arena);
        work->answer_in_weights = NNL_NEW(arena, double, net->n_outputs * net->n_trained);
        work->answer_in_seen = NNL_NEW(arena, double, net->n_outputs * net->n_inputs);
        work->in_seen = NNL_NEW(arena, double, net->n_inputs);
        work->in_phi = NNL_NEW(arena, double, lags->n_terms);
        work->slopes = NNL_NEW(arena, double, (lags->na + 1) * lags->n_outputs * self->size);
        work->block = NNL_NEW(arena, double, self->size *ROWS);
    }
    return work;
}

static double errors(const void *object, const double *weights, nnl_stretch piece, void *room) {
    const problem *self = object;
    const scratch *work = room;
    adopt(self->learner, weights, &work->model);
    return nnl_dynamic_free_run(&work->model, self->pieces, piece, nullptr, work->run);
}

static void step(const problem *self, const scratch *work, size_t row) {
    const nnl_narx_model *own = work->model.self;
    const nnl_lags *lags = &own->narx.lags;
    nnl_dataset_input_row(self->pieces, row, work->u);
    nnl_lags_gather(lags, work->x, work->u, work->phi);
    nnl_narx_look(&own->narx, work->phi, work->seen);
    nnl_network_slopes(&own->network, own->network.weights, work->seen, work->answer,
                       work->answer_in_weights, work->answer_in_seen, work->network);
    nnl_narx_outputs(&own->narx, work->phi, work->answer, work->y);
    nnl_lags_shift(lags, work->x, work->u, work->y, work->x);
    for (size_t i = 0; i < lags->n_terms; i++) {
        work->white[i] = nnl_dot(i + 1, self->learner->whitening + i * lags->n_terms, work->phi);
    }
}

/* One output's slopes in the weights at fixed phi, and in work->in_phi, those in the past outputs.
 */
NNL_CLONED static void direct_slopes(const problem *self, const scratch *work, size_t output,
                                     double *slopes) {
    const nnl_narx_model *own = work->model.self;
    const nnl_narx *narx = &own->narx;
    const nnl_lags *lags = &narx->lags;
    const size_t n = lags->n_terms;
    const size_t n_trained = own->network.n_trained;
    const size_t n_fed_back = lags->na * lags->n_outputs;
    memset(slopes, 0, self->size * sizeof *slopes);
    memset(work->in_seen, 0, narx->n_seen * sizeof *slopes);
    for (size_t j = 0; j <= (narx->is_affine ? lags->n_inputs : 0); j++) {
        const size_t index = j == 0 ? output : nnl_narx_gain_index(lags, output, j - 1);
        const double factor =
            narx->scales[index] * (j == 0 ? 1 : work->phi[nnl_lags_newest(lags, j - 1)]);
        nnl_add_scaled(n_trained, factor, work->answer_in_weights + index * n_trained, slopes);
        nnl_add_scaled(narx->n_seen, factor, work->answer_in_seen + index * narx->n_seen,
                       work->in_seen);
    }
    nnl_add_scaled(n, self->learner->sizes[output], work->white, slopes + n_trained + output * n);
    memcpy(work->in_phi, narx->linear + output * n, n_fed_back * sizeof *slopes);
    for (size_t i = 0; i < narx->n_seen; i++) {
        nnl_add_scaled(n_fed_back, work->in_seen[i], narx->view + i * n, work->in_phi);
    }
}

/* At the run's row number `age`. Measurements start the run, and have no slopes. */
NNL_CLONED static const double *total_slopes(const problem *self, const scratch *work,
                                             size_t output, size_t age) {
    const nnl_lags *lags = work->model.self;
    const size_t p = lags->n_outputs;
    double *slopes = work->slopes + (age % (lags->na + 1) * p + output) * self->size;
    direct_slopes(self, work, output, slopes);
    for (size_t lag = 1; lag <= lags->na && lag <= age; lag++) {
        const double *earlier = work->slopes + (age - lag) % (lags->na + 1) * p * self->size;
        for (size_t o = 0; o < p; o++) {
            nnl_add_scaled(self->size, work->in_phi[(lag - 1) * p + o], earlier + o * self->size,
                           slopes);
        }
    }
    return slopes;
}

/* There is no geodesic step, so no `trial`. */
static double add_jacobian(const void *object, const double *weights, const double *trial,
                           nnl_stretch piece, void *room, const nnl_gram *sum) {
    const problem *self = object;
    const scratch *work = room;
    const size_t first = piece.first + piece.unscored;
    double block_errors[ROWS];
    size_t filled = 0;
    double squares = 0;
    assert(!trial);
    (void)trial;
    adopt(self->learner, weights, &work->model);
    nnl_lagged_estimate(&work->model, self->pieces, piece.first, piece.unscored, work->x, nullptr);
    for (size_t row = first; row < piece.first + piece.count; row++) {
        step(self, work, row);
        for (size_t o = 0; o < work->model.n_outputs; o++) {
            const double *slopes = total_slopes(self, work, o, row - first);
            const double error = work->y[o] - self->pieces->targets[o][row];
            for (size_t j = 0; j < self->size; j++) {
                work->block[j * ROWS + filled] = slopes[j];
            }
            block_errors[filled++] = error;
            squares += error * error;
            if (filled == ROWS) {
                nnl_gram_add(sum, work->block, block_errors, filled);
                filled = 0;
            }
        }
    }
    if (filled > 0) {
        nnl_gram_add(sum, work->block, block_errors, filled);
    }
    return squares;
}

static nnl_objective objective_on(const void *learner, const nnl_dataset *pieces, size_t threads,
                                  nnl_arena *arena) {
    const problem self = {learner, pieces,
                          count_weights(&((const nnl_narx_learner *)learner)->start)};
    const nnl_least_squares least_squares = {
        .size = self.size,
        .errors_per_row = pieces->n_targets,
        .stretches = pieces->stretches,
        .n_stretches = pieces->n_stretches,
        .self = NNL_COPY(arena, problem, &self, 1),
        .new_work = new_work,
        .errors = errors,
        .add_jacobian = add_jacobian,
    };
    return nnl_least_squares_objective(&least_squares, threads, arena);
}

nnl_trainee nnl_narx_trainee(const nnl_narx_learner *self, nnl_arena *arena) {
    const nnl_network *net = &self->start.network;
    const size_t size = count_weights(&self->start);
    return (nnl_trainee){
        .self = self,
        .size = size,
        .weights =
            memcpy(NNL_NEW(arena, double, size), net->weights, net->n_trained * sizeof(double)),
        .lead = nnl_lags_reach(&self->start.narx.lags),
        .model_at = model_at,
        .objective_on = nnl_narx_is_trainable(&self->start) ? objective_on : nullptr,
    };
}
