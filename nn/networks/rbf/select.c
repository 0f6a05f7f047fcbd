/* Forward selection of units. Orthogonal least squares (Chen, Cowan and Grant 1991) takes the
 * candidate that lowers the error most; growth takes the one on the row with the largest error.
 *
 * Both orthogonalise by a Cholesky factorisation of the products, in the order of their choice. A
 * row of the factor holds one orthonormal term's products with all terms and targets, and then its
 * values at the candidates. */
#include "nn/networks/rbf/rbf.h"

#include "core/text.h"
#include <cblas.h>
#include <string.h>

enum { MOST_ROWS = 50000 };

static constexpr double DEPENDENT =
    1e-12; /* the share of a term's square below which the rest is rounding */

typedef struct {
    const nnl_radial *shape;
    nnl_matrix products, at_candidates; /* the second has a row for each term */
    nnl_matrix factor;
    double *squares; /* of what is left of each term */
    /* For each target, what is left of it, laid out as a row of the factor. */
    nnl_matrix residuals;
} selection;

static bool is_independent(const selection *self, size_t term) {
    return self->squares[term] > DEPENDENT * nnl_row(self->products, term)[term];
}

static void take(selection *self, size_t term) {
    const size_t n = self->products.columns;
    const size_t n_terms = nnl_radial_terms(self->shape);
    const int width = (int)self->factor.columns;
    double *row = nnl_row(self->factor, self->factor.rows);
    memcpy(row, nnl_row(self->products, term), n * sizeof *row);
    memcpy(row + n, nnl_row(self->at_candidates, term), self->shape->n_units * sizeof *row);
    cblas_dgemv(CblasRowMajor, CblasTrans, (int)self->factor.rows++, width, -1, self->factor.values,
                width, self->factor.values + term, width, 1, row, 1);
    cblas_dscal(width, 1 / sqrt(self->squares[term]), row, 1);
    for (size_t j = 0; j < n_terms; j++) {
        self->squares[j] = j == term ? 0 : self->squares[j] - row[j] * row[j];
    }
    for (size_t i = 0; i < self->residuals.rows; i++) {
        cblas_daxpy(width, -row[n_terms + i], row, 1, nnl_row(self->residuals, i), 1);
    }
}

/* NNL_NONE when no candidate adds anything. */
static size_t best_candidate(const selection *self, bool by_error) {
    size_t best = NNL_NONE;
    double most = -1;
    for (size_t j = 0; j < self->shape->n_units; j++) {
        double merit = 0;
        for (size_t i = 0; i < self->residuals.rows; i++) {
            const double left = nnl_row(self->residuals, i)[j + by_error * self->products.columns];
            merit += left * left / (by_error ? 1 : self->squares[j]);
        }
        if (is_independent(self, j) && merit > most) {
            best = j;
            most = merit;
        }
    }
    return best;
}

static double squared_error(const selection *self) {
    double sum = 0;
    for (size_t i = 0; i < self->residuals.rows; i++) {
        sum += nnl_max(0, nnl_row(self->residuals, i)[nnl_radial_terms(self->shape) + i]);
    }
    return sum;
}

/* The candidates are the first distinct rows, in their order. */
static selection prepare(const nnl_network *net, const nnl_dataset *data, size_t most,
                         nnl_arena *arena) {
    const nnl_radial *shape = net->shape;
    const nnl_matrix centres = nnl_rbf_centres(net);
    const size_t n_terms = nnl_radial_terms(shape);
    const size_t n = n_terms + net->n_outputs;
    selection self = {
        .shape = shape,
        .products = nnl_rbf_products(net, data, arena),
        .at_candidates = nnl_matrix_new(n_terms, centres.rows, arena),
        .factor = nnl_matrix_new(most + shape->n_tail, n + centres.rows, arena),
        .squares = NNL_NEW(arena, double, n_terms),
        .residuals = nnl_matrix_new(net->n_outputs, n + centres.rows, arena),
    };
    self.factor.rows = 0;
    cblas_dcopy((int)n_terms, self.products.values, (int)n + 1, self.squares, 1);
    nnl_matrix_place(self.residuals, 0, 0,
                     (nnl_matrix){net->n_outputs, n, nnl_row(self.products, n_terms)});
    double *terms = NNL_NEW(arena, double, n);
    double *x = NNL_NEW(arena, double, net->n_inputs);
    for (size_t row = 0, j = 0; row < data->rows && j < centres.rows; row++) {
        nnl_dataset_input_row(data, row, x);
        if (memcmp(x, nnl_row(centres, j), net->n_inputs * sizeof *x) == 0) {
            nnl_radial_forward(shape, net->weights, x, terms, terms + n_terms);
            cblas_dcopy((int)n_terms, terms, 1, self.at_candidates.values + j, (int)centres.rows);
            for (size_t i = 0; i < net->n_outputs; i++) {
                nnl_row(self.residuals, i)[n + j] = data->targets[i][row];
            }
            j++;
        }
    }
    return self;
}

nnl_matrix nnl_rbf_select(const nnl_network *candidates, const nnl_training *task, size_t most) {
    const nnl_rbf_settings *given = candidates->settings;
    const nnl_matrix all = nnl_rbf_centres(candidates);
    const nnl_dataset data = nnl_dataset_rows(
        task->data, 0, task->data->rows < MOST_ROWS ? task->data->rows : MOST_ROWS, task->arena);
    selection self = prepare(candidates, &data, most, task->arena);
    for (size_t term = all.rows; term < nnl_radial_terms(self.shape); term++) {
        if (is_independent(&self, term)) {
            take(&self, term);
        }
    }
    nnl_matrix chosen = nnl_matrix_new(most, all.columns, task->arena);
    double loss = INFINITY;
    for (chosen.rows = 0; chosen.rows < most && loss > task->goal; chosen.rows++) {
        const size_t best = best_candidate(&self, given->centres == NNL_RBF_GROW);
        if (best == NNL_NONE) {
            break;
        }
        take(&self, best);
        memcpy(nnl_row(chosen, chosen.rows), nnl_row(all, best), all.columns * sizeof(double));
        loss = squared_error(&self) / (double)(data.rows * candidates->n_outputs);
        nnl_training_note_loss(task, loss);
    }
    if (task->goal > 0 && loss > task->goal && !given->refine) {
        nnl_training_remark(
            task, nnl_format(task->arena, "the goal is not met with %zu units; %s", chosen.rows,
                             chosen.rows == most ? "raise hidden, or refine"
                                                 : "no more can be told apart, so narrow them"));
    }
    return chosen.rows > 0 ? chosen : (nnl_matrix){1, all.columns, all.values};
}
