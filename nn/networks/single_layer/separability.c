/* Each row demands w . z > 0 of a perceptron's weights, for one or more vectors z. By Gordan's
 * theorem, either some w meets them all, or a mix of the z with shares >= 0 that sum to 1 is zero.
 *
 * Lawson and Hanson's non-negative least squares seeks that mix, as A shares = b with columns
 * (z, 1) and b = (0, 1). It ends with one proof or the other: the residual vanishes, or its
 * negative is such a w. */
#include "nn/networks/single_layer/perceptron.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_linalg.h>
#include <string.h>

static constexpr double NO_MARGIN =
    1e-12; /* of inputs in [-1, 1]: what rounding leaves of a zero residual */

enum { STEPS_PER_WEIGHT = 100 };

typedef struct {
    const nnl_network *net;
    const nnl_training *task;
    nnl_network layer;   /* the units in question: one output, or all classes */
    nnl_scaling scaling; /* which changes no answer, and gives NO_MARGIN its meaning */
    size_t output;
    size_t size, n_mixed; /* A is size by size, and zero but for its first n_mixed columns */
    gsl_matrix q, r;      /* A = Q R */
    double *shares, *trial, *plane, *column, *change, *unit, *x, *values;
} search;

typedef struct {
    double margin;        /* w . z */
    size_t row, up, down; /* z is (x, 1) on unit `up`, less that on `down`; either may be none */
} demand;

static void load_row(const search *self, size_t row) {
    nnl_dataset_input_row(self->task->data, row, self->x);
    nnl_scaling_apply(&self->scaling, self->x, self->values);
}

static demand hardest_of_row(const search *self, size_t row) {
    const nnl_dataset *data = self->task->data;
    load_row(self, row);
    const double *sums = nnl_mlp_forward(self->layer.shape, self->plane, self->values);
    if (!self->net->classifies) {
        return nnl_perceptron_side(self->net, data, self->output, row) > 0
                   ? (demand){sums[0], row, 0, NNL_NONE}
                   : (demand){-sums[0], row, NNL_NONE, 0};
    }
    demand hardest = {INFINITY, row, 0, NNL_NONE};
    while (data->targets[hardest.up][row] == 0) {
        hardest.up++;
    }
    for (size_t j = 0; j < data->n_targets; j++) {
        if (j != hardest.up && sums[hardest.up] - sums[j] < hardest.margin) {
            hardest = (demand){sums[hardest.up] - sums[j], row, hardest.up, j};
        }
    }
    return hardest;
}

static demand hardest_demand(const search *self) {
    demand hardest = {.margin = INFINITY};
    for (size_t row = 0; row < self->task->data->rows; row++) {
        const demand own = hardest_of_row(self, row);
        hardest = own.margin < hardest.margin ? own : hardest;
    }
    return hardest;
}

/* Sets a column of A to Q self->change. */
static void set_column(search *self, size_t index) {
    for (size_t i = 0; i < self->size; i++) {
        self->change[i] -= gsl_matrix_get(&self->r, i, index);
        self->unit[i] = i == index;
    }
    gsl_vector change = gsl_vector_view_array(self->change, self->size).vector;
    const gsl_vector unit = gsl_vector_view_array(self->unit, self->size).vector;
    gsl_linalg_QR_update(&self->q, &self->r, &change, &unit);
}

static void mix_in(search *self, demand wanted) {
    const int n = (int)self->size;
    load_row(self, wanted.row);
    memset(self->column, 0, self->size * sizeof *self->column);
    for (size_t j = 0; j < self->layer.n_outputs; j++) {
        nnl_single_layer_move(&self->layer, j, (j == wanted.up) - (j == wanted.down), self->values,
                              self->column);
    }
    self->column[n - 1] = 1;
    cblas_dgemv(CblasRowMajor, CblasTrans, n, n, 1, self->q.data, n, self->column, 1, 0,
                self->change, 1);
    self->shares[self->n_mixed] = 0;
    set_column(self, self->n_mixed++);
}

/* The last column takes its place. */
static void mix_out(search *self, size_t index) {
    const size_t last = --self->n_mixed;
    cblas_dcopy((int)self->size, self->r.data + last, (int)self->size, self->change, 1);
    set_column(self, index);
    memset(self->change, 0, self->size * sizeof *self->change);
    set_column(self, last);
    self->shares[index] = self->shares[last];
}

/* Moves towards the least-squares shares, and drops each column whose share reaches 0 on the way.
 * Q'b is the last row of Q. */
static void fit_shares(search *self) {
    while (self->n_mixed > 0) {
        memcpy(self->trial, gsl_matrix_ptr(&self->q, self->size - 1, 0),
               self->n_mixed * sizeof *self->trial);
        cblas_dtrsv(CblasRowMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)self->n_mixed,
                    self->r.data, (int)self->size, self->trial, 1);
        size_t blocking = NNL_NONE;
        double reach = 1;
        for (size_t j = 0; j < self->n_mixed; j++) {
            const double own = self->shares[j] / (self->shares[j] - self->trial[j]);
            if (self->trial[j] < 0 && own <= reach) {
                blocking = j;
                reach = own;
            }
        }
        for (size_t j = 0; j < self->n_mixed; j++) {
            self->shares[j] += reach * (self->trial[j] - self->shares[j]);
        }
        if (blocking == NNL_NONE) {
            return;
        }
        mix_out(self, blocking);
    }
}

/* Leaves minus the residual in self->plane. From the spare columns of Q it is accurate however
 * small. */
static double residual_length(const search *self) {
    const size_t n_spare = self->size - self->n_mixed;
    const double *spare = self->q.data + self->n_mixed;
    const double *parts = spare + (self->size - 1) * self->size;
    for (size_t i = 0; i < self->size; i++) {
        self->plane[i] = -nnl_dot(n_spare, spare + i * self->size, parts);
    }
    return sqrt(nnl_dot(n_spare, parts, parts));
}

static nnl_separability decide(search *self) {
    gsl_matrix_set_identity(&self->q);
    gsl_matrix_set_zero(&self->r);
    self->n_mixed = 0;
    for (size_t step = 0;
         step < STEPS_PER_WEIGHT * self->size && !nnl_training_is_interrupted(self->task); step++) {
        if (residual_length(self) < NO_MARGIN) {
            return nnl_all_finite(self->n_mixed, self->shares) ? NNL_INSEPARABLE : NNL_UNDECIDED;
        }
        const demand hardest = hardest_demand(self);
        if (hardest.margin > 0) {
            return NNL_SEPARABLE;
        }
        mix_in(self, hardest);
        fit_shares(self);
    }
    return NNL_UNDECIDED;
}

nnl_separability nnl_perceptron_separability(const nnl_network *net, const nnl_training *task) {
    nnl_arena *arena = task->arena;
    search self = {
        .net = net,
        .task = task,
        .layer = {.n_inputs = net->n_inputs, .n_outputs = net->classifies ? net->n_outputs : 1},
        .scaling = nnl_scaling_fit(task->data->inputs, net->n_inputs, task->data,
                                   (nnl_range){-1, 1}, arena),
    };
    nnl_single_layer_lay_out(&self.layer, arena);
    if (self.layer.n_weights > NNL_MOST_WEIGHTS_TO_SEPARATE) {
        return NNL_UNDECIDED;
    }
    const size_t n = self.size = self.layer.n_weights + 1;
    double **const vectors[] = {&self.shares, &self.trial, &self.plane, &self.column,
                                &self.change, &self.unit,  &self.x,     &self.values};
    for (size_t i = 0; i < NNL_COUNT(vectors); i++) {
        *vectors[i] = NNL_NEW(arena, double, n);
    }
    self.q = gsl_matrix_view_array(NNL_NEW(arena, double, n *n), n, n).matrix;
    self.r = gsl_matrix_view_array(NNL_NEW(arena, double, n *n), n, n).matrix;
    nnl_separability verdict = NNL_SEPARABLE;
    for (; self.output < net->n_outputs && verdict != NNL_INSEPARABLE;
         self.output += self.layer.n_outputs) {
        const nnl_separability own = decide(&self);
        verdict = own == NNL_SEPARABLE ? verdict : own;
    }
    return verdict;
}
